"""The numbers that are read off the record of an experiment."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from layla_ref.agent import Layer
from layla_ref.arrays import Bools, Floats, Ints, ratio
from layla_ref.errors import require
from layla_ref.experiments.config.description import Description
from layla_ref.experiments.results.facts import GameFacts, version_1_facts
from layla_ref.experiments.results.recorder import Record, final_rounds, window_ends
from layla_ref.experiments.results.statistics import Estimate, estimate, fairness
from layla_ref.games.lines import ReferenceLines, cooperation_score

_SHARE = (0.0, 1.0)


@dataclass(frozen=True)
class Group:
    """How the agents of some seats did, per agent and round."""

    kind: str
    seats: tuple[int, ...]
    payoff: Estimate
    """In the last third of the rounds."""
    score: Estimate | None
    """That payoff as a cooperation score, if the game has one."""
    whole_payoff: Estimate
    """Over the whole run."""
    whole_score: Estimate | None
    below_greedy: Estimate | None
    """The share of the agents that earned less in the last third than greedy play pays them."""


@dataclass(frozen=True)
class Summary:
    """The figures of an experiment. Means and intervals are over seeds."""

    society: Group
    groups: tuple[Group, ...]
    """One for each stretch of seats with like agents."""
    poorest: Group
    """The poorest agent of each run, whichever seat it had."""
    fairness: Estimate | None
    """Jain's index of the final payoffs, unless one is negative."""
    worst_off: Estimate
    """The final payoff of each run's poorest agent."""
    decisions: dict[str, float] | None
    """Each layer's share of the LAYLA agents' decisions, over all rounds."""
    feasible: Estimate | None
    """The mean size of the feasible set L over a run's social decisions, in runs that had any."""
    still_exploring: tuple[int, ...]
    """The seats whose agent, in some run, was exploring in a round of the last third."""


