"""WoLF-PHC: climb toward the best action, slowly when winning and fast when losing."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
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


@dataclass(frozen=True, kw_only=True)
class WolfPhc(ValueSettings, AgentKind):
    """The policy hill-climber of Bowling and Veloso (:clause:`WOLF-2`)."""

    win_rate: float = 0.01
    """The step of the policy while it is winning. It decays as the exploration does."""
    lose_ratio: float = 4.0
    """How many times longer the step is while it is losing."""

    def team(self, seats: Seats) -> "WolfPhcTeam":
        """New agents for these seats."""
        return WolfPhcTeam(self, seats)

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """A value and two probabilities for each state and action."""
        states = state_count(self.memory, action_counts, seat)
        return 8 * states * (3 * action_counts[seat] + 1) + 32


@dataclass(frozen=True, slots=True)
class PolicyTables:
    """The values, and for each state the policy, its mean so far and the number of visits."""

    table: QTable
    policy: Floats
    average: Floats
    visits: Ints


def hill_climb(policy: Floats, top: Bools, step: Floats) -> Floats:
    """The policy after the other actions have given way to the top ones (:clause:`WOLF-1`)."""
    share = step[..., None] / max(policy.shape[-1] - 1, 1)
    given = np.minimum(policy, share) * ~top
    return np.asarray(policy - given + uniform_over(top) * given.sum(axis=-1, keepdims=True))


class WolfPhcTeam(Learner[PolicyTables]):
    """A batch of WoLF-PHC agents."""

    def __init__(self, kind: WolfPhc, seats: Seats) -> None:
        self._kind = kind
        self._numbering = StateNumbering(seats, kind.memory)
        table = empty_table(seats, self._numbering.states)
        uniform = np.full_like(table.values, 1 / seats.actions)
        tables = PolicyTables(
            table, uniform, uniform.copy(), np.zeros(uniform.shape[:-1], np.int64)
        )
        super().__init__(seats, kind, tables)

    def respond(self, seen: Observation, own: Ints, draw: Floats) -> Ints:
        """Learn as a Q-learner does, climb, and play the policy (:clause:`WOLF-2`)."""
        kind, table = self._kind, self.knowledge.table
        state = self._numbering.state(seen.joint, own)
        decay = self.learning * decay_factor(self.age, kind.decay)
        if self.age > 0:
            future = table.values[self.member, state].max(axis=-1)
            surplus = seen.payoff - self.scale.origin
            back_up(table, own, surplus, future, self.learning, kind)
            self._climb(kind.win_rate * decay)
        table.state[:] = state
        policy = self.knowledge.policy[self.member, state]
        return weighted_index(draw, mix_with_uniform(policy, kind.exploration * decay))

    def _climb(self, winning_step: Floats) -> None:
        known, span = self.knowledge, self.scale.span
        left = self.member, known.table.state
        values, policy, average = known.table.values[left], known.policy[left], known.average[left]
        known.visits[left] += self.learning
        visits = np.maximum(known.visits[left], 1)
        average += self.learning[:, None] * (policy - average) / visits[:, None]
        winning = np.vecdot(policy - average, values) > TIE * span
        step = winning_step * np.where(winning, 1, self._kind.lose_ratio)
        known.policy[left] = hill_climb(policy, top_actions(values, span), step)
        known.average[left] = average
