"""Reference lines: mean payoffs per agent and round to hold a result against."""

from dataclasses import asdict, dataclass
from math import prod
from typing import Protocol, TypeVar, runtime_checkable

import numpy as np

from layla_ref.arrays import Floats
from layla_ref.choice import TIE
from layla_ref.games.equilibria import dominant_action, pure_equilibria
from layla_ref.games.normal_form import MAX_TABLE_PLAYERS, Game, TableGame, payoff_table
from layla_ref.games.rounding import ROUNDING, restore_ties

Payoff = TypeVar("Payoff", float, Floats)

MAX_TABULATED = 2**16
"""The most joint actions of a payoff function that is tabulated to find its lines."""

_SAMPLED = 10_000


@dataclass(frozen=True)
class ReferenceLines:
    """Mean payoffs per agent and round, with ``None`` for a line that the game does not have."""

    greedy: float | None = None
    """Everyone plays the greedy action."""
    random: float | None = None
    """Everyone plays uniformly at random."""
    fair: float | None = None
    """The players of a load game spread evenly over the resources."""
    optimum: float | None = None
    """The best joint action."""
    equilibrium: float | None = None
    """The worst pure equilibrium."""


@runtime_checkable
class HasLines(Protocol):
    """A game that knows its reference lines (:clause:`LINES-5`)."""

    def reference_lines(self) -> ReferenceLines:
        """The lines."""


@runtime_checkable
class HasGreedyActions(Protocol):
    """A game that says what greedy play is (:clause:`LINES-1`)."""

    def greedy_actions(self) -> tuple[int | None, ...]:
        """Each player's greedy action, if it has one."""


def greedy_actions(game: Game) -> tuple[int | None, ...]:
    """Each player's greedy action, if it has one (:clause:`LINES-1`)."""
    if isinstance(game, HasGreedyActions):
        return game.greedy_actions()
    table = _small_table(game)
    return (None,) * len(game.action_counts) if table is None else _dominant_actions(table)


def greedy_line(game: Game) -> float | None:
    """The mean payoff when all play greedily (:clause:`LINES-1`)."""
    joint = greedy_actions(game)
    return None if None in joint else float(game.payoffs(np.array(joint)).mean())


def greedy_payoffs(game: Game) -> Floats | None:
    """What each seat gets without cooperation, ``(players,)``, if known (:clause:`LINES-7`)."""
    if None not in (joint := greedy_actions(game)):
        return game.payoffs(np.array(joint))
    table = _small_table(game)
    if table is None or not (stable := pure_equilibria(table)).any():
        return None
    return np.asarray(table[stable].min(axis=0))


def table_lines(table: Floats) -> ReferenceLines:
    """The lines of ``table[a1, ..., an, player]``, compared exactly (:clause:`LINES-5`).

    They are those of :clause:`LINES-1`, :clause:`LINES-2`, :clause:`LINES-4` and
    :clause:`LINES-7`.
    """
    means, joint = table.mean(axis=-1), _dominant_actions(table)
    stable, optimum, equilibrium = pure_equilibria(table), float(means.max()), None
    if stable.any():
        equilibrium = float(means[stable].min())
        # In a zero-sum game both means are 0, but for the rounding of much larger payoffs.
        size = np.abs(table[(means == equilibrium) | (means == optimum)]).max()
        equilibrium = optimum if optimum - equilibrium <= ROUNDING * size else equilibrium
    greedy = None if None in joint else float(means[joint])
    return ReferenceLines(greedy, float(means.mean()), None, optimum, equilibrium)


def reference_lines(game: Game) -> ReferenceLines:
    """The lines of any game (:clause:`LINES-5`)."""
    if isinstance(game, HasLines):
        return game.reference_lines()
    if (table := _small_table(game)) is not None:
        return table_lines(table)
    counts = game.action_counts
    joint = np.random.default_rng(0).integers(counts, size=(_SAMPLED, len(counts)))
    return ReferenceLines(greedy_line(game), float(game.payoffs(joint).mean()))


def distinct_lines(lines: ReferenceLines) -> dict[str, float]:
    """The lines to show, by name. The greedy line stands for an equal one (:clause:`LINES-7`)."""
    shown = {name: line for name, line in asdict(lines).items() if line is not None}
    if "greedy" in shown and np.isclose(
        shown["greedy"], shown.get("equilibrium", np.nan), 1e-12, 0
    ):
        del shown["equilibrium"]
    return shown


def score_range(lines: ReferenceLines) -> tuple[float, float] | None:
    """The payoffs that score 0 and 1, if there is room between them (:clause:`LINES-6`)."""
    ranges = (lines.greedy, lines.fair, TIE), (lines.equilibrium, lines.optimum, ROUNDING)
    for low, high, tolerance in ranges:
        if low is not None and high is not None and high - low > tolerance * abs(low):
            return low, high
    return None


def cooperation_score(mean_payoff: Payoff, lines: ReferenceLines) -> Payoff | None:
    """A mean payoff, or an array of them, on the scale of the lines (:clause:`LINES-6`).

    The score runs from 0 on the greedy line to 1 on the fair line. Without those, it runs from
    the worst pure equilibrium to the optimum. It is ``None`` if the game has neither range.
    """
    ends = score_range(lines)
    return None if ends is None else (mean_payoff - ends[0]) / (ends[1] - ends[0])


def _small_table(game: Game) -> Floats | None:
    counts = game.action_counts
    fits = len(counts) <= MAX_TABLE_PLAYERS and prod(counts) <= MAX_TABULATED
    return restore_ties(payoff_table(game)) if fits or isinstance(game, TableGame) else None


def _dominant_actions(table: Floats) -> tuple[int | None, ...]:
    return tuple(dominant_action(table, seat) for seat in range(table.shape[-1]))
