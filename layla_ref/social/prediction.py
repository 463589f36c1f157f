"""E: what a rational peer is expected to do next."""

from dataclasses import dataclass

from layla_ref.arrays import Grid, Own, Peer, Vector, ratio
from layla_ref.social.pom import IMPOSSIBLE


@dataclass(frozen=True, slots=True)
class Comparisons:
    """For each model, the probability that an entry ranks above the pair just played."""

    s1: Grid[Peer, Own]
    s2: Grid[Own, Peer]
    s3: Grid[Peer, Own]


def normalise(weights: Grid[Own, Peer]) -> Grid[Own, Peer]:
    """Each row as a distribution; uniform if it has next to no weight (:clause:`PRED-1`)."""
    total = weights.values.sum(axis=-1, keepdims=True)
    return Grid(ratio(weights.values, total, total > IMPOSSIBLE, 1 / weights.values.shape[-1]))


def nested_prediction(above: Comparisons, own_frequency: Vector[Own]) -> Grid[Own, Peer]:
    """The paper's E(k), as one row that stands for every own action (:clause:`PRED-1`)."""
    weights: Vector[Peer] = above.s1 @ (above.s2 @ (above.s3 @ own_frequency))
    return normalise(Grid(weights[..., None, :]))


def conditional_prediction(s1_above: Grid[Peer, Own], prior: Vector[Peer]) -> Grid[Own, Peer]:
    """The slides' E(k | l), given a prior weight for each k (:clause:`PRED-2`)."""
    return normalise(s1_above.transpose() * prior)
