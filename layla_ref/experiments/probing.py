"""Forces one deviation on trained agents, and holds what follows against the undisturbed run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Unpack

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.errors import require
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.config.tables import match_name
from layla_ref.experiments.results.statistics import Estimate, estimate
from layla_ref.experiments.running.runner import Options, run, run_sweep
from layla_ref.experiments.running.trained import TrainedAgents
from layla_ref.formats.text import Sheet
from layla_ref.games.labels import action_labels
from layla_ref.games.normal_form import Game
from layla_ref.simulation import Change


@dataclass(frozen=True)
class Play:
    """Every round of some runs. Both arrays are ``(seeds, rounds, players)``."""

    actions: Ints
    payoffs: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Probe:
    """The same runs with and without one forced action. Printing it gives a summary."""

    seat: int
    """Of the agent that was made to deviate."""
    round: int
    """In which it did, counted from 1."""
    seeds: Sequence[int]
    undisturbed: Play
    disturbed: Play
    labels: Sequence[Sequence[str]]
    """The name of each action of each player."""

    @property
    def gains(self) -> Floats:
        """What the deviation added to the deviator's payoff, ``(seeds, rounds)``."""
        return (self.disturbed.payoffs - self.undisturbed.payoffs)[..., self.seat]

    @property
    def immediate_gain(self) -> Estimate:
        """The deviator's gain in the round of the deviation."""
        return estimate(self.gains[:, self.round - 1])

    @property
    def later_gain(self) -> Estimate:
        """Its gain over all later rounds, which is negative if it is punished."""
        return estimate(self.gains[:, self.round :].sum(axis=1))

    @property
    def total_gain(self) -> Estimate:
        """The sum of both. If it is negative, deviating does not pay."""
        return estimate(self.gains.sum(axis=1))

    @property
    def differs(self) -> Bools:
        """Where an action is not that of the undisturbed run, ``(seeds, rounds, players)``."""
        return np.asarray(self.disturbed.actions != self.undisturbed.actions)

    def _sheet(self) -> Sheet:
        differs, seeds = self.differs, len(self.seeds)
        deviated = differs[:, self.round - 1, self.seat]
        answered = np.delete(differs, self.seat, axis=-1).any(axis=(1, 2))
        heading = [
            f"Seat {self.seat} is made to deviate in round {self.round}.",
            "Its payoff less that in the undisturbed run, with 95% intervals over seeds:",
        ]
        rows = [
            ["", "gain"],
            ["in that round", str(self.immediate_gain)],
            [f"in the {differs.shape[1] - self.round} rounds after it", str(self.later_gain)],
            ["in all", str(self.total_gain)],
        ]
        returned = deviated & ~differs[:, -1].any(axis=-1)
        notes = [
            f"The forced action differed from its own choice in {deviated.sum()} of {seeds} seeds.",
            f"Another agent changed its play in {answered.sum()} of them.",
            f"The last round was as in the undisturbed run in {returned.sum()} of them.",
        ]
        return Sheet(heading, rows, notes)

    def __str__(self) -> str:
        return self._sheet().text()

    def _repr_html_(self) -> str:
        return self._sheet().html()


def probe(
    agents: TrainedAgents,
    game: Game,
    *,
    seat: int = 0,
    action: int | str | None = None,
    frozen: bool = True,
    before: int = 10,
    after: int = 30,
    **options: Unpack[Options],
) -> Probe:
    """Let trained agents play on twice with the same draws, once with one action forced.

    Args:
        agents: Those of each seed play together, as they did in training.
        game: What they play.
        seat: Whose action is forced.
        action: Its number or its name. By default it is, in each seed, the action that pays best
            against what the others do in that round, leaving out the agent's own choice.
        frozen: Whether the agents stop learning. They still react to recent rounds.
        before: How many rounds come before the deviation.
        after: How many rounds come after it.
        options: As for :func:`~layla_ref.run`.
    """
    require(seat in range(len(game.action_counts)), f"the game has no seat {seat!r}")
    require(game.action_counts[seat] > 1, f"seat {seat} has one action, so it cannot deviate")
    require(before >= 0 and after >= 1, "before must be at least 0, and after at least 1")
    labels, rounds = action_labels(game), before + 1 + after
    if isinstance(action, str):
        action = labels[seat].index(match_name(action, labels[seat], "action"))
    kinds, seeds = agents.kinds(frozen=frozen), np.array(agents.seeds)
    calm = Experiment(game, kinds, rounds=rounds, history=rounds, seeds=agents.seeds, name="probe")
    record = run(calm, **options).record
    if action is None:
        forced = best_deviations(game, record.action[:, before], seat)
    else:
        forced = np.full(len(seeds), action)
    rows = {each: np.flatnonzero(forced == each) for each in np.unique(forced).tolist()}
    experiments = [
        replace(
            calm, seeds=seeds[some].tolist(), changes=[Change(before + 1, actions={seat: each})]
        )
        for each, some in rows.items()
    ]
    disturbed = Play(np.empty_like(record.action), np.empty_like(record.payoff))
    for some, results in zip(rows.values(), run_sweep(experiments, **options), strict=True):
        disturbed.actions[some] = results.record.action
        disturbed.payoffs[some] = results.record.payoff
    undisturbed = Play(record.action, record.payoff)
    return Probe(seat, before + 1, agents.seeds, undisturbed, disturbed, labels)


def best_deviations(game: Game, joints: Ints, seat: int) -> Ints:
    """For each of ``joints``, ``(runs, players)``, the other action that pays the seat most."""
    actions, best = np.arange(game.action_counts[seat]), []
    for joint in joints:
        varied = np.where(np.arange(len(joint)) == seat, actions[:, None], joint)
        payoffs = np.where(actions == joint[seat], -np.inf, game.payoffs(varied)[:, seat])
        best.append(payoffs.argmax())
    return np.array(best)
