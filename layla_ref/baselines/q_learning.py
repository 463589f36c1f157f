"""Q-learning, with the other players taken as part of the environment."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.baselines.learner import Learner, evenly, exploring, fading, greedy
from layla_ref.baselines.limits import check_limits
from layla_ref.baselines.memory import Memory, View, state_count
from layla_ref.batch.team import Observation, Seats
from layla_ref.choice import weighted_index


@dataclass(frozen=True, kw_only=True)
class QLearning:
    """An independent, epsilon-greedy Q-learner (:clause:`QL-2`)."""

    memory: Memory = "auto"
    """The state. ``"auto"`` is the joint action in small games, and else the own action."""
    learning_rate: float = 0.2
    discount: float = 0.8
    exploration: float = 0.01
    """The first probability of a random action."""
    decay: int = 1000
    """The rounds after which that probability has halved."""
    optimism: float = 1.0
    """The first value of every action: 0 is the warm-up's least payoff, and 1 its greatest."""
    warmup: int = 100
    """The rounds of random play in which the agent gauges its payoffs."""

    def __post_init__(self) -> None:
        check_limits(self)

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
    table: QTable, own: Ints, surplus: Floats, future: Floats, rate: float, discount: float
) -> None:
    """Move the value of the last choice toward what it brought, in place (:clause:`QL-1`)."""
    chosen = np.arange(len(own)), table.state, own
    old = table.values[chosen]
    table.values[chosen] = old + rate * ((1 - discount) * surplus + discount * future - old)


class QLearningTeam(Learner[QTable]):
    """A batch of Q-learners."""

    def __init__(self, kind: QLearning, seats: Seats) -> None:
        self._kind = kind
        self._view = View(seats, kind.memory)
        super().__init__(seats, kind.warmup, kind.optimism, empty_table(seats, self._view.states))

    def respond(self, seen: Observation, own: Ints, draw: Floats) -> Ints:
        """Back up the best value of the new state, and choose in it (:clause:`QL-2`)."""
        kind, table, gauge, age = self._kind, self.knowledge, self.gauge, self.age
        state = self._view.state(seen.joint, own)
        if age > 0:
            future = table.values[self.member, state].max(axis=-1)
            surplus = seen.payoff - gauge.origin
            back_up(table, own, surplus, future, kind.learning_rate, kind.discount)
        table.state[:] = state
        policy = evenly(greedy(table.values[self.member, state], gauge.span))
        return weighted_index(draw, exploring(policy, kind.exploration * fading(age, kind.decay)))
