"""Agents that learn nothing."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.batch.state import StateOwner
from layla_ref.batch.team import Observation, Seats, Team
from layla_ref.choice import uniform_index
from layla_ref.errors import require


class _Memoryless(StateOwner[tuple[()]]):
    draws_per_round = 1

    def __init__(self, policy: Callable[[Floats], Ints]) -> None:
        self.state = ()
        self._policy = policy

    def step(self, observation: Observation | None, draws: Floats) -> Ints:
        return self._policy(draws[:, 0])


@dataclass(frozen=True)
class Constant:
    """Always plays one action. The greedy agent is one of these (:clause:`FIXED-1`)."""

    action: int

    def team(self, seats: Seats) -> Team:
        """New agents for these seats."""
        return _Memoryless(lambda draw: np.full(draw.shape, self.action))

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """Nothing is stored."""
        require(0 <= self.action < action_counts[seat], f"seat {seat} has no action {self.action}")
        return 0


@dataclass(frozen=True)
class UniformRandom:
    """Plays each of its actions as often as the next (:clause:`FIXED-2`)."""

    def team(self, seats: Seats) -> Team:
        """New agents for these seats."""
        return _Memoryless(lambda draw: uniform_index(draw, seats.actions))

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """Nothing is stored."""
        return 0
