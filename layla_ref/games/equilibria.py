"""Best replies, dominant actions and pure Nash equilibria of a payoff table.

A set of joint actions is a mask of shape ``(m1, ..., mn)``; ``np.argwhere`` lists it in order.
"""

import numpy as np

from layla_ref.arrays import Bools, Floats


def best_replies(table: Floats, seat: int) -> Bools:
    """Where no other action would pay the player more (:clause:`NASH-1`)."""
    own = table[..., seat]
    return np.asarray(own == own.max(axis=seat, keepdims=True))


def strict_best_replies(table: Floats, seat: int) -> Bools:
    """Where every other action would pay the player less (:clause:`NASH-1`)."""
    best = best_replies(table, seat)
    return np.asarray(best & (best.sum(axis=seat, keepdims=True) == 1))


def pure_equilibria(table: Floats) -> Bools:
    """Where everyone plays a best reply (:clause:`NASH-2`)."""
    return np.asarray(np.all([best_replies(table, seat) for seat in _seats(table)], axis=0))


def strict_equilibria(table: Floats) -> Bools:
    """Where everyone plays a strict best reply (:clause:`NASH-3`)."""
    return np.asarray(np.all([strict_best_replies(table, seat) for seat in _seats(table)], axis=0))


def dominant_action(table: Floats, seat: int) -> int | None:
    """The only action that is always a best reply, if there is just one (:clause:`NASH-4`)."""
    return _sole_action(best_replies(table, seat), seat)


def strictly_dominant_action(table: Floats, seat: int) -> int | None:
    """The action that is always a strict best reply, if there is one (:clause:`NASH-4`)."""
    return _sole_action(strict_best_replies(table, seat), seat)


def _sole_action(replies: Bools, seat: int) -> int | None:
    others = tuple(axis for axis in range(replies.ndim) if axis != seat)
    always = np.flatnonzero(replies.all(axis=others))
    return int(always.item()) if len(always) == 1 else None


def _seats(table: Floats) -> range:
    return range(table.shape[-1])
