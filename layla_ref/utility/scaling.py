"""How raw payoffs become the network's targets."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Floats, ratio


@dataclass(frozen=True, slots=True)
class Scale:
    """The payoffs that the targets 0 and 1 stand for. Both start at 0."""

    low: Floats
    high: Floats


def widened(scale: Scale, payoff: Floats) -> Scale:
    """The least scale that also holds this payoff (:clause:`SCALE-1`)."""
    return Scale(np.minimum(scale.low, payoff), np.maximum(scale.high, payoff))


def in_spans(scale: Scale, amount: Floats) -> Floats:
    """An amount of payoff as a share of the scale, or 0 on an empty scale (:clause:`SCALE-1`)."""
    return ratio(amount, scale.high - scale.low, scale.high > scale.low, 0)


def target(scale: Scale, payoff: Floats) -> Floats:
    """The output that the network should give for a payoff (:clause:`SCALE-1`)."""
    return in_spans(scale, payoff - scale.low)


def payoff_of(scale: Scale, output: Floats) -> Floats:
    """The payoff that an output stands for (:clause:`SCALE-2`)."""
    return scale.low + (scale.high - scale.low) * output


def rescaled(weights: Floats, bias: Floats, old: Scale, new: Scale) -> tuple[Floats, Floats]:
    """The output layer that predicts the same payoffs on a new scale (:clause:`SCALE-3`)."""
    shrink = in_spans(new, old.high - old.low)
    return weights * shrink[..., None], bias * shrink + target(new, old.low)
