"""An agent that behaves well for a while, and then exploits the trust that it has won."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.batch.state import Snapshot, Stateful, StateOwner, restore_parts, snapshot_parts
from layla_ref.batch.team import (
    AgentKind,
    ExploringKind,
    ExploringTeam,
    FreezableTeam,
    LinkedTeam,
    Observation,
    Seats,
)
from layla_ref.errors import InputError, require
from layla_ref.fixed import Constant


@dataclass(frozen=True)
class Deceiver(AgentKind):
    """Plays rounds 1 to ``after`` as ``inner``, and then ``action`` (:clause:`DECEIVE-1`)."""

    inner: AgentKind
    after: int
    action: int

    def __post_init__(self) -> None:
        require(self.after >= 0, f"after must be 0 or more rounds, not {self.after}")

    def team(self, seats: Seats) -> "DeceiverTeam":
        """New agents for these seats."""
        return DeceiverTeam(self, seats)

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """What its two parts need. It can play the seats that both can."""
        parts = self.inner, Constant(self.action)
        return sum(part.state_bytes(action_counts, seat) for part in parts)

    def exploration_rounds(self, action_counts: tuple[int, ...], seat: int) -> int:
        """The inner kind's exploration, or as much of it as is played."""
        if not isinstance(self.inner, ExploringKind):
            return 0
        return min(self.after, self.inner.exploration_rounds(action_counts, seat))


class DeceiverTeam:
    """A batch of deceivers. ``inner`` is the team that they pose as."""

    def __init__(self, kind: Deceiver, seats: Seats) -> None:
        self.inner = kind.inner.team(seats)
        self.draws_per_round = self.inner.draws_per_round
        self._kind, self._seats = kind, seats
        self._played: StateOwner[tuple[Ints]] = StateOwner()
        self._played.state = (np.array(0),)

    def step(self, observation: Observation | None, draws: Floats) -> Ints:
        """Ask the inner team until the time is up (:clause:`DECEIVE-1`)."""
        (played,) = self._played.state
        self._played.state = (np.asarray(played + 1),)
        if played < self._kind.after:
            return self.inner.step(observation, draws)
        return np.full(len(draws), self._kind.action)

    def exploring(self) -> Bools:
        """Which members are still exploring as the inner kind."""
        (played,) = self._played.state
        if isinstance(self.inner, ExploringTeam):
            return np.asarray(self.inner.exploring() & (played < self._kind.after))
        counts, seats = self._seats.action_counts, self._seats.seat.tolist()
        return np.array([played < self._kind.exploration_rounds(counts, seat) for seat in seats])

    def freeze(self, members: Bools) -> None:
        """Freeze the inner agents. They still turn to ``action`` on time."""
        if not isinstance(self.inner, FreezableTeam):
            raise InputError("a deceiver cannot be frozen unless its inner kind can")
        self.inner.freeze(members)

    def row_owners(self, path: str) -> Ints:
        """The member that each row of a saved array of the inner team belongs to."""
        if isinstance(self.inner, LinkedTeam):
            return self.inner.row_owners(path.removeprefix("inner."))
        return np.arange(self._seats.size)

    def snapshot(self) -> Snapshot:
        """The inner team's memory, and the rounds played."""
        return snapshot_parts(self._parts())

    def restore(self, snapshot: Snapshot) -> None:
        """Take over a snapshot."""
        restore_parts(self._parts(), snapshot)

    def _parts(self) -> dict[str, Stateful]:
        return {"inner": self.inner, "played": self._played}
