"""Cournot's oligopoly, in which firms choose quantities."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, combinations
from math import comb

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.errors import require
from layla_ref.games.formula import FormulaGame
from layla_ref.games.lines import ReferenceLines, greedy_line
from layla_ref.games.normal_form import check_payoffs
from layla_ref.games.rounding import ROUNDING


@dataclass(frozen=True)
class Cournot(FormulaGame):
    """The price falls with the total that the firms make (:clause:`COURNOT-1`)."""

    intercept: float
    slope: float
    cost: float
    title = "Cournot competition"

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.slope > 0, "slope must be above 0")
        require(self.intercept > self.cost, "intercept must be above cost")
        widest = max(self.intercept - self.cost, self.slope * self.players * self.levels)
        check_payoffs(np.array([widest * self.levels, widest / self.slope]))

    def greedy_actions(self) -> tuple[int | None, ...]:
        """The quantity nearest to the equilibrium of the continuous game (:clause:`COURNOT-2`)."""
        nearest = int(self._market_size / (self.players + 1) + 0.5)
        return (min(nearest, self.levels - 1),) * self.players

    def reference_lines(self) -> ReferenceLines:
        """The lines, from the total quantity alone (:clause:`COURNOT-2`)."""
        size, top, n = self._market_size, self.levels - 1, self.players

        def mean_profit(total: float) -> float:
            return self.slope * total * (size - total) / n

        mean, variance = top / 2, top * (top + 2) / 12
        random = mean_profit(n * mean) - self.slope * variance
        worst = min(mean_profit(total) for total, _, _ in self._stable_totals(strict=False))
        optimum = mean_profit(min(round(size / 2), n * top))
        return ReferenceLines(greedy_line(self), random, None, optimum, worst)

    @property
    def _market_size(self) -> float:
        """The total at which the price equals the cost. Ties arise only where it is whole."""
        size = (self.intercept - self.cost) / self.slope
        error = ROUNDING * max(abs(self.intercept), abs(self.cost)) / self.slope
        return float(round(size)) if abs(size - round(size)) <= error else size

    def _payoffs(self, joint: Ints, others: int, level: int) -> Floats:
        total = joint.sum(axis=-1, keepdims=True) + others * level
        return np.asarray(self.slope * (joint * (self._market_size - total)) + 0.0)  # never -0

    def _stable_totals(self, *, strict: bool) -> Iterator[tuple[int, int, int]]:
        """Each total of an equilibrium, with the least and the most that one firm may make."""
        size, top, n = self._market_size, self.levels - 1, self.players
        quantity = np.arange(self.levels)
        # Every firm is within 1 of size - total, or at a bound, so the total is near this one.
        centre = min(int(size * n / (n + 1)), n * top)
        for total in range(max(centre - 2, 0), min(centre + 2, n * top) + 1):
            gain_by_more = np.where(quantity < top, size - total - quantity - 1, -1)
            gain_by_less = np.where(quantity > 0, quantity - (size - total) - 1, -1)
            gain = np.maximum(gain_by_more, gain_by_less)
            stable = quantity[gain < 0 if strict else gain <= 0].tolist()
            if stable and n * stable[0] <= total <= n * stable[-1]:
                yield total, stable[0], stable[-1]

    def _equilibria(self, *, strict: bool) -> tuple[int, Iterable[Ints]]:
        n, count, members = self.players, 0, []
        for total, low, high in self._stable_totals(strict=strict):
            # Some firms make one more than the least, and some two more.
            excess = total - n * low
            first = max(excess - n, 0)
            ways = comb(n, first) * comb(n - first, excess - 2 * first)
            for twos in range(first, excess // 2 + 1 if high - low == 2 else 1):
                ones = excess - 2 * twos
                count += ways
                members.append(_arrangements(n, low, ones, twos))
                ways = ways * ones * (ones - 1) // ((twos + 1) * (n - ones - twos + 1))
        return count, chain.from_iterable(members)

    def _label(self, action: int) -> str:
        return f"make {action}"


def _arrangements(players: int, low: int, ones: int, twos: int) -> Iterator[Ints]:
    for above in combinations(range(players), ones + twos):
        for highest in combinations(above, twos):
            yield low + np.bincount(np.array(above + highest, np.int64), minlength=players)
