"""The action values m, and the choice that follows from them alone."""

import numpy as np

from layla_ref.arrays import Floats, Ints, Own, Vector, ratio
from layla_ref.choice import TIE, best, pick, weighted_index


def action_values(replies: Vector[Own]) -> Vector[Own]:
    """Each action's share of the payoffs, which are first lifted to 0 (:clause:`VAL-1`)."""
    lifted = replies - replies.min(axis=-1, keepdims=True, initial=0)
    total = lifted.sum(axis=-1, keepdims=True)
    noise = TIE * np.abs(replies).max(axis=-1, keepdims=True)
    return ratio(lifted, total, total > noise, 1 / replies.shape[-1])


def values_in_range(replies: Vector[Own], lowest: Floats, highest: Floats) -> Vector[Own]:
    """Each action's payoff as a place in the range of the payoffs received (:clause:`VAL-4`)."""
    bottom = np.minimum(lowest[..., None], replies.min(axis=-1, keepdims=True))
    top = np.maximum(highest[..., None], replies.max(axis=-1, keepdims=True))
    return ratio(replies - bottom, top - bottom, top > bottom, 1 / replies.shape[-1])


def best_reply(values: Vector[Own], draw: Floats) -> Ints:
    """NOCOORDDECIDENEXT: an action with the highest value (:clause:`VAL-2`)."""
    return pick(draw, best(values, np.ones_like(values, np.bool_)))


def proportional_reply(values: Vector[Own], draw: Floats) -> Ints:
    """NOCOORDDECIDENEXT read as playing m like a mixed strategy (:clause:`VAL-3`)."""
    return weighted_index(draw, values)
