"""Satisficing: keep an action that meets the aspiration, and let the aspiration follow payoffs."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.baselines.learner import Learner
from layla_ref.baselines.settings import LearnerSettings
from layla_ref.batch.team import AgentKind, Observation, Seats
from layla_ref.choice import TIE, uniform_index


@dataclass(frozen=True, kw_only=True)
class Satisficing(LearnerSettings, AgentKind):
    """The learner of Stimpson and Goodrich. It plays games of any size (:clause:`SAT-1`)."""

    learning_rate: float = 0.01
    """The share of the way to each payoff that the aspiration moves."""

    def team(self, seats: Seats) -> "SatisficingTeam":
        """New agents for these seats."""
        return SatisficingTeam(self, seats)

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """The aspiration and the scale of the payoffs."""
        return 32


@dataclass(frozen=True, slots=True)
class Aspiration:
    """The payoff that would satisfy each member, less its origin."""

    level: Floats


class SatisficingTeam(Learner[Aspiration]):
    """A batch of satisficers."""

    def __init__(self, kind: Satisficing, seats: Seats) -> None:
        super().__init__(seats, kind, Aspiration(np.zeros(seats.size)))
        self._rate = kind.learning_rate

    def respond(self, seen: Observation, own: Ints, draw: Floats) -> Ints:
        """Stay if satisfied, and else play at random (:clause:`SAT-1`)."""
        level = self.knowledge.level
        excess = seen.payoff - self.scale.origin - level
        level += self._rate * self.learning * excess
        satisfied = excess >= -TIE * self.scale.span
        return np.where(satisfied, own, uniform_index(draw, self.seats.actions))
