"""From each player's ratings of some outcomes to the cycle of them that is the deal."""

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.choice import TIE

LONGEST_CYCLE = 12
"""A deal has at most so many rounds, or else one for each player."""

STRICT, LENIENT = 1e-4, 0.2
"""Gains below which the logarithm is replaced by its tangent, so that losses can be compared."""

LENGTH_COST = 0.005
"""The weight of a cycle's length against its welfare, so that a longer one has to be better."""


def rate(payoffs: Floats, top: int) -> Ints:
    """Payoffs as whole numbers from 0 to ``top`` (:clause:`BARGAIN-1`).

    The last payoff is the security level. The others are rounded as differences from it.
    """
    span, security = np.ptp(payoffs), payoffs[-1]
    if span == 0:
        return np.zeros(len(payoffs), np.int64)
    zero, gains = top * (security - payoffs.min()) / span, top * (payoffs - security) / span
    ratings = np.floor(zero + 0.5 + TIE) + np.floor(gains + 0.5 + TIE)
    return np.asarray(ratings.clip(0, top), np.int64)


def welfare(gains: Floats, knee: float = STRICT) -> Floats:
    """The mean logarithm of the gains, with the players on the last axis (:clause:`BARGAIN-2`)."""
    clipped = np.maximum(gains, knee)
    return np.asarray((np.log(clipped) + (gains - clipped) / knee).mean(axis=-1))


def extend_cycle(gains: Floats, cycle: list[int], knee: float) -> list[int]:
    """The cycle and the first of the outcomes that add most welfare (:clause:`BARGAIN-3`)."""
    scores = welfare((gains[cycle].sum(axis=0) + gains) / (len(cycle) + 1), knee)
    return [*cycle, int((scores >= scores.max() - TIE).argmax())]


def improve_cycle(gains: Floats, cycle: list[int], knee: float) -> list[int]:
    """The cycle after each round in turn has had the best replacement (:clause:`BARGAIN-3`)."""
    for _ in cycle:
        cycle = extend_cycle(gains, cycle[1:], knee)
    return cycle


def nash_cycle(gains: Floats) -> list[int]:
    """A short cycle of outcomes near the Nash bargaining solution (:clause:`BARGAIN-3`).

    Args:
        gains: Each player's gain over its security level, ``(outcomes, players)``.
    """
    candidates: list[list[int]] = []
    # A strict search alone cannot pass through a loss for one player on the way to a gain for all.
    for knee in LENIENT, STRICT:
        cycle: list[int] = []
        for length in sorted({*range(1, LONGEST_CYCLE + 1), gains.shape[1]}):
            while len(cycle) < length:
                cycle = extend_cycle(gains, cycle, knee)
            cycle = improve_cycle(gains, cycle, knee)
            candidates.append(improve_cycle(gains, cycle, STRICT))
    scores = np.array(
        [welfare(gains[c].mean(axis=0)) - LENGTH_COST * np.log(len(c)) for c in candidates]
    )
    return candidates[(scores >= scores.max() - TIE).argmax()]
