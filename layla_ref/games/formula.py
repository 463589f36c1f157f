"""What the games with a formula for any number of like players have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.errors import require
from layla_ref.games import equilibria
from layla_ref.games.labels import Displayable
from layla_ref.games.normal_form import MAX_PLAYERS, payoff_table
from layla_ref.games.protocols import Equilibria, Solutions
from layla_ref.games.rounding import restore_ties

MAX_LEVELS = 1000


@dataclass(frozen=True)
class FormulaGame(Displayable, ABC):
    """Like players, each of whom chooses one of some ordered levels (:clause:`FORMULA-1`)."""

    players: int
    levels: int

    def __post_init__(self) -> None:
        for name, size in ("players", self.players), ("levels", self.levels):
            require(isinstance(size, int | np.integer), f"{name} must be a whole number")
            object.__setattr__(self, name, int(size))  # powers of a numpy integer would overflow
        require(1 <= self.players <= MAX_PLAYERS, f"players must be from 1 to {MAX_PLAYERS}")
        require(2 <= self.levels <= MAX_LEVELS, f"levels must be from 2 to {MAX_LEVELS}")

    @property
    def action_counts(self) -> tuple[int, ...]:
        """The number of actions of each player."""
        return (self.levels,) * self.players

    @property
    def action_labels(self) -> tuple[Sequence[str], ...]:
        """The name of each action of each player."""
        return (tuple(map(self._label, range(self.levels))),) * self.players

    @property
    def table(self) -> Floats:
        """The payoff table, if the game is small enough for one."""
        return payoff_table(self)

    def payoffs(self, joint: Ints) -> Floats:
        """Every player's payoff, ``(..., players)``, for joint actions of that shape."""
        return self._payoffs(joint, 0, 0)

    def extreme_contexts(self) -> Floats:
        """Payoffs ``[own, peer, context]``, with all others at the lowest or the highest level."""
        pairs = np.moveaxis(np.indices((self.levels,) * min(self.players, 2)), 0, -1)
        others = max(self.players - 2, 0)
        extremes = [self._payoffs(pairs, others, level)[..., 0] for level in (0, self.levels - 1)]
        return np.stack(extremes, axis=-1)

    def equilibria(self, limit: int) -> Equilibria:
        """The equilibria, with at most ``limit`` of each set listed."""
        own = restore_ties(self.extreme_contexts()[..., None])
        return Equilibria(
            self._listed(*self._equilibria(strict=False), limit),
            self._listed(*self._equilibria(strict=True), limit),
            (equilibria.dominant_action(own, 0),) * self.players,
            (equilibria.strictly_dominant_action(own, 0),) * self.players,
        )

    def _listed(self, count: int, members: Iterable[Sequence[int] | Ints], limit: int) -> Solutions:
        joints = np.array(list(islice(members, limit)), np.int64).reshape(-1, self.players)
        return Solutions(count, joints[np.lexsort(joints.T[::-1])])

    @abstractmethod
    def _payoffs(self, joint: Ints, others: int, level: int) -> Floats:
        """The payoffs of the players in ``joint``, beside so many others at one level."""

    @abstractmethod
    def _equilibria(self, *, strict: bool) -> tuple[int, Iterable[Sequence[int] | Ints]]:
        """The number of equilibria, and all of them in any order, made on demand."""

    @abstractmethod
    def _label(self, action: int) -> str: ...
