"""What an agent reads from its peers' play: who has stopped exploring, and how they give way."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Ints, batch_index
from layla_ref.social.profile import is_profiled, profile_margin

WINDOW = 50
"""The rounds between two looks at what the players do."""

_EVIDENCE = 5.0


@dataclass(frozen=True, slots=True)
class Habits:
    """What the players have been seen to do. The owner changes it in place."""

    counts: Ints
    """The plays of each action since the last look, ``(..., players, most actions)``."""
    settled: Bools
    """Who has shown a preference at some look, ``(..., players)``."""


def count_actions(habits: Habits, joint: Ints, watching: Bools) -> Bools:
    """Add a round to the counts, and tell where a window is full (:clause:`HABIT-1`)."""
    habits.counts[*batch_index(joint.shape), joint] += watching[..., None]
    return np.asarray(watching & (habits.counts[..., 0, :].sum(axis=-1) == WINDOW))


def shows_preference(counts: Ints, action_counts: tuple[int, ...]) -> Bools:
    """The players who are profiled in a window, or have no choice (:clause:`HABIT-1`)."""
    shows = np.ones(counts.shape[:-1], np.bool_)
    for actions in set(action_counts) - {1}:
        seats = np.equal(action_counts, actions)
        shows[..., seats] = is_profiled(profile_margin(counts[..., seats, :actions], 0, _EVIDENCE))
    return shows


def customary(rest: Ints, counts: Ints, helpful: Bools, interchangeable: Bools) -> Ints:
    """For each player the helpful action played most, by it or by its like (:clause:`HABIT-2`)."""
    votes = np.where(interchangeable[..., None, None], counts.sum(axis=-2, keepdims=True), counts)
    incumbent = np.arange(counts.shape[-1]) == rest[..., None]
    return np.asarray((2 * votes * helpful + incumbent).argmax(axis=-1))
