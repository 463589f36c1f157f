"""Keeping a deal for as long as every peer keeps it."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.utility.samples import target

ADVANCE = 3.0
"""The goodwill with which an offer starts."""

_EARNED_ON_PROBATION = 1 / 8
_BENEFIT_OF_THE_DOUBT = 3
_FARTHEST = 1e9


@dataclass(frozen=True, slots=True)
class Trust:
    """An agent's record of the deal that it is keeping."""

    age: Ints
    """The rounds for which the deal has stood."""
    earned: Floats
    """The sum of its scaled payoffs in them."""
    goodwill: Floats
    """How many more lapses each player will be forgiven, ``(..., players)``."""


def probation(players: int) -> int:
    """The age at which a deal counts as agreed: time for four turns each (:clause:`TRUST-1`)."""
    return 64 + 4 * players


def fresh_trust(advance: Floats, players: int) -> Trust:
    """The record of a new deal, with so much goodwill advanced to all (:clause:`TRUST-1`)."""
    goodwill = np.repeat(advance[..., None], players, axis=-1)
    return Trust(np.zeros(advance.shape, np.int64), np.zeros(advance.shape), goodwill)


def tolerance(slips: Ints, rounds: int) -> Floats:
    """The rate of lapses put down to accident, judged by one's own slips (:clause:`TRUST-2`)."""
    return np.asarray(_BENEFIT_OF_THE_DOUBT * (slips + 2) / rounds)


def scaled(payoff: Floats, low: Floats, high: Floats) -> Floats:
    """A payoff on the scale of the exploration, cut off short of overflow (:clause:`TRUST-3`)."""
    margin = _FARTHEST * (high - low)
    return target(np.clip(payoff, low - margin, high + margin), low, high)


def accounted(trust: Trust, kept: Bools, payoff: Floats, tolerated: Floats, most: float) -> Trust:
    """A round kept earns a little goodwill, and a lapse costs 1 (:clause:`TRUST-3`)."""
    on_probation = trust.age < probation(kept.shape[-1])
    earning = np.maximum(tolerated, _EARNED_ON_PROBATION * on_probation)
    goodwill = np.minimum(trust.goodwill + np.where(kept, earning[..., None], -1), most)
    return Trust(trust.age + 1, trust.earned + payoff, goodwill)


def is_broken(trust: Trust) -> Bools:
    """Whether any one peer has used up its goodwill (:clause:`TRUST-3`)."""
    return np.asarray(trust.goodwill.min(axis=-1) < 0)
