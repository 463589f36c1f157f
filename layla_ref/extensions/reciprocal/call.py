"""The call: a pattern of play by which agents find each other, and agree on a starting round."""

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.choice import uniform_index

WINDOW = 18
"""A call is recognised from so many rounds."""

ALL_MARKED = 2**WINDOW - 1
_PATTERNS = [int("001" * (WINDOW // 3), 2) << shift for shift in range(3)]
_ERRORS_ALLOWED = 2

FRESH = range(6, 24)
"""A call that has been recognised for so many rounds invites the others to join it."""

LAST_CHANCE = 36
"""Once a call has been recognised for so many rounds, players who never move are left out."""

CALL_ROUNDS = 64
"""An agent gives up so many rounds after it started to call, unless it is invited meanwhile."""


def call_action(phase: Ints, actions: int, draw: Floats) -> Ints:
    """Action 0 in every third round, and otherwise another at random (:clause:`CALL-1`)."""
    return (1 + uniform_index(draw, actions - 1)) * ((phase % 3 > 0) & (actions > 1))


def update_marks(marks: Ints, joint: Ints) -> Ints:
    """One bit for each recent round, set where the player played action 0 (:clause:`CALL-1`)."""
    return np.asarray((2 * marks + (joint == 0)) & ALL_MARKED)


def is_calling(marks: Ints) -> Bools:
    """Whether the marks are those of a call, but for a slip or two (:clause:`CALL-1`)."""
    errors = np.minimum.reduce([np.bitwise_count(marks ^ pattern) for pattern in _PATTERNS])
    return np.asarray(errors <= _ERRORS_ALLOWED)


def is_invitation(call_length: Ints) -> Bools:
    """Whether a call is neither a coincidence nor about to end (:clause:`CALL-2`)."""
    return (call_length >= FRESH.start) & (call_length < FRESH.stop)


def extend_call(deadline: Ints, age: Ints) -> Ints:
    """An invitation gives the players who are not calling yet time to join (:clause:`CALL-2`)."""
    return np.maximum(deadline, age + CALL_ROUNDS - FRESH.stop)


def meeting_starts(call_length: Ints, streak: Ints) -> Bools:
    """Whether all who are going to call are calling. The axis is the players (:clause:`CALL-2`)."""
    calling = call_length > 0
    left_out = (streak >= WINDOW) & (call_length.max(axis=-1, keepdims=True) >= LAST_CHANCE)
    return np.asarray((calling | left_out).all(axis=-1) & (calling.sum(axis=-1) > 1))


def may_call(idle: Ints, failures: Ints, invited: Bools, hopeful: Bools) -> Bools:
    """Whether an agent calls again, after ``idle`` rounds of playing alone (:clause:`CALL-3`)."""
    wait = 25 * (4.0**failures - 1)
    return np.asarray((hopeful & (idle >= wait)) | (invited & (idle >= wait / 16 - 100)))
