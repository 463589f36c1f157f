"""Agents that learn nothing."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.batch.state import StateOwner
from layla_ref.batch.team import AgentKind, Observation, Seats, Team
from layla_ref.choice import uniform_index
from layla_ref.errors import require


class _Memoryless(StateOwner[tuple[()]]):
    def __init__(self, draws_per_round: int, policy: Callable[[Floats], Ints]) -> None:
        self.draws_per_round = draws_per_round
        self.state = ()
        self._policy = policy

    def step(self, observation: Observation | None, draws: Floats) -> Ints:
        return self._policy(draws)


@dataclass(frozen=True)
class Constant(AgentKind):
    """Always plays one action. The greedy agent is one of these (:clause:`FIXED-1`)."""

    action: int

    def team(self, seats: Seats) -> Team:
        """New agents for these seats."""
        return _Memoryless(0, lambda draws: np.full(len(draws), self.action))

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """Nothing is stored."""
        require(0 <= self.action < action_counts[seat], f"seat {seat} has no action {self.action}")
        return 0


@dataclass(frozen=True)
class UniformRandom(AgentKind):
    """Plays each of its actions as often as the next (:clause:`FIXED-2`)."""

    def team(self, seats: Seats) -> Team:
        """New agents for these seats."""
        return _Memoryless(1, lambda draws: uniform_index(draws[:, 0], seats.actions))

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """Nothing is stored."""
        return 0