@dataclass(frozen=True, eq=False)
class Measures:
    """The record of every run of an experiment, and the numbers that follow from it."""

    experiment: Description = field(repr=False)
    lines: ReferenceLines
    """The reference lines of the last third of the rounds."""
    record: Record = field(repr=False)
    stored_facts: GameFacts | None = field(default=None, repr=False)

    @cached_property
    def facts(self) -> GameFacts:
        """What is known of the game."""
        return self.stored_facts or version_1_facts(self.experiment, self.lines)

    @property
    def seeds(self) -> list[int]:
        """The seed of each run."""
        return self.experiment.seeds

    @property
    def window_ends(self) -> Ints:
        """The last round of each window."""
        return window_ends(self.experiment.rounds, self.experiment.history)

    @property
    def window_lengths(self) -> Ints:
        """The rounds in each window."""
        return np.diff(self.window_ends, prepend=0)

    @cached_property
    def final_payoffs(self) -> Floats:
        """Each agent's mean payoff over the last third of the rounds, ``(runs, players)``."""
        return self.record.final_payoff / final_rounds(self.experiment.rounds)

    @cached_property
    def whole_payoffs(self) -> Floats:
        """Each agent's mean payoff over the whole run, ``(runs, players)``."""
        return np.asarray(self.record.payoff.sum(axis=1) / self.experiment.rounds)

    @property
    def payoffs(self) -> Floats:
        """The mean payoff in each window, ``(runs, windows, players)``."""
        return self.record.payoff / self.window_lengths[:, None]

    @property
    def cumulative_payoffs(self) -> Floats:
        """The total payoff up to the end of each window, ``(runs, windows, players)``."""
        return self.record.payoff.cumsum(axis=1)

    @property
    def loads(self) -> Floats:
        """The mean number of accessors in each window, ``(runs, windows, resources)``."""
        return self.record.load / self.window_lengths[:, None]

    @property
    def feasible_sizes(self) -> Floats:
        """The mean size of L over each window's social decisions, ``(runs, windows, players)``.

        It is NaN where there were none.
        """
        social = self.record.decisions[..., Layer.SOCIAL].astype(np.float64)
        return ratio(self.record.feasible, social, social > 0, otherwise=np.nan)

    @property
    def final_frequencies(self) -> Floats:
        """Each action's share of the last third of the rounds, ``(runs, players, actions)``."""
        return self.record.final_action_counts / final_rounds(self.experiment.rounds)

    @property
    def whole_frequencies(self) -> Floats:
        """Each action's share of the whole run, ``(runs, players, actions)``."""
        return self.record.action_counts / self.experiment.rounds

    @property
    def counts_actions(self) -> bool:
        """Whether the frequencies of the actions were recorded."""
        return bool(self.record.action_counts.sum() > 0)

    @cached_property
    def below_greedy(self) -> Bools | None:
        """Who earned less in the last third than greedy play pays them, ``(runs, players)``."""
        if self.facts.greedy_payoffs is None:
            return None
        greedy = np.array(self.facts.greedy_payoffs)
        rounding = np.spacing(np.abs(greedy)) * final_rounds(self.experiment.rounds)
        return np.asarray(self.final_payoffs < greedy - rounding)

    @property
    def still_exploring(self) -> Bools:
        """Who was exploring in a round of the last third, ``(runs, players)``."""
        return self.record.exploring > self.experiment.rounds - final_rounds(self.experiment.rounds)

    @property
    def explored_late(self) -> bool:
        """Whether any agent was."""
        return bool(self.still_exploring.any())

    @property
    def seats_by_name(self) -> dict[str, list[int]]:
        """The seats of the agents of each name, which by default is that of their kind."""
        seats: dict[str, list[int]] = {}
        for name, some in self.experiment.groups:
            seats.setdefault(name, []).extend(some)
        return seats

    def action_name(self, seat: int, action: int) -> str:
        """The name of a seat's action, which is its number if the game gives it no other."""
        names = self.facts.action_names
        return names[seat][action] if names else str(action)

    def scores(self, payoffs: Floats) -> Floats | None:
        """Payoffs of any shape as cooperation scores, if the game has them."""
        return cooperation_score(payoffs, self.lines)

    def group(self, seats: Iterable[int], kind: str = "all") -> Group:
        """The figures of any seats, under the name ``kind``."""
        chosen, players = list(seats), self.final_payoffs.shape[-1]
        require(
            chosen and all(0 <= seat < players for seat in chosen),
            f"give at least one seat, from 0 to {players - 1}",
        )
        final, whole = self.final_payoffs[:, chosen], self.whole_payoffs[:, chosen]
        below = None if self.below_greedy is None else self.below_greedy[:, chosen].mean(axis=-1)
        return self._group(kind, chosen, final.mean(axis=-1), whole.mean(axis=-1), below)

    def _group(
        self, kind: str, seats: list[int], final: Floats, whole: Floats, below: Floats | None = None
    ) -> Group:
        score = self.scores(final)
        whole_score = cooperation_score(whole, self.facts.lines_over(1, self.experiment.rounds))
        return Group(
            kind=kind,
            seats=tuple(seats),
            payoff=estimate(final),
            score=None if score is None else estimate(score),
            whole_payoff=estimate(whole),
            whole_score=None if whole_score is None else estimate(whole_score),
            below_greedy=None if below is None else estimate(below, _SHARE),
        )

    @cached_property
    def summary(self) -> Summary:
        """The figures of the society and of each kind in it."""
        final, by_run = self.final_payoffs, self.record.decisions.sum(axis=(1, 2))
        counts, social = by_run.sum(axis=0), by_run[:, Layer.SOCIAL]
        shares = {each.name.lower(): float(counts[each] / max(counts.sum(), 1)) for each in Layer}
        sizes = self.record.feasible.sum(axis=(1, 2))[social > 0] / social[social > 0]
        indices = fairness(final)
        poorest = self._group("poorest agent", [], final.min(-1), self.whole_payoffs.min(-1))
        return Summary(
            society=self.group(range(final.shape[-1])),
            groups=tuple(self.group(seats, kind) for kind, seats in self.experiment.groups),
            poorest=poorest,
            fairness=None if np.isnan(indices).any() else estimate(indices, _SHARE),
            worst_off=poorest.payoff,
            decisions=shares if counts.any() else None,
            feasible=estimate(sizes, (1, np.inf)) if sizes.sum() > 0 else None,
            still_exploring=tuple(np.flatnonzero(self.still_exploring.any(axis=0)).tolist()),
        )
