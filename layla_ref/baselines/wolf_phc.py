"""WoLF-PHC: climb toward the best action, slowly when winning and fast when losing."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.baselines.learner import Learner, evenly, exploring, fading, greedy
from layla_ref.baselines.limits import check_limits
from layla_ref.baselines.memory import Memory, View, state_count
from layla_ref.baselines.q_learning import QTable, back_up, empty_table
from layla_ref.batch.team import Observation, Seats
from layla_ref.choice import TIE, weighted_index


@dataclass(frozen=True, kw_only=True)
class WolfPhc:
    """The policy hill-climber of Bowling and Veloso (:clause:`WOLF-2`)."""

    memory: Memory = "auto"
    """The state. ``"auto"`` is the joint action in small games, and else the own action."""
    learning_rate: float = 0.2
    discount: float = 0.95
    win_rate: float = 0.01
    """The first step of the policy while it is winning."""
    lose_ratio: float = 4.0
    """How many times longer the step is while it is losing."""
    exploration: float = 0.1
    """The first probability of a random action."""
    decay: int = 1000
    """The rounds after which that probability and the steps have halved."""
    optimism: float = 1.0
    """The first value of every action: 0 is the warm-up's least payoff, and 1 its greatest."""
    warmup: int = 100
    """The rounds of random play in which the agent gauges its payoffs."""

    def __post_init__(self) -> None:
        check_limits(self)

    def team(self, seats: Seats) -> "WolfPhcTeam":
        """New agents for these seats."""
        return WolfPhcTeam(self, seats)

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """A value and two probabilities for each state and action."""
        states = state_count(self.memory, action_counts, seat)
        return 8 * states * (3 * action_counts[seat] + 1) + 32


@dataclass(frozen=True, slots=True)
class Climber:
    """The values, and for each state the policy, its mean so far and the number of visits."""

    table: QTable
    policy: Floats
    average: Floats
    visits: Ints


def climbed(policy: Floats, top: Bools, step: Floats) -> Floats:
    """The policy after the other actions have given way to the top ones (:clause:`WOLF-1`)."""
    share = step[..., None] / max(policy.shape[-1] - 1, 1)
    given = np.minimum(policy, share) * ~top
    return np.asarray(policy - given + evenly(top) * given.sum(axis=-1, keepdims=True))


class WolfPhcTeam(Learner[Climber]):
    """A batch of WoLF-PHC agents."""

    def __init__(self, kind: WolfPhc, seats: Seats) -> None:
        self._kind = kind
        self._view = View(seats, kind.memory)
        table = empty_table(seats, self._view.states)
        uniform = np.full_like(table.values, 1 / seats.actions)
        climber = Climber(table, uniform, uniform.copy(), np.zeros(uniform.shape[:-1], np.int64))
        super().__init__(seats, kind.warmup, kind.optimism, climber)

    def respond(self, seen: Observation, own: Ints, draw: Floats) -> Ints:
        """Learn as a Q-learner does, climb, and play the policy (:clause:`WOLF-2`)."""
        kind, table = self._kind, self.knowledge.table
        state, fade = self._view.state(seen.joint, own), fading(self.age, kind.decay)
        if self.age > 0:
            ahead = table.values[self.member, state].max(axis=-1)
            surplus = seen.payoff - self.gauge.origin
            back_up(table, own, surplus, ahead, kind.learning_rate, kind.discount)
            self._climb(kind.win_rate * fade)
        table.state[:] = state
        policy = self.knowledge.policy[self.member, state]
        return weighted_index(draw, exploring(policy, kind.exploration * fade))

    def _climb(self, winning_step: Floats) -> None:
        known, span = self.knowledge, self.gauge.span
        left = self.member, known.table.state
        values, policy, average = known.table.values[left], known.policy[left], known.average[left]
        known.visits[left] += 1
        average += (policy - average) / known.visits[left][:, None]
        winning = np.vecdot(policy - average, values) > TIE * span
        step = winning_step * np.where(winning, 1, self._kind.lose_ratio)
        known.policy[left] = climbed(policy, greedy(values, span), step)
        known.average[left] = average
