"""The reciprocal agent: call, meet, keep the deal while the peers do, and else play alone."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.batch.state import StateOwner, take
from layla_ref.batch.team import AgentKind, Observation, Seats
from layla_ref.extensions.reciprocal import call, deal, sanctions
from layla_ref.extensions.reciprocal.agenda import agenda_of
from layla_ref.extensions.reciprocal.alone import Alone, cell_count
from layla_ref.extensions.reciprocal.meeting import PASSES, Meeting, exploration_length
from layla_ref.extensions.reciprocal.settings import ReciprocalSettings
from layla_ref.extensions.reciprocal.state import (
    ALONE,
    CALLING,
    DEALING,
    MEETING,
    State,
    initial_state,
)

LASTING = 500
"""A deal that holds for so many rounds makes up for all earlier failures."""


class ReciprocalTeam(StateOwner[State]):
    """A batch of reciprocal agents. ``who`` always holds the numbers of some members."""

    draws_per_round = 1

    def __init__(self, seats: Seats, settings: ReciprocalSettings) -> None:
        self.state = initial_state(seats.size, seats.action_counts, seats.actions)
        self._seats, self._settings = seats, settings
        self._agenda = agenda_of(seats.action_counts)
        self._meeting = Meeting(seats, settings.exploration)
        self._alone = Alone(seats, settings.patience)
        self._is_peer = np.arange(len(seats.action_counts)) != seats.seat[:, None]
        self._learning = np.ones(seats.size, np.bool_)

    def step(self, observation: Observation | None, draws: Floats) -> Ints:
        """Learn from the round by the rules of each member's stage, and act (:clause:`REC-2`)."""
        state = self.state
        if observation is not None:
            self._remember(observation)
            rules = self._after_call, self._after_meeting, self._after_deal, self._after_alone
            for stage, who in self._by_stage():
                rules[stage](who, take(observation, who))
        for stage, who in self._by_stage():
            state.intended[who] = self._act(stage, who, draws[who, 0])
        return state.intended.copy()

    def exploring(self) -> Bools:
        """Which members are in a call or a meeting."""
        return np.asarray(self.state.stage <= MEETING)

    def freeze(self, members: Bools) -> None:
        """These members keep any deal while it holds, but never meet again (:clause:`REC-3`)."""
        self._learning = self._learning & ~members
        self._enter(ALONE, np.flatnonzero(members & self.exploring()))

    def _by_stage(self) -> list[tuple[int, Ints]]:
        stages = self.state.stage
        occupied = np.bincount(stages).nonzero()[0].tolist()
        return [(stage, np.flatnonzero(stages == stage)) for stage in occupied]

    def _enter(self, stage: int, who: Ints, hopeful: bool = True) -> None:
        state = self.state
        if len(who):
            state.stage[who], state.age[who], state.hopeful[who] = stage, 0, hopeful
            state.grievances[who] = 0

    def _remember(self, seen: Observation) -> None:
        state = self.state
        own = seen.joint[np.arange(self._seats.size), self._seats.seat]
        state.slip_rate += ((own != state.intended) - state.slip_rate) / 200
        state.streak = 1 + state.streak * (seen.joint == state.joint)
        state.marks = call.update_marks(state.marks, seen.joint)
        state.joint = seen.joint.copy()
        state.age += 1

    def _listen(self, who: Ints) -> Bools:
        """Follow the players' calls, and say who is invited by one."""
        state = self.state
        lengths = (state.call_length[who] + 1) * call.is_calling(state.marks[who])
        state.call_length[who] = lengths
        return np.asarray((call.is_invitation(lengths) & self._is_peer[who]).any(axis=-1))

    def _after_call(self, who: Ints, seen: Observation) -> None:
        state = self.state
        self._alone.record(state.experience, who, seen)
        invited = who[self._listen(who)]
        state.deadline[invited] = call.extend_call(state.deadline[invited], state.age[invited])
        starts = call.meeting_starts(state.call_length[who], state.streak[who])
        self._enter(ALONE, who[~starts & (state.age[who] >= state.deadline[who])], hopeful=False)
        if len(who := who[starts]):
            self._meeting.start(state.minutes, who, seen.joint[starts], state.call_length[who] == 0)
            self._alone.stop_leading(state.experience, who)
            state.call_length[who] = 0
            self._enter(MEETING, who)

    def _after_meeting(self, who: Ints, seen: Observation) -> None:
        state, meeting, minutes = self.state, self._meeting, self.state.minutes
        self._alone.record(state.experience, who, seen)
        lapses = meeting.lapses(minutes, who, seen.joint)
        clean = np.asarray(~lapses.any(axis=-1))
        meeting.observe(minutes, who, seen, clean, state.streak[who].min(axis=-1))
        wronged = self._is_wronged(who, lapses.astype(np.float64))
        self._enter(ALONE, who[wronged | meeting.has_stalled(minutes, who)])
        if len(opening := who[minutes.step[who] <= 1]):
            self._enter(ALONE, opening[meeting.has_free_rider(minutes, opening)], hopeful=False)
        if len(who := who[minutes.step[who] == self._agenda.steps]):
            accepts = deal.strike(state.deal, minutes, who, self._agenda.top)
            self._enter(DEALING, who[accepts])
            self._enter(ALONE, who[~accepts])

    def _after_deal(self, who: Ints, seen: Observation) -> None:
        state, minutes = self.state, self.state.minutes
        lapses = seen.joint != minutes.outcomes[who, state.deal.outcome[who]]
        lapsed, harm = lapses.any(axis=-1), np.zeros(len(who))
        if lapsed.any():
            harm = deal.harm_done(state.deal, minutes, who, seen.payoff)
            deal.charge(state.deal, minutes, who[lapsed], lapses[lapsed], self._agenda.top)
        wronged = self._is_wronged(who, lapses * harm[:, None]) & self._settings.retaliation
        learns = ~lapsed & self._learning[who]
        changed = deal.game_has_changed(state.deal, minutes, who[learns], seen.payoff[learns])
        deal.advance(state.deal, minutes, who, state.age[who])
        state.failures[who] *= state.age[who] < LASTING
        self._enter(ALONE, who[wronged])
        self._enter(ALONE, who[learns][changed])

    def _after_alone(self, who: Ints, seen: Observation) -> None:
        state, learns = self.state, self._learning[who]
        self._alone.record(state.experience, who[learns], take(seen, learns))
        self._alone.add_regrets(state.experience, who, seen)
        invited, who = self._listen(who)[learns], who[learns]
        # To lead the rest, when a player stayed away from the meeting, would reward that player.
        may_lead = np.asarray(~state.minutes.absent[who].any(axis=-1))
        self._alone.review(state.experience, who, seen.payoff[learns], state.age[who], may_lead)
        who = who[call.may_call(state.age[who], state.failures[who], invited, state.hopeful[who])]
        state.failures[who] += 1
        state.deadline[who] = call.CALL_ROUNDS
        self._enter(CALLING, who)

    def _is_wronged(self, who: Ints, harms: Floats) -> Bools:
        state = self.state
        harms = harms * self._is_peer[who]
        grievances = sanctions.update_grievances(state.grievances[who], harms, state.slip_rate[who])
        state.grievances[who] = grievances
        return np.asarray(grievances.max(axis=-1) > self._settings.goodwill)

    def _act(self, stage: int, who: Ints, draw: Floats) -> Ints:
        state, seat = self.state, self._seats.seat[who]
        if stage == CALLING:
            return call.call_action(state.age[who] + seat, self._seats.actions, draw)
        if stage == MEETING:
            return self._meeting.act(state.minutes, who, draw)
        if stage == DEALING:
            return state.minutes.outcomes[who, state.deal.outcome[who], seat].astype(np.int64)
        return self._alone.act(state.experience, who, state.joint[who], draw)


@dataclass(frozen=True, kw_only=True)
class Reciprocal(ReciprocalSettings, AgentKind):
    """The reciprocal kind of agent. Its fields are those of its base (:clause:`REC-1`)."""

    def team(self, seats: Seats) -> ReciprocalTeam:
        """New agents for these seats."""
        return ReciprocalTeam(seats, self)

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """About how much memory one agent needs (:clause:`REC-4`)."""
        players, actions = len(action_counts), action_counts[seat]
        outcomes, cells = agenda_of(action_counts).outcomes, cell_count(action_counts, actions)
        return outcomes * (6 * players + 24) + 66 * players + 32 * cells + 42 * actions + 250

    def exploration_rounds(self, action_counts: tuple[int, ...], seat: int) -> int:
        """The most rounds that a call and a meeting take without noise (:clause:`REC-4`)."""
        agenda = agenda_of(action_counts)
        exploration = PASSES * exploration_length(action_counts, self.exploration)
        tries = agenda.turns * (max(action_counts) + 1)
        return call.CALL_ROUNDS + exploration + tries + 2 * agenda.steps
