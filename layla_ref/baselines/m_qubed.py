"""M-Qubed: optimistic Sarsa that falls back on its maximin strategy as losses mount."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints, ratio
from layla_ref.baselines.learner import (
    Learner,
    decay_factor,
    mix_with_uniform,
    top_actions,
    uniform_over,
)
from layla_ref.baselines.memory import StateNumbering, state_count
from layla_ref.baselines.q_learning import QTable, back_up, empty_table
from layla_ref.baselines.settings import ValueSettings
from layla_ref.batch.team import AgentKind, Observation, Seats
from layla_ref.choice import TIE, weighted_index
from layla_ref.games.security import maximin, security_level

ROUNDS_PER_VALUE = 500
"""The rounds of learning that the loss budget allows for each state and action."""

NEAR_BEST = 0.01
"""A state within this share of the payoff range of the best state is as good."""

REVIEW_PERIOD = 100
"""The rounds between two reviews of the maximin strategy."""


@dataclass(frozen=True, kw_only=True)
class MQubed(ValueSettings, AgentKind):
    """The learner of Crandall and Goodrich, with a learned security level (:clause:`MQ-4`)."""

    tolerance: float = 0.075
    """The loss per round of learning that it accepts, as a share of the payoff range."""
    exploration: float = 0.04
    """The probability of a random action outside its best states. It decays state by state."""

    def team(self, seats: Seats) -> "MQubedTeam":
        """New agents for these seats."""
        return MQubedTeam(self, seats)

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """A value and a count for each state and action, and the table of payoffs."""
        states = state_count(self.memory, action_counts, seat)
        return 8 * (2 * states + 2) * (action_counts[seat] + 2)


@dataclass(frozen=True, slots=True)
class Security:
    """Each member's maximin strategy, and the payoffs that it was computed from."""

    worst: Floats
    """The least payoff of each own action against each profile; 0 where ``met`` is false."""
    met: Bools
    stale: Bools
    """Whether ``worst`` has changed since the last renumbering."""
    strategy: Floats
    level: Floats
    """The security level, less the origin."""


@dataclass(frozen=True, slots=True)
class Experience:
    """All that an M-Qubed agent has learned."""

    table: QTable
    plays: Ints
    """How often it has played each action in each state."""
    peak: Floats
    """The highest value in each state."""
    recent_until: Ints
    """For each state, the age at which its last visit stops being recent."""
    earned: Floats
    """The sum of its payoffs since the warm-up, each less the origin."""
    safety: Security


def caution(loss: Floats, budget: Floats) -> Floats:
    """The probability of playing safe, given the loss so far (:clause:`MQ-2`)."""
    return ratio(np.minimum(np.maximum(loss, 0), budget), budget, budget > 0, 0) ** 10


def is_content(peak: Floats, recent: Bools, span: Floats) -> Bools:
    """Whether one of the best states was visited recently (:clause:`MQ-3`)."""
    good = peak >= (peak.max(axis=-1) - NEAR_BEST * span)[..., None]
    return np.asarray((good & recent).any(axis=-1))


class MQubedTeam(Learner[Experience]):
    """A batch of M-Qubed agents."""

    def __init__(self, kind: MQubed, seats: Seats) -> None:
        self._kind = kind
        self._numbering = numbering = StateNumbering(seats, kind.memory)
        size, cells = seats.size, (seats.size, seats.actions, numbering.profiles)
        safety = Security(
            worst=np.zeros(cells),
            met=np.zeros(cells, np.bool_),
            stale=np.zeros(size, np.bool_),
            strategy=np.zeros((size, seats.actions)),
            level=np.zeros(size),
        )
        experience = Experience(
            table=empty_table(seats, numbering.states),
            plays=np.zeros((size, numbering.states, seats.actions), np.int64),
            peak=np.zeros((size, numbering.states)),
            recent_until=np.zeros((size, numbering.states), np.int64),
            earned=np.zeros(size),
            safety=safety,
        )
        super().__init__(seats, kind, experience)

    def record(self, seen: Observation, own: Ints) -> None:
        """Keep the least payoff of each cell (:clause:`MQ-1`)."""
        safety = self.knowledge.safety
        cell = self.member, own, self._numbering.profile(seen.joint)
        old = safety.worst[cell]
        lowered = self.learning & (~safety.met[cell] | (seen.payoff < old))
        safety.worst[cell] = np.where(lowered, seen.payoff, old)
        safety.met[cell] |= lowered
        safety.stale[lowered] = True

    def respond(self, seen: Observation, own: Ints, draw: Floats) -> Ints:
        """Settle on a policy, back up its expected value, and play it (:clause:`MQ-4`)."""
        kind, known, age = self._kind, self.knowledge, self.age
        state, surplus = self._numbering.state(seen.joint, own), seen.payoff - self.scale.origin
        table, left = known.table, (self.member, known.table.state)
        if age % REVIEW_PERIOD == 0:
            self._review()
        known.recent_until[self.member, state] = age + self._numbering.states
        if age > 0:
            known.earned[:] += surplus
            known.plays[*left, own] += self.learning
            future = np.vecdot(self._policy(state), table.values[self.member, state])
            back_up(table, own, surplus, future, self.learning, kind)
            known.peak[left] = table.values[left].max(axis=-1)
        table.state[:] = state
        return weighted_index(draw, self._policy(state))

    def _review(self) -> None:
        """Solve the game as it is known by now (:clause:`MQ-1`)."""
        safety, scale = self.knowledge.safety, self.scale
        for member in np.flatnonzero(safety.stale & self.learning):
            payoffs = np.where(safety.met[member], safety.worst[member], scale.lowest[member])
            surplus = payoffs - scale.origin[member]
            safety.strategy[member] = maximin(surplus)
            safety.level[member] = security_level(safety.strategy[member], surplus)
        safety.stale[self.learning] = False

    def _policy(self, state: Ints) -> Floats:
        """The mixed strategy in this state (:clause:`MQ-3`)."""
        kind, known, span, age = self._kind, self.knowledge, self.scale.span, self.age
        safety, here = known.safety, (self.member, state)
        promising = known.peak[here] >= safety.level - TIE * span
        best_reply = uniform_over(top_actions(known.table.values[here], span))
        intended = np.where(promising[:, None], best_reply, safety.strategy)
        explores = self.learning & ~is_content(known.peak, known.recent_until > age, span)
        most_plays = known.plays[here].max(axis=-1)
        rate = kind.exploration * explores * decay_factor(most_plays, kind.decay)
        budget = ROUNDS_PER_VALUE * known.plays[0].size * kind.tolerance * span
        safe = caution(age * safety.level - known.earned, budget)[:, None]
        return safe * safety.strategy + (1 - safe) * mix_with_uniform(intended, rate)
