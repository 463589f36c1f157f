"""The steps of a meeting. They follow from the shape of the game, so all agents know them."""

from dataclasses import dataclass
from functools import lru_cache
from hashlib import shake_128
from math import prod

import numpy as np

from layla_ref.arrays import Ints

MAX_SMALL = 256
"""A game with no more joint actions than this is small, and a meeting tries them all."""

SAMPLE = 48
"""In a large game it tries this many, or one for each action if that is more."""


@dataclass(frozen=True, eq=False)
class Agenda:
    """Step 0 finds the rest actions. Then come the tour, the turns and the ratings."""

    tour: Ints
    """The joint actions that are tried, ``(stops, players)``."""
    turns: int
    """The number of turns: one for each player and one for all at once. A small game has none."""
    base: int
    """A digit of a rating is one of the first so many actions."""
    digits: int

    @property
    def outcomes(self) -> int:
        """The number of steps that each put one joint action on record."""
        return 1 + len(self.tour) + self.turns

    @property
    def steps(self) -> int:
        """The number of all steps. Each outcome is rated, and then the security level."""
        return self.outcomes + (self.outcomes + 1) * self.digits

    @property
    def top(self) -> int:
        """The highest rating."""
        return int(self.base**self.digits - 1)


def is_small(action_counts: tuple[int, ...]) -> bool:
    """Whether an agent can keep a table of all joint actions (:clause:`AGENDA-1`)."""
    return prod(action_counts) <= MAX_SMALL


def strides_of(action_counts: tuple[int, ...]) -> Ints:
    """In a small game, ``joint @ strides`` numbers the joint actions (:clause:`AGENDA-1`)."""
    return np.cumprod((1, *action_counts[:0:-1]))[::-1]


def tour_of(action_counts: tuple[int, ...]) -> Ints:
    """All joint actions, or those in which all play alike and some others (:clause:`AGENDA-1`)."""
    if is_small(action_counts):
        return np.arange(prod(action_counts))[:, None] // strides_of(action_counts) % action_counts
    players = len(action_counts)
    alike = np.repeat(np.arange(min(*action_counts, MAX_SMALL))[:, None], players, axis=1)
    shape = max(SAMPLE - len(alike), 0), players
    scattered = np.frombuffer(shake_128(b"").digest(4 * prod(shape)), "<u4").reshape(shape)
    return np.concat([alike, scattered % action_counts])


@lru_cache(maxsize=8)
def agenda_of(action_counts: tuple[int, ...]) -> Agenda:
    """The agenda. Ratings are finer where there are few outcomes to rate (:clause:`AGENDA-2`)."""
    tour = tour_of(action_counts)
    base = min([count for count in action_counts if count > 1] + [64])
    levels = 60 if len(tour) <= 9 else 16 if len(tour) <= 64 else 8
    digits = next(digits for digits in range(1, 7) if base**digits >= levels)
    return Agenda(tour, 0 if is_small(action_counts) else len(action_counts) + 1, base, digits)
