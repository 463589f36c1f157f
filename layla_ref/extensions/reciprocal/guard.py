"""What an agent plays when it has no deal: regret matching."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints, batch_index
from layla_ref.strategy.values import action_values, proportional_reply

_WINDOW = 4


@dataclass(frozen=True, slots=True)
class Guard:
    """Three numbers for each own action, ``(..., actions)``. They all start at 0."""

    plays: Ints
    recent: Floats
    """What the action has paid of late."""
    regret: Floats


def with_payoff(guard: Guard, own: Ints, payoff: Floats, exploring: Bools) -> Guard:
    """The mean payoff while exploring, and later an average that forgets (:clause:`GUARD-1`)."""
    at = *batch_index(own.shape), own
    plays, recent = guard.plays.copy(), guard.recent.copy()
    plays[at] += 1
    window = np.where(exploring, plays[at], np.minimum(plays[at], _WINDOW))
    recent[at] += (payoff - recent[at]) / window
    return Guard(plays, recent, guard.regret)


def rough_replies(guard: Guard, payoff: Floats) -> Floats:
    """What each action would have paid, for want of a table (:clause:`GUARD-1`)."""
    return np.where(guard.plays > 0, guard.recent, payoff[..., None])


def with_regrets(guard: Guard, replies: Floats) -> Guard:
    """Add what each action would have gained over the guard's own mix (:clause:`GUARD-2`)."""
    surplus = replies - replies.min(axis=-1, keepdims=True)
    gained = surplus - np.vecdot(action_values(guard.regret), surplus)[..., None]
    return Guard(guard.plays, guard.recent, np.maximum(guard.regret + gained, 0))


def guarded(guard: Guard, draw: Floats) -> Ints:
    """Each action in proportion to its regret (:clause:`GUARD-2`)."""
    return proportional_reply(action_values(guard.regret), draw)
