"""The linear public goods game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.games.formula import FormulaGame
from layla_ref.games.lines import ReferenceLines, greedy_line
from layla_ref.games.normal_form import check_payoffs
from layla_ref.games.rounding import ROUNDING


@dataclass(frozen=True)
class PublicGoods(FormulaGame):
    """Players pay into a pot that is multiplied and shared (:clause:`CLASSIC-2`)."""

    multiplier: float
    title = "Public goods"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_payoffs(np.array(self.multiplier))

    def greedy_actions(self) -> tuple[int | None, ...]:
        """The dominant action: keep everything, unless a contribution pays for itself."""
        if abs(self.multiplier - self.players) <= ROUNDING * self.players:
            return (None,) * self.players
        return (self.levels - 1 if self.multiplier < self.players else 0,) * self.players

    def reference_lines(self) -> ReferenceLines:
        """The mean payoff runs from 1, with no contributions, to the multiplier."""
        greedy = greedy_line(self)
        random, optimum = (1 + self.multiplier) / 2, max(1.0, self.multiplier)
        return ReferenceLines(greedy, random, None, optimum, 1.0 if greedy is None else greedy)

    def _payoffs(self, joint: Ints, others: int, level: int) -> Floats:
        steps = self.levels - 1
        pot = self.players - (joint.sum(axis=-1, keepdims=True) + others * level) / steps
        return np.asarray(joint / steps + self.multiplier * pot / self.players)

    def _equilibria(self, *, strict: bool) -> tuple[int, Iterable[Sequence[int]]]:
        if (dominant := self.greedy_actions()[0]) is not None:
            return 1, [[dominant] * self.players]
        if strict:
            return 0, []
        return self.levels**self.players, product(range(self.levels), repeat=self.players)

    def _label(self, action: int) -> str:
        return f"give {100 * (1 - action / (self.levels - 1)):.4g}%"
