"""Taking turns: one player does what pays it best, while all the others rest.

No agent knows what helps another. It rests on the action that means least to itself.
"""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints

ALWAYS_TRIED = 5
"""So many of the actions that paid best in exploration are tried on a turn in any case."""


@dataclass(frozen=True, slots=True)
class Statistics:
    """The payoffs of each own action in exploration, ``(members, actions)``. All start at 0."""

    count: Ints
    mean: Floats
    variance: Floats


def add_payoff(statistics: Statistics, at: tuple[Ints, Ints], payoff: Floats) -> None:
    """Take in a payoff for each member and action of ``at``, in place (:clause:`TURN-1`)."""
    count, error = statistics.count[at] + 1, payoff - statistics.mean[at]
    statistics.count[at] = count
    statistics.mean[at] += error / count
    statistics.variance[at] = (statistics.variance[at] + error**2 / count) * (1 - 1 / count)


def possible_rests(explored: Statistics, candidates: Bools) -> Bools:
    """The candidates that may pay least, of those whose payoff varies little (:clause:`TURN-2`)."""
    variance = np.where(candidates & (explored.count > 1), explored.variance, np.inf)
    steady = candidates & (variance <= 100 * variance.min(axis=-1, keepdims=True))
    means = np.where(steady, explored.mean, np.inf)
    bar = means.min(axis=-1) + 2 * difference_error(explored, steady)
    return np.asarray(means <= bar[..., None])


def rest_action(explored: Statistics, candidates: Bools) -> Ints:
    """The candidate that pays least (:clause:`TURN-2`)."""
    return np.asarray(np.where(candidates, explored.mean, np.inf).argmin(axis=-1))


def worth_trying(explored: Statistics, rest: Ints) -> Bools:
    """The actions that pay most, or differ most from the rest (:clause:`TURN-3`)."""
    error = difference_error(explored, np.ones(explored.count.shape, np.bool_))
    excess = explored.mean - np.take_along_axis(explored.mean, rest[..., None], axis=-1)
    # What loses most in a crowd may gain most when the others rest.
    scores = np.stack([excess, np.abs(excess)])
    ranked = np.sort(scores, axis=-1)[..., -ALWAYS_TRIED:]
    bar = np.minimum(ranked[..., -1] - 5 * error, ranked[..., 0])
    return np.asarray((scores >= bar[..., None]).any(axis=0))


def difference_error(explored: Statistics, among: Bools) -> Floats:
    """The standard error of a difference between two of these actions (:clause:`TURN-1`)."""
    variance = explored.variance.mean(axis=-1, where=among)
    count = explored.count.mean(axis=-1, where=among)
    return np.asarray(np.sqrt(2 * variance / np.maximum(count, 1)))


def turn_action(untried: Bools, turn_payoffs: Floats) -> Ints:
    """The first untried action, and after those the one that paid best (:clause:`TURN-3`)."""
    return np.asarray(np.where(untried, np.inf, turn_payoffs).argmax(axis=-1))
