"""Games in normal form: a number of actions for each player, and a payoff function."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from layla_ref.arrays import Floats, Ints
from layla_ref.errors import InputError, require
from layla_ref.games import labels
from layla_ref.games.rounding import ROUNDING

MAX_PLAYERS = 10_000
"""The most players of a game with a formula."""

MAX_TABLE_PAYOFFS = 50_000_000
"""The most payoffs that a table may hold: 400 MB."""

MAX_TABLE_PLAYERS = 31
"""A table has an axis for each player, and some of numpy stops at 32 axes."""

MAX_PAYOFF = 1e150
"""The largest size of a payoff, so that sums and squares of payoffs stay finite."""

_PURITY_CALLS = 128
_REMEMBERED_PAYOFFS = 4096


class Game(Protocol):
    """An n-player game in normal form (:clause:`GAME-1`)."""

    @property
    def action_counts(self) -> tuple[int, ...]:
        """The number of actions of each player."""

    def payoffs(self, joint: Ints) -> Floats:
        """Every player's payoff, ``(..., players)``, for joint actions of that shape."""


class TableGame(labels.Displayable):
    """A game whose payoffs are listed (:clause:`GAME-2`).

    Args:
        table: ``table[a1, ..., an, i]`` is player ``i``'s payoff for the joint action ``a``.
    """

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
        """Every player's payoff, ``(..., players)``, for joint actions of that shape."""
        return self.table[*np.unstack(joint, axis=-1)]


class LabelledGame(TableGame):
    """A payoff table with names (:clause:`LABEL-1`). Names may be empty or repeated.

    Args:
        table: As for :class:`TableGame`.
        title: The name of the game.
        player_names: A name for each player; by default its number, from 0.
        action_labels: For each player, a name for each action; by default its number, from 0.
        comment: A note that an ``.nfg`` file keeps.
    """

    def __init__(
        self,
        table: ArrayLike,
        title: str = "",
        player_names: Sequence[str] | None = None,
        action_labels: Sequence[Sequence[str]] | None = None,
        comment: str = "",
    ) -> None:
        super().__init__(table)
        counts = self.action_counts
        self.title = title
        self.comment = comment
        names = labels.player_names(self) if player_names is None else player_names
        actions = labels.action_labels(self) if action_labels is None else action_labels
        self.player_names: tuple[str, ...] = tuple(names)
        self.action_labels: tuple[tuple[str, ...], ...] = tuple(map(tuple, actions))
        require(len(self.player_names) == len(counts), f"give {len(counts)} player names")
        require(
            tuple(map(len, self.action_labels)) == counts,
            f"give as many labels as each player has actions: {counts}",
        )


class FunctionGame(labels.Displayable):
    """A game given by a function from one joint action to all payoffs (:clause:`GAME-1`).

    Args:
        action_counts: The number of actions of each player.
        function: From a tuple with each player's action to a payoff for each player. It must
            always give the same payoffs for a joint action, and is refused if it does not.
    """

    def __init__(
        self, action_counts: Sequence[int], function: Callable[[tuple[int, ...]], Sequence[float]]
    ) -> None:
        self.action_counts: tuple[int, ...] = tuple(action_counts)
        check_action_counts(self.action_counts)
        self.function = function
        self._first_answers: dict[tuple[int, ...], Floats] = {}
        # A coin can fall the same way twice, so a small game is asked more often.
        self._repeats = max(_PURITY_CALLS // prod(self.action_counts), 1)

    def payoffs(self, joint: Ints) -> Floats:
        """Every player's payoff, ``(..., players)``, for joint actions of that shape."""
        rows = map(tuple, joint.reshape(-1, joint.shape[-1]).tolist())
        payoffs = np.array(list(map(self._pure_answer, rows))).reshape(joint.shape)
        check_payoffs(payoffs)
        return payoffs

    def _pure_answer(self, joint: tuple[int, ...]) -> Floats:
        """Hold the first joint actions to their answers for good, and ask 1 in 16 others twice."""
        answer = self._answer(joint)
        if (first := self._first_answers.get(joint)) is not None:
            _check_same_answer(joint, first, answer)
        elif len(self._first_answers) * len(joint) < _REMEMBERED_PAYOFFS:
            for _ in range(self._repeats):
                _check_same_answer(joint, answer, self._answer(joint))
            self._first_answers[joint] = answer
        elif hash(joint) % 16 == 0:
            _check_same_answer(joint, answer, self._answer(joint))
        return answer

    def _answer(self, joint: tuple[int, ...]) -> Floats:
        payoffs = np.array(self.function(joint), dtype=np.float64)
        if payoffs.shape != (len(joint),):
            raise InputError(
                f"the payoff function must give {len(joint)} payoffs for {joint}, not {payoffs}"
            )
        return payoffs


def _check_same_answer(joint: tuple[int, ...], first: Floats, later: Floats) -> None:
    if first.tobytes() != later.tobytes() and not np.allclose(first, later, ROUNDING, 0):
        check_payoffs(np.stack([first, later]))
        raise InputError(
            f"the payoff function gave {first.tolist()!s:.80} and then {later.tolist()!s:.80} for "
            f"{joint!s:.80}, but must always give the same payoffs. For random payoffs, return "
            "their mean and add noise: [noise] payoff = 1.0 in an experiment file, or "
            "noise=Noise(payoff=1.0) in Python. If you changed the function, make a new game"
        )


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


def labelled_table(game: Game) -> LabelledGame:
    """Any game that is small enough, as a table with its names (:clause:`LABEL-1`)."""
    if isinstance(game, LabelledGame):
        return game
    table = payoff_table(game)
    return LabelledGame(
        table, labels.title(game), labels.player_names(game), labels.action_labels(game)
    )
