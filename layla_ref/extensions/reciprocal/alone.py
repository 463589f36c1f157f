"""Playing without a deal: lead the peers to a good outcome, or else reply to them."""

from dataclasses import dataclass
from math import prod

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.batch.team import Observation, Seats
from layla_ref.choice import weighted_index
from layla_ref.extensions.reciprocal.agenda import is_small, strides_of, tour_of
from layla_ref.extensions.reciprocal.minutes import table_security

SPELL = 20
"""The rounds for which an agent keeps an aim before it chooses again."""

REVIEW_AGES = SPELL * 4 ** np.arange(12)
"""When an agent works out its security level again. That is slow, so it gets ever rarer."""

RECOVERY = 0.02
"""How fast it forgets what plain replies have paid, as a share of how fast it learns that."""


@dataclass(frozen=True, slots=True)
class Experience:
    """What each member has learned for playing alone.

    A cell is a joint action in a small game, and an own action in a large one. Aim ``2 c`` leads
    to cell ``c`` on condition that the peers follow, aim ``2 c + 1`` leads there firmly, and the
    last aim only replies.
    """

    visits: Ints
    payoffs: Floats
    """The recent payoff of each cell."""
    regret: Floats
    aim: Ints
    shortfall: Floats
    """How much less than it promises each aim has lately paid."""
    security: Floats


def cell_count(action_counts: tuple[int, ...], actions: int) -> int:
    """The size of an agent's table of payoffs (:clause:`ALONE-1`)."""
    return prod(action_counts) if is_small(action_counts) else actions


def no_experience(members: int, cells: int, actions: int) -> Experience:
    """Nothing has been learned."""
    return Experience(
        visits=np.zeros((members, cells), np.int64),
        payoffs=np.zeros((members, cells)),
        regret=np.zeros((members, actions)),
        aim=np.full(members, 2 * cells),
        shortfall=np.zeros((members, 2 * cells + 1)),
        security=np.full(members, -np.inf),
    )


def regret_policy(regret: Floats) -> Floats:
    """Each action in proportion to its regret, or all alike without any (:clause:`ALONE-2`)."""
    weights = regret + (regret.max(axis=-1, keepdims=True) <= 0)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def update_regret(regret: Floats, payoffs: Floats) -> Floats:
    """Add what each action would have gained over the policy (:clause:`ALONE-2`)."""
    surplus = payoffs - payoffs.min(axis=-1, keepdims=True)
    expected: Floats = np.vecdot(regret_policy(regret), surplus)
    return np.asarray(np.maximum(regret + surplus - expected[..., None], 0))


class Alone:
    """The rules for playing without a deal. ``who`` holds the numbers of some members."""

    def __init__(self, seats: Seats, patience: int) -> None:
        counts, small = seats.action_counts, is_small(seats.action_counts)
        self._seats, self._cells = seats, cell_count(counts, seats.actions)
        self._is_own = np.arange(len(counts)) == seats.seat[:, None]
        self._strides = np.tile(strides_of(counts), (seats.size, 1)) if small else 1 * self._is_own
        self._joints = tour_of(counts)
        # What an own action pays depends on the peers, so it goes out of date sooner.
        self._window = 16 if small else 4
        self._leads = small and patience > 0
        self._rate = min(self._cells / max(patience, 1), 0.2)

    def record(self, known: Experience, who: Ints, seen: Observation) -> None:
        """Take a payoff into its cell (:clause:`ALONE-1`)."""
        at = who, np.vecdot(seen.joint, self._strides[who])
        known.visits[at] += 1
        weight = np.minimum(known.visits[at], self._window)
        known.payoffs[at] += (seen.payoff - known.payoffs[at]) / weight

    def add_regrets(self, known: Experience, who: Ints, seen: Observation) -> None:
        """Update the regrets. An unvisited cell counts as the best (:clause:`ALONE-2`)."""
        joint, strides, is_own = seen.joint, self._strides[who], self._is_own[who]
        changes = np.arange(self._seats.actions) - joint[is_own][:, None]
        at = who[:, None], np.vecdot(joint, strides)[:, None] + strides[is_own][:, None] * changes
        payoffs, visited = known.payoffs[at], known.visits[at] > 0
        if not visited.all():
            best = np.maximum(_promises(known, who).max(axis=-1), seen.payoff)
            payoffs = np.where(visited, payoffs, best[:, None])
        known.regret[who] = update_regret(known.regret[who], payoffs)

    def review(
        self, known: Experience, who: Ints, payoff: Floats, age: Ints, may_lead: Bools
    ) -> None:
        """Note what each aim paid, and after a spell choose the best (:clause:`ALONE-3`)."""
        if not self._leads:
            return
        cells, aim = _promises(known, who), known.aim[who]
        promises = np.column_stack([cells.repeat(2, axis=-1), cells.max(axis=-1)])
        known.shortfall[who, -1] *= 1 - RECOVERY * self._rate
        missed = promises[np.arange(len(who)), aim] - payoff
        known.shortfall[who, aim] += self._rate * (missed - known.shortfall[who, aim])
        if not (chooses := may_lead & (age % SPELL == 0)).any():
            return
        for row in np.flatnonzero(chooses & np.isin(age, REVIEW_AGES)):
            table = np.where(cells[row] > -np.inf, cells[row], promises[row, -1])
            seat = self._seats.seat[who[row]]
            known.security[who[row]] = table_security(table, self._seats.action_counts, seat)
        prospects = promises[chooses] - known.shortfall[who[chooses]]
        prospects[:, -1] = np.maximum(prospects[:, -1], known.security[who[chooses]])
        known.aim[who[chooses]] = 2 * self._cells - prospects[:, ::-1].argmax(axis=-1)

    def stop_leading(self, known: Experience, who: Ints) -> None:
        """Take the aim that only replies (:clause:`ALONE-3`)."""
        known.aim[who] = 2 * self._cells

    def act(self, known: Experience, who: Ints, joint: Ints, draw: Floats) -> Ints:
        """The own part of the aim, or a reply by regret matching (:clause:`ALONE-3`)."""
        reply = weighted_index(draw, regret_policy(known.regret[who]))
        if not self._leads:
            return reply
        (cell, firm), is_own = np.divmod(known.aim[who], 2), self._is_own[who]
        wanted = self._joints[cell % self._cells]
        followed = ((joint == wanted) | is_own).all(axis=-1)
        return np.where((cell < self._cells) & (followed | (firm > 0)), wanted[is_own], reply)


def _promises(known: Experience, who: Ints) -> Floats:
    return np.where(known.visits[who] > 0, known.payoffs[who], -np.inf)
