"""Games in normal form: a number of actions for each player, and a payoff function."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from layla_ref.arrays import Floats, Ints
from layla_ref.errors import require

MAX_TABLE_PAYOFFS = 50_000_000
"""The most payoffs that a table may hold: 400 MB."""

MAX_TABLE_PLAYERS = 31
"""A table has an axis for each player, and some of numpy stops at 32 axes."""

MAX_PAYOFF = 1e150
"""The largest size of a payoff, so that sums and squares of payoffs stay finite."""


class Game(Protocol):
    """An n-player game in normal form (:clause:`GAME-1`)."""

    @property
    def action_counts(self) -> tuple[int, ...]:
        """The number of actions of each player."""

    def payoffs(self, joint: Ints) -> Floats:
        """Every player's payoff, ``(..., players)``, for joint actions of that shape."""


class TableGame:
    """A game whose payoffs are listed as ``table[a1, ..., an, player]`` (:clause:`GAME-2`)."""

    def __init__(self, table: ArrayLike) -> None:
        self.table: Floats = np.array(table, dtype=np.float64)
        shape = self.table.shape
        require(
            len(shape) > 1 and shape[-1] == len(shape) - 1,
            f"a payoff table has an axis for each player and then a payoff for each, not {shape}",
        )
        self.action_counts: tuple[int, ...] = shape[:-1]
        check_action_counts(self.action_counts)
        check_table_size(self.action_counts)
        check_payoffs(self.table)

    def payoffs(self, joint: Ints) -> Floats:
        """Look the joint actions up."""
        return self.table[*np.unstack(joint, axis=-1)]


class FunctionGame:
    """A game given by a function from one joint action to all payoffs (:clause:`GAME-1`)."""

    def __init__(
        self, action_counts: Sequence[int], function: Callable[[tuple[int, ...]], Sequence[float]]
    ) -> None:
        self.action_counts: tuple[int, ...] = tuple(action_counts)
        check_action_counts(self.action_counts)
        self._function = function

    def payoffs(self, joint: Ints) -> Floats:
        """Call the function once for each joint action."""
        return np.apply_along_axis(self._payoffs_of_one, -1, joint)

    def _payoffs_of_one(self, joint: Ints) -> Floats:
        actions = tuple(joint.tolist())
        payoffs = np.asarray(self._function(actions), dtype=np.float64)
        require(
            payoffs.shape == joint.shape,
            f"the payoff function must give {len(actions)} payoffs for {actions}, not {payoffs}",
        )
        check_payoffs(payoffs)
        return payoffs


def check_action_counts(action_counts: tuple[int, ...]) -> None:
    """Refuse a game with no player, or a player with no action (:clause:`GAME-1`)."""
    require(action_counts, "a game needs at least one player")
    require(min(action_counts) >= 1, "every player needs at least one action")


def check_payoffs(payoffs: Floats) -> None:
    """Refuse payoffs that are not numbers of a workable size (:clause:`GAME-1`)."""
    require(
        (np.abs(payoffs) <= MAX_PAYOFF).all(),
        f"payoffs must be numbers no larger than {MAX_PAYOFF:g} in size, and not NaN",
    )


def check_table_size(action_counts: tuple[int, ...]) -> None:
    """Refuse a table that is too large, before it is built (:clause:`GAME-2`)."""
    players = len(action_counts)
    require(
        players <= MAX_TABLE_PLAYERS and prod(action_counts) * players <= MAX_TABLE_PAYOFFS,
        f"a payoff table is limited to {MAX_TABLE_PAYOFFS:,} payoffs and {MAX_TABLE_PLAYERS} "
        "players; use fewer players or actions, or a payoff function",
    )


def joint_actions(action_counts: tuple[int, ...]) -> Ints:
    """Every joint action at its own index, ``(m1, ..., mn, players)`` (:clause:`GAME-2`)."""
    check_table_size(action_counts)
    return np.moveaxis(np.indices(action_counts), 0, -1)


def payoff_table(game: Game) -> Floats:
    """The table of any game that is small enough (:clause:`GAME-2`)."""
    if isinstance(game, TableGame):
        return game.table
    return game.payoffs(joint_actions(game.action_counts))
