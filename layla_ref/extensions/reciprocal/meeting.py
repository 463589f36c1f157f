"""A meeting: the agents try some joint actions, and tell each other how they rate them.

Each step ends when a joint action is repeated. So all see it end together, and a slip only
delays it.
"""

from math import ceil

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.batch.state import flatten, take
from layla_ref.batch.team import Observation, Seats
from layla_ref.choice import pick
from layla_ref.extensions.reciprocal import turns
from layla_ref.extensions.reciprocal.agenda import agenda_of
from layla_ref.extensions.reciprocal.bargaining import rate
from layla_ref.extensions.reciprocal.minutes import Minutes, security_of

PASSES = 4
"""The most passes of exploration that an agent spends on choosing its rest action."""

LONGEST_DELAY = 48
"""A meeting has stalled if a step takes so many rounds more than it can need."""


def exploration_length(action_counts: tuple[int, ...], factor: float) -> int:
    """The rounds of one pass of random play in search of a rest action (:clause:`MEET-1`)."""
    return ceil(factor * max(40, min(6 * max(action_counts), 4000)))


class Meeting:
    """The rules of a meeting. ``who`` holds the numbers of some members of a team."""

    def __init__(self, seats: Seats, exploration: float) -> None:
        self._seats, self._agenda = seats, agenda_of(seats.action_counts)
        self._exploration = exploration_length(seats.action_counts, exploration)
        self._players = np.arange(len(seats.action_counts))

    def start(self, minutes: Minutes, who: Ints, joint: Ints, absent: Bools) -> None:
        """Start new minutes. An absent player has to repeat its action (:clause:`MEET-1`)."""
        for leaf in flatten(minutes).values():
            leaf[who] = 0
        minutes.absent[who], minutes.outcomes[who, 0] = absent, joint * absent
        minutes.candidates[who] = True

    def act(self, minutes: Minutes, who: Ints, draw: Floats) -> Ints:
        """What its step asks of each member (:clause:`MEET-1`)."""
        agenda, step, seat = self._agenda, minutes.step[who], self._seats.seat[who, None]
        item, place = np.divmod(np.maximum(step - agenda.outcomes, 0), agenda.digits)
        digit = minutes.own_ratings[who, item] // agenda.base**place % agenda.base
        action = np.where(step < agenda.outcomes, self._plan(minutes, who, seat)[:, 0], digit)
        if (explores := self._explores(minutes, who)).any():
            explorers = who[explores]
            count = np.where(
                minutes.candidates[explorers], minutes.explored.count[explorers], np.inf
            )
            action[explores] = pick(draw[explores], count == count.min(axis=-1, keepdims=True))
        if (goes := self._goes(step, seat)[:, 0]).any():
            takers = who[goes]
            action[goes] = turns.turn_action(minutes.untried[takers], minutes.turn_payoffs[takers])
        return np.minimum(action, self._seats.actions - 1)

    def lapses(self, minutes: Minutes, who: Ints, joint: Ints) -> Bools:
        """The players who did not do what the step asked of them (:clause:`MEET-2`)."""
        step, absent = minutes.step[who], minutes.absent[who]
        bound = absent | ((step > 0) & (step < self._agenda.outcomes))[:, None]
        goes = self._goes(step, self._players) & ~absent
        return np.asarray(bound & ((joint == self._plan(minutes, who, self._players)) == goes))

    def observe(
        self, minutes: Minutes, who: Ints, seen: Observation, clean: Bools, repeats: Ints
    ) -> None:
        """Note a round, which is ``clean`` if it had no lapse (:clause:`MEET-2`).

        ``repeats`` says how often in a row its joint action has been played.
        """
        step, seat = minutes.step[who], self._seats.seat[who]
        own, explores = seen.joint[np.arange(len(who)), seat], self._explores(minutes, who)
        minutes.rounds[who] += 1
        if explores.any():
            turns.add_payoff(
                minutes.explored, (who[explores], own[explores]), seen.payoff[explores]
            )
            self._end_pass(minutes, who[explores & (minutes.rounds[who] % self._exploration == 0)])
        if (tried := clean & (self._turn(step) == seat)).any():
            minutes.untried[who[tried], own[tried]] = False
            minutes.turn_payoffs[who[tried], own[tried]] = seen.payoff[tried]
        # A player who is still trying actions may repeat one by chance, but not twice.
        needed = np.where((step == 0) | (self._turn(step) >= 0), 3, 2)
        if (ends := clean & (np.minimum(repeats, minutes.rounds[who]) >= needed)).any():
            self._end_step(minutes, who[ends], take(seen, ends))
        minutes.last_payoff[who] = seen.payoff

    def has_stalled(self, minutes: Minutes, who: Ints) -> Bools:
        """Whether the step has taken too long (:clause:`MEET-3`)."""
        step, most = minutes.step[who], max(self._seats.action_counts)
        needed = np.where(step == 0, PASSES * self._exploration, most * (self._turn(step) >= 0))
        return np.asarray(minutes.rounds[who] > needed + LONGEST_DELAY)

    def has_free_rider(self, minutes: Minutes, who: Ints) -> Bools:
        """Whether an absent player plays anything but the member's rest (:clause:`MEET-3`)."""
        rests, has_choice = minutes.outcomes[who, 0], np.array(self._seats.action_counts) > 1
        own = rests[np.arange(len(who)), self._seats.seat[who], None]
        rides = (minutes.absent[who] & has_choice & (rests != own)).any(axis=-1)
        return np.asarray(rides & ~self._explores(minutes, who))

    def _explores(self, minutes: Minutes, who: Ints) -> Bools:
        if not (opening := minutes.step[who] == 0).any():
            return np.asarray(opening)
        passes = np.where(minutes.candidates[who].sum(axis=-1) > 1, PASSES, 1)
        early = opening & (minutes.rounds[who] < passes * self._exploration)
        return np.asarray(early & ((self._agenda.turns > 0) | minutes.absent[who].any(axis=-1)))

    def _turn(self, step: Ints) -> Ints:
        """Which of the turns a step is, or a negative number."""
        return np.where(step < self._agenda.outcomes, step - 1 - len(self._agenda.tour), -1)

    def _goes(self, step: Ints, players: Ints) -> Bools:
        """Whether it is these players' turn. The last turn is everyone's."""
        turn = self._turn(step)[:, None]
        return np.asarray((turn == players) | (turn == len(self._players)))

    def _plan(self, minutes: Minutes, who: Ints, players: Ints) -> Ints:
        """These players' parts of the tour's joint action, and outside the tour their rests."""
        tour, stop, who = self._agenda.tour, minutes.step[who, None] - 1, who[:, None]
        touring = (stop >= 0) & (stop < len(tour)) & ~minutes.absent[who, players]
        return np.where(touring, tour[stop % len(tour), players], minutes.outcomes[who, 0, players])

    def _end_pass(self, minutes: Minutes, who: Ints) -> None:
        if not len(who):
            return
        explored, first = take(minutes.explored, who), minutes.rounds[who] == self._exploration
        minutes.candidates[who] = turns.possible_rests(explored, minutes.candidates[who])
        rest = turns.rest_action(explored, minutes.candidates[who])
        minutes.outcomes[who, 0, self._seats.seat[who]], minutes.turn_payoffs[who] = rest, -np.inf
        minutes.untried[who[first]] = turns.worth_trying(explored, rest)[first]
        minutes.untried[who, rest] = False

    def _end_step(self, minutes: Minutes, who: Ints, seen: Observation) -> None:
        agenda, step, before = self._agenda, minutes.step[who], minutes.last_payoff[who]
        minutes.step[who], minutes.rounds[who] = step + 1, 0
        minutes.noise[who] += (seen.payoff - before) ** 2 / (2 * agenda.steps)
        tried = step < agenda.outcomes
        minutes.outcomes[who[tried], step[tried]] = seen.joint[tried]
        minutes.payoffs[who[tried], step[tried]] = (seen.payoff + before)[tried] / 2
        item, place = np.divmod(step[~tried] - agenda.outcomes, agenda.digits)
        digits = np.minimum(seen.joint[~tried], agenda.base - 1)
        minutes.ratings[who[~tried], item] += digits * agenda.base ** place[:, None]
        for member in who[step + 1 == agenda.outcomes]:
            seat, payoffs = self._seats.seat[member], minutes.payoffs[member]
            own = minutes.outcomes[member, :, seat].astype(np.int64)
            payoffs[-1] = security_of(payoffs[:-1], own, self._seats.action_counts, seat)
            minutes.own_ratings[member] = rate(payoffs, agenda.top)
