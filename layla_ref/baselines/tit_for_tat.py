"""Tit-for-tat: a scripted opponent that is told which action counts as cooperation."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.batch.state import StateOwner
from layla_ref.batch.team import AgentKind, Observation, Seats
from layla_ref.errors import require


@dataclass(frozen=True, kw_only=True)
class TitForTat(AgentKind):
    """Cooperates at first, and after each round in which all peers did (:clause:`TFT-1`)."""

    cooperate: int = 0
    """Its cooperative action."""
    defect: int | None = None
    """Its answer to a defection; by default its last action other than ``cooperate``."""
    expect: int | None = None
    """The action that counts as cooperation by a peer; by default ``cooperate``."""

    def __post_init__(self) -> None:
        for name, action in vars(self).items():
            require(
                (action is None and name != "cooperate") or (type(action) is int and action >= 0),
                f"{name} must be an action, counted from 0, not {action!r}",
            )
        require(self.cooperate != self.defect, "cooperate and defect must be different actions")

    def team(self, seats: Seats) -> "TitForTatTeam":
        """New agents for these seats."""
        return TitForTatTeam(self, seats)

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """Nothing is stored."""
        require(action_counts[seat] > 1, f"tit-for-tat needs two actions, and seat {seat} has one")
        highest = max(self.cooperate, self.defect or 0)
        require(highest < action_counts[seat], f"seat {seat} has no action {highest}")
        for peer, actions in enumerate(action_counts):
            require(
                peer == seat or self.expected < actions,
                f"tit-for-tat expects action {self.expected}, which seat {peer} does not have",
            )
        return 0

    @property
    def expected(self) -> int:
        """The action that counts as cooperation by a peer."""
        return self.cooperate if self.expect is None else self.expect


class TitForTatTeam(StateOwner[tuple[()]]):
    """A batch of tit-for-tat players."""

    draws_per_round = 0

    def __init__(self, kind: TitForTat, seats: Seats) -> None:
        self.state = ()
        self._kind = kind
        self._peers = np.arange(len(seats.action_counts)) != seats.seat[:, None]
        last = seats.actions - 1
        self._defect = last - (kind.cooperate == last) if kind.defect is None else kind.defect

    def step(self, observation: Observation | None, draws: Floats) -> Ints:
        """Answer the last round (:clause:`TFT-1`)."""
        if observation is None:
            return np.full(len(draws), self._kind.cooperate)
        betrayed = np.vecdot(observation.joint != self._kind.expected, self._peers)
        return np.where(betrayed, self._defect, self._kind.cooperate)

    def freeze(self, members: Bools) -> None:
        """Do nothing, since a script does not learn."""
