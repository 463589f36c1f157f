"""What results keep of their game, so that they can be read without it."""

from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, field, replace
from typing import Any

import numpy as np

from layla_ref.arrays import Ints
from layla_ref.experiments.config.description import Description
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.results.recorder import MAX_COUNTED_ACTIONS, final_rounds
from layla_ref.games.labels import action_labels
from layla_ref.games.lines import ReferenceLines, greedy_payoffs, reference_lines
from layla_ref.games.normal_form import Game


@dataclass(frozen=True)
class Stage:
    """A game that is played from some round until the next change."""

    round: int
    lines: ReferenceLines


@dataclass(frozen=True)
class GameFacts:
    """The facts of a game that results are held against."""

    stages: list[Stage]
    """The first starts in round 1."""
    greedy_payoffs: list[float] | None = None
    """What each seat would earn in the last third if all played greedily."""
    action_names: list[list[str]] = field(default_factory=list)
    """For each seat. It is empty if the actions go by their numbers."""

    def rounds_in_stages(self, first: int, last: int) -> Ints:
        """How many of the rounds from ``first`` to ``last`` fall in each stage."""
        starts = np.clip([stage.round for stage in self.stages], first, last + 1)
        return np.diff(starts, append=last + 1)

    def lines_over(self, first: int, last: int) -> ReferenceLines:
        """The mean of each line over the rounds from ``first`` to ``last``."""
        rounds = self.rounds_in_stages(first, last)
        by_line = zip(*(astuple(stage.lines) for stage in self.stages), strict=True)
        return ReferenceLines(*(_mean(values, rounds) for values in by_line))


def _mean(values: Sequence[float | None], rounds: Ints) -> float | None:
    """The mean of a value for each stage, unless a stage with some of the rounds has none."""
    counted = np.array(values, np.float64)[rounds > 0]
    mean = counted @ (rounds[rounds > 0] / rounds.sum())
    return None if np.isnan(mean) else float(mean)


def game_facts(experiment: Experiment) -> GameFacts:
    """Work out the facts of the games that an experiment plays."""
    changed = {change.round: change.game for change in experiment.changes if change.game}
    games = {1: experiment.game, **changed}
    own = asdict(experiment.lines or ReferenceLines())
    given = {name: float(line) for name, line in own.items() if line is not None}
    stages = [
        Stage(start, replace(reference_lines(game), **given)) for start, game in games.items()
    ]
    last = experiment.rounds
    rounds = GameFacts(stages).rounds_in_stages(last - final_rounds(last) + 1, last)
    players = len(experiment.kinds)
    # A greedy line that the user gave stands for every seat.
    by_stage = [
        np.full(players, given.get("greedy", greedy_payoffs(game))) for game in games.values()
    ]
    greedy = [_mean(payoffs, rounds) for payoffs in zip(*by_stage, strict=True)]
    known = [payoff for payoff in greedy if payoff is not None]
    return GameFacts(stages, known or None, _action_names(list(games.values())))


def _action_names(games: list[Game]) -> list[list[str]]:
    """An action that the games name differently gets all its names, as in "cooperate/stag"."""
    if max(games[0].action_counts) > MAX_COUNTED_ACTIONS:
        return []
    return [
        ["/".join(dict.fromkeys(names)) for names in zip(*seat, strict=True)]
        for seat in zip(*map(action_labels, games), strict=True)
    ]


def version_1_facts(description: Description, lines: ReferenceLines) -> GameFacts:
    """As much as can be told from results that were stored without facts."""
    game, players = description.game, description.groups[-1][1].stop
    alike = game["kind"] == "load" and lines.greedy is not None
    labels: Any = game.get("labels", [])
    return GameFacts([Stage(1, lines)], [lines.greedy or 0] * players if alike else None, labels)
