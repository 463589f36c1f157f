"""E: what a rational peer is expected to do next."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Floats, Grid, Own, Peer, ratio
from layla_ref.social.pom import IMPOSSIBLE


@dataclass(frozen=True, slots=True)
class Comparisons:
    """For each model, the probability that an entry ranks above the pair just played."""

    s1: Grid[Peer, Own]
    s2: Grid[Own, Peer]
    s3: Grid[Peer, Own]


def normalise(weights: Floats) -> Floats:
    """Weights as a distribution; uniform if there is next to no weight (:clause:`PRED-1`)."""
    total = weights.sum(axis=-1, keepdims=True)
    return ratio(weights, total, total > IMPOSSIBLE, 1 / weights.shape[-1])


def nested_prediction(above: Comparisons, own_frequency: Floats) -> Grid[Own, Peer]:
    """The paper's E(k), as one row that stands for every own action (:clause:`PRED-1`)."""
    peer_as_imagined = np.matvec(above.s3.values, own_frequency)
    own_as_imagined = np.matvec(above.s2.values, peer_as_imagined)
    return Grid(normalise(np.matvec(above.s1.values, own_as_imagined))[..., None, :])


def conditional_prediction(s1_above: Grid[Peer, Own], prior: Floats) -> Grid[Own, Peer]:
    """The slides' E(k | l), given a prior weight for each k (:clause:`PRED-2`)."""
    return Grid(normalise(s1_above.values.mT * prior[..., None, :]))
