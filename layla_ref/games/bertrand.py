"""Bertrand's oligopoly, in which firms choose prices."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, product

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.errors import require
from layla_ref.games.formula import FormulaGame
from layla_ref.games.lines import ReferenceLines, greedy_line
from layla_ref.games.normal_form import check_payoffs


@dataclass(frozen=True)
class Bertrand(FormulaGame):
    """The firms with the lowest price share the whole market (:clause:`BERTRAND-1`)."""

    intercept: float
    slope: float
    cost: float
    title = "Bertrand competition"

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.players >= 2, "players must be at least 2, so that a price can be undercut")
        require(self.slope > 0, "slope must be above 0")
        require(self.intercept > self.cost, "intercept must be above cost")
        margin = self.intercept - self.cost
        check_payoffs(np.array([margin, margin * margin / self.slope]))

    def greedy_actions(self) -> tuple[int | None, ...]:
        """The lowest price above cost, which is the strict equilibrium (:clause:`BERTRAND-2`)."""
        return (1,) * self.players

    def reference_lines(self) -> ReferenceLines:
        """The lines, from the lowest price alone (:clause:`BERTRAND-2`)."""
        means = self._market_profit(np.arange(self.levels)) / self.players
        none_below = np.linspace(1, 0, self.levels + 1) ** self.players
        random = float(-np.diff(none_below) @ means)
        return ReferenceLines(greedy_line(self), random, None, float(means[-1]), 0.0)

    def _margin(self, action: Ints) -> Floats:
        return (self.intercept - self.cost) * action / (2 * (self.levels - 1))

    def _market_profit(self, action: Ints) -> Floats:
        margin = self._margin(action)
        return margin * (self.intercept - self.cost - margin) / self.slope

    def _payoffs(self, joint: Ints, others: int, level: int) -> Floats:
        lowest = joint.min(axis=-1, keepdims=True, initial=level if others else self.levels)
        sells = joint == lowest
        sellers = sells.sum(axis=-1, keepdims=True) + others * (lowest == level)
        return np.asarray(sells * self._market_profit(lowest) / sellers)

    def _equilibria(self, *, strict: bool) -> tuple[int, Iterable[Sequence[int]]]:
        n, dearer = self.players, self.levels - 1
        if strict:
            return 1, [[1] * n]
        two_at_cost = self.levels**n - dearer**n - n * dearer ** (n - 1)
        return 1 + two_at_cost, chain([[1] * n], self._two_at_cost())

    def _two_at_cost(self) -> Iterator[list[int]]:
        for above_cost in range(self.players - 1):
            for seats in combinations(range(self.players), above_cost):
                for prices in product(range(1, self.levels), repeat=above_cost):
                    joint = [0] * self.players
                    for seat, price in zip(seats, prices, strict=True):
                        joint[seat] = price
                    yield joint

    def _label(self, action: int) -> str:
        return f"price {self.cost + self._margin(np.array(action)):.6g}"
