"""The reciprocal agent: explore, seek a deal, keep it while the peers do, and else be on guard."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.batch.state import StateOwner, flatten, select
from layla_ref.batch.team import Observation, Seats
from layla_ref.choice import pick
from layla_ref.draws import Purpose
from layla_ref.extensions.reciprocal import agenda, deals, guard, habits, memory, stance, trust
from layla_ref.extensions.reciprocal.knowledge import knowledge_of
from layla_ref.extensions.reciprocal.prospects import (
    TURNS,
    WORTHLESS,
    Prospects,
    no_prospects,
    prospects_of,
)
from layla_ref.extensions.reciprocal.settings import ReciprocalSettings
from layla_ref.utility.exploration import explore


@dataclass(slots=True)
class Mind:
    """The whole memory of a batch of agents. Each step changes it in place."""

    rounds: Ints
    """A scalar: the rounds seen."""
    intended: Ints
    """The last action that each member chose."""
    slips: Ints
    """How often it saw itself play another."""
    previous: Ints
    """The last joint action."""
    streak: Ints
    """For how many rounds each player has played its part of it."""
    is_due: Bools
    """Whose turn it was when the member chose."""
    low: Floats
    """The least payoff of the exploration, which is 0 when scaled."""
    high: Floats
    diary: memory.Diary
    table: memory.Table
    guard: guard.Guard
    prospects: Prospects
    habits: habits.Habits
    agenda: agenda.Agenda
    stance: stance.Stance


def blank_mind(seats: Seats, span: int, patience: int) -> Mind:
    """The state before the first round (:clause:`REC-2`)."""
    counts, members, players = seats.action_counts, seats.size, len(seats.action_counts)
    cells, prospects = memory.cell_count(counts), no_prospects((members,), counts, seats.seat[0])

    def zeros(*shape: int) -> Ints:
        return np.zeros((members, *shape), np.int64)

    return Mind(
        rounds=np.array(0),
        intended=zeros(),
        slips=zeros(),
        previous=zeros(players),
        streak=zeros(players),
        is_due=zeros(players) > 0,
        low=np.zeros(members),
        high=np.zeros(members),
        diary=memory.empty_diary(members, span, counts),
        table=memory.Table(zeros(cells), np.zeros((members, cells))),
        guard=guard.Guard(zeros(seats.actions), *np.zeros((2, members, seats.actions))),
        prospects=prospects,
        habits=habits.Habits(
            zeros(players, max(counts)), np.arange(players) == seats.seat[:, None]
        ),
        agenda=agenda.opened(prospects, span, patience),
        stance=stance.no_stance((members,), players),
    )


class ReciprocalTeam(StateOwner[Mind]):
    """A batch of reciprocal agents. ``length`` is the number of rounds that each explores."""

    draws_per_round = 1

    def __init__(self, seats: Seats, settings: ReciprocalSettings) -> None:
        self._seats, self._settings = seats, settings
        self._member = np.arange(seats.size)
        self._is_small = memory.cell_count(seats.action_counts) > 0
        self._span = memory.exploration_span(seats.action_counts, settings.exploration)
        self.length = memory.exploration_length(self._span, seats.draws(Purpose.SETUP, 1)[:, 0])
        self.state = blank_mind(seats, self._span, settings.patience)

    def step(self, observation: Observation | None, draws: Floats) -> Ints:
        """Learn from the round, take a stance, and act on it (:clause:`REC-2`)."""
        mind = self.state
        if observation is not None:
            self._remember(observation)
            if (mind.rounds >= self.length).any():  # until then, these steps affect no action
                self._judge(observation)
                self._watch(observation.joint)
                self._study(mind.rounds == self.length)
                self._propose(observation.joint)
            mind.previous = observation.joint.copy()
        mind.intended = self._chosen(draws[:, 0])
        return mind.intended.copy()

    def _remember(self, seen: Observation) -> None:
        mind, seats = self.state, self._seats
        own = seen.joint[self._member, seats.seat]
        memory.write_down(mind.diary, int(mind.rounds), seen)
        mind.rounds = np.asarray(mind.rounds + 1)
        mind.slips = mind.slips + (own != mind.intended)
        mind.streak = deals.streaks(mind.streak, mind.previous, seen.joint)
        mind.guard = guard.with_payoff(mind.guard, own, seen.payoff, mind.rounds <= self.length)
        replies = guard.rough_replies(mind.guard, seen.payoff)
        if self._is_small:
            memory.tally(mind.table, self._cell(seen.joint), seen.payoff)
            replies = memory.replies(mind.table, seats, seen.joint, otherwise=replies)
        mind.guard = guard.with_regrets(mind.guard, replies)

    def _judge(self, seen: Observation) -> None:
        mind, settings = self.state, self._settings
        kept = deals.kept(mind.stance.keeping.deal, mind.is_due, seen.joint)
        kept[self._member, self._seats.seat] = True
        payoff = trust.scaled(seen.payoff, mind.low, mind.high)
        tolerated = trust.tolerance(mind.slips, int(mind.rounds))
        record = trust.accounted(mind.stance.trust, kept, payoff, tolerated, settings.goodwill)
        explored = mind.rounds > self.length
        mind.stance = stance.after_round(mind.stance, record, explored, settings.retaliation)
        mind.stance, mind.agenda = stance.reviewed(mind.stance, mind.agenda, mind.prospects.bar)

    def _watch(self, joint: Ints) -> None:
        mind, prospects = self.state, self.state.prospects
        seeking = mind.agenda.time_left > 0
        if not seeking.any():
            return
        looks = habits.count_actions(mind.habits, joint, seeking)
        undecided = (agenda.on_offer(mind.agenda) == TURNS) & ~mind.stance.agreed.exist
        imitates = looks & undecided & (mind.agenda.grace == 0) & self._settings.imitation
        prospects.rests[imitates, TURNS] = habits.customary(
            prospects.rests[imitates, TURNS],
            mind.habits.counts[imitates],
            prospects.helpful[imitates],
            prospects.interchangeable[imitates],
        )
        window = mind.habits.counts[looks]
        mind.habits.settled[looks] |= habits.shows_preference(window, self._seats.action_counts)
        mind.habits.counts[looks] = 0
        mind.agenda = agenda.aged(mind.agenda, mind.habits.settled)

    def _study(self, done: Bools) -> None:
        mind, settings, counts = self.state, self._settings, self._seats.action_counts
        if len(counts) == 1 or not done.any():
            return
        for member in np.flatnonzero(done):
            pages = member, slice(self.length[member])
            diary = memory.Diary(mind.diary.joint[pages], mind.diary.payoff[pages])
            table = memory.Table(mind.table.visits[member], mind.table.mean[member])
            mind.low[member], mind.high[member] = diary.payoff.min(), diary.payoff.max()
            if mind.high[member] > mind.low[member]:
                known = knowledge_of(
                    diary, table, counts, self._seats.seat[member], settings.pooling
                )
                found = flatten(prospects_of(known, settings))
                for path, leaf in flatten(mind.prospects).items():
                    leaf[member] = found[path]
        opened = agenda.opened(mind.prospects, self._span, settings.patience)
        mind.agenda = select(done, opened, mind.agenda)

    def _propose(self, joint: Ints) -> None:
        mind, rests = self.state, self.state.prospects.rests
        advance = min(trust.ADVANCE, self._settings.goodwill)
        appeal = np.full(self._seats.size, WORTHLESS)
        if self._is_small:
            appeal = mind.prospects.appeal[self._member, self._cell(joint)]
        mind.stance = stance.sought(mind.stance, mind.agenda, rests, joint.copy(), appeal, advance)
        if self._settings.renewal:
            mind.stance = stance.renewed(
                mind.stance, mind.agenda, rests, mind.previous, joint, advance
            )
        mind.is_due = deals.due(mind.stance.keeping.deal, joint, mind.streak)

    def _chosen(self, draw: Floats) -> Ints:
        """The highest layer that has something to say decides (:clause:`REC-3`)."""
        mind, seats, keeping = self.state, self._seats, self.state.stance.keeping
        action, explored = explore(draw, seats.actions), mind.rounds >= self.length
        if (explored & ~keeping.exist).any():
            bids = agenda.bids(mind.agenda, mind.prospects.reach)
            alone = np.where(bids.any(axis=-1), pick(draw, bids), guard.guarded(mind.guard, draw))
            own_rests = mind.prospects.rests[self._member, :, seats.seat]
            alone = stance.protest(alone, seats.actions, mind.agenda, own_rests)
            action = np.where(explored, alone, action)
        part = deals.part(keeping.deal, mind.is_due, seats.seat, mind.prospects.liking, draw)
        return np.where(keeping.exist, part, action)

    def _cell(self, joint: Ints) -> Ints:
        return joint @ memory.strides_of(self._seats.action_counts)


@dataclass(frozen=True, kw_only=True)
class Reciprocal(ReciprocalSettings):
    """The reciprocal kind of agent. Its fields are those of its base (:clause:`REC-1`)."""

    def team(self, seats: Seats) -> ReciprocalTeam:
        """New agents for these seats."""
        return ReciprocalTeam(seats, self)

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """About how much memory one agent needs (:clause:`REC-4`)."""
        players, most = len(action_counts), max(action_counts)
        pages = memory.diary_pages(memory.exploration_span(action_counts, self.exploration))
        diary = pages * (players * np.min_scalar_type(most).itemsize + 8)
        small_arrays = 3 * memory.cell_count(action_counts) + 4 * action_counts[seat] + 8 * players
        return diary + 9 * players * most + 8 * small_arrays
