"""Fictitious play, by an agent that has to estimate its own payoffs."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.baselines.learner import (
    Learner,
    decay_factor,
    mix_with_uniform,
    top_actions,
    uniform_over,
)
from layla_ref.baselines.memory import StateNumbering, state_count
from layla_ref.baselines.settings import TableSettings
from layla_ref.batch.team import AgentKind, Observation, Seats
from layla_ref.choice import weighted_index


@dataclass(frozen=True, kw_only=True)
class FictitiousPlay(TableSettings, AgentKind):
    """Plays a best reply to all that the others have done so far (:clause:`FP-2`)."""

    memory: Literal["auto", "joint", "none"] = "auto"
    """Whether payoffs are estimated for each joint action, or only for each own action."""

    def team(self, seats: Seats) -> "FictitiousPlayTeam":
        """New agents for these seats."""
        return FictitiousPlayTeam(self, seats)

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """A mean and a count for each cell."""
        states = state_count(self.memory, action_counts, seat)
        return 16 * max(states, action_counts[seat]) + 32


@dataclass(frozen=True, slots=True)
class PayoffEstimates:
    """For each own action and profile of the others, ``(members, actions, profiles)``."""

    count: Ints
    mean: Floats


def expected_surplus(estimates: PayoffEstimates, origin: Floats) -> Floats:
    """What each action would earn against past play, less the origin (:clause:`FP-2`)."""
    surplus = (estimates.mean - origin[..., None, None]) * (estimates.count > 0)
    profiles = estimates.count.sum(axis=-2)
    rounds = np.maximum(profiles.sum(axis=-1, keepdims=True), 1)
    return np.asarray(np.matvec(surplus, profiles / rounds))


class FictitiousPlayTeam(Learner[PayoffEstimates]):
    """A batch of fictitious players."""

    def __init__(self, kind: FictitiousPlay, seats: Seats) -> None:
        self._kind = kind
        self._numbering = StateNumbering(seats, kind.memory)
        cells = seats.size, seats.actions, self._numbering.profiles
        estimates = PayoffEstimates(np.zeros(cells, np.int64), np.zeros(cells))
        super().__init__(seats, kind, estimates)

    def record(self, seen: Observation, own: Ints) -> None:
        """Count the round, and take its payoff into the mean of its cell (:clause:`FP-1`)."""
        estimates, cell = self.knowledge, (self.member, own, self._numbering.profile(seen.joint))
        estimates.count[cell] += self.learning
        error = self.learning * (seen.payoff - estimates.mean[cell])
        estimates.mean[cell] += error / np.maximum(estimates.count[cell], 1)

    def respond(self, seen: Observation, own: Ints, draw: Floats) -> Ints:
        """Play a best reply, or explore (:clause:`FP-2`)."""
        replies = top_actions(expected_surplus(self.knowledge, self.scale.origin), self.scale.span)
        rate = self._kind.exploration * self.learning * decay_factor(self.age, self._kind.decay)
        return weighted_index(draw, mix_with_uniform(uniform_over(replies), rate))
