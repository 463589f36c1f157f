"""How much of a joint action a rival's tables tell apart."""

from math import prod
from typing import Literal, TypeAlias

import numpy as np

from layla_ref.arrays import Ints
from layla_ref.batch.team import Seats
from layla_ref.errors import require

Memory: TypeAlias = Literal["auto", "joint", "own", "none"]
"""A learner's state: the last joint action, its own part of that, or nothing."""

SMALL_GAME = 64
"""The most joint actions for which ``"auto"`` means ``"joint"``."""

MAX_VALUES = 65_536
"""The most pairs of a state and an action that one agent may keep."""


def resolve_memory(memory: Memory, action_counts: tuple[int, ...], seat: int) -> Memory:
    """What ``"auto"`` stands for in this game (:clause:`RIVAL-4`)."""
    if memory != "auto":
        return memory
    if prod(action_counts) <= SMALL_GAME:
        return "joint"
    return "own" if action_counts[seat] ** 2 <= MAX_VALUES else "none"


def state_count(memory: Memory, action_counts: tuple[int, ...], seat: int) -> int:
    """The number of states, unless a table over them is too large (:clause:`RIVAL-4`)."""
    actions, memory = action_counts[seat], resolve_memory(memory, action_counts, seat)
    states = {"joint": prod(action_counts), "own": actions, "none": 1}[memory]
    require(
        states * actions <= MAX_VALUES,
        f'with memory = "{memory}", seat {seat} is past the limit of {MAX_VALUES:,} states times '
        'actions; memory = "none" has one state',
    )
    return states


class StateNumbering:
    """Numbers the states and the opponents' profiles for the members of a team."""

    def __init__(self, seats: Seats, memory: Memory) -> None:
        counts, seat = np.array(seats.action_counts), int(seats.seat[0])
        memory = resolve_memory(memory, seats.action_counts, seat)
        own = np.arange(len(counts)) == seats.seat[:, None]
        self.states = state_count(memory, seats.action_counts, seat)
        self.profiles = self.states // seats.actions if memory == "joint" else 1
        self._knows_own = memory != "none"
        self._place_values: Ints | None = None
        if memory == "joint":
            bases = np.where(own, 1, counts)
            self._place_values = ~own * (self.profiles // bases.cumprod(axis=-1))

    def profile(self, joint: Ints) -> Ints:
        """The number of what the opponents did, or 0 if that is not kept (:clause:`RIVAL-4`)."""
        if self._place_values is None:
            return np.zeros(len(joint), np.int64)
        return np.asarray(np.vecdot(joint, self._place_values))

    def state(self, joint: Ints, own: Ints) -> Ints:
        """The state that a round leaves each member in (:clause:`RIVAL-4`)."""
        return own * (self.profiles * self._knows_own) + self.profile(joint)
