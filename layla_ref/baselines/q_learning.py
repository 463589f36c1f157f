"""Q-learning, with the other players taken as part of the environment."""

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
from layla_ref.baselines.settings import ValueSettings
from layla_ref.batch.team import AgentKind, Observation, Seats
from layla_ref.choice import weighted_index


@dataclass(frozen=True, kw_only=True)
class QLearning(ValueSettings, AgentKind):
    """An independent, epsilon-greedy Q-learner (:clause:`QL-2`)."""

    discount: float = 0.8
    exploration: float = 0.01

    def team(self, seats: Seats) -> "QLearningTeam":
        """New agents for these seats."""
        return QLearningTeam(self, seats)

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """One value for each state and action."""
        states = state_count(self.memory, action_counts, seat)
        return 8 * states * action_counts[seat] + 32


@dataclass(frozen=True, slots=True)
class QTable:
    """Action values as payoff per round, less the origin. They start at 0."""

    values: Floats
    """``(members, states, actions)``"""
    state: Ints
    """The state in which each member last chose."""


def empty_table(seats: Seats, states: int) -> QTable:
    """Every action is worth the origin (:clause:`QL-1`)."""
    return QTable(np.zeros((seats.size, states, seats.actions)), np.zeros(seats.size, np.int64))


def back_up(
    table: QTable, own: Ints, surplus: Floats, future: Floats, learning: Bools, kind: ValueSettings
) -> None:
    """Move the value of the last choice toward what it brought, in place (:clause:`QL-1`)."""
    rate, discount = np.where(learning, kind.learning_rate, 0), kind.discount
    chosen = np.arange(len(own)), table.state, own
    old = table.values[chosen]
    table.values[chosen] = old + rate * ((1 - discount) * surplus + discount * future - old)


class QLearningTeam(Learner[QTable]):
    """A batch of Q-learners."""

    def __init__(self, kind: QLearning, seats: Seats) -> None:
        self._kind = kind
        self._numbering = StateNumbering(seats, kind.memory)
        super().__init__(seats, kind, empty_table(seats, self._numbering.states))

    def respond(self, seen: Observation, own: Ints, draw: Floats) -> Ints:
        """Back up the best value of the new state, and choose in it (:clause:`QL-2`)."""
        kind, table, scale, age = self._kind, self.knowledge, self.scale, self.age
        state = self._numbering.state(seen.joint, own)
        if age > 0:
            future = table.values[self.member, state].max(axis=-1)
            surplus = seen.payoff - scale.origin
            back_up(table, own, surplus, future, self.learning, kind)
        table.state[:] = state
        rate = kind.exploration * self.learning * decay_factor(age, kind.decay)
        policy = uniform_over(top_actions(table.values[self.member, state], scale.span))
        return weighted_index(draw, mix_with_uniform(policy, rate))
