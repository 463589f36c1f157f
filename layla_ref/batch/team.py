"""What the Simulation Engine asks of agents.

A *kind* is a frozen record of settings. It seats a *team*: a batch of independent agents of that
kind with equally many actions, taken from any seats of any number of runs. Members share code
and array storage and nothing else.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol, Self, runtime_checkable

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.batch.state import Stateful
from layla_ref.draws import Purpose


@dataclass(frozen=True, slots=True)
class Seats:
    """All that the members of a team know before play starts."""

    action_counts: tuple[int, ...]
    """The number of actions of every player in the game."""
    seat: Ints
    """Each member's seat, ``(members,)``."""
    draws: Callable[[Purpose, int], Floats]
    """The first so many draws of each member's stream for a purpose, ``(members, count)``."""
    seeds: Sequence[int] = ()
    """The seed of each member's run. Only a kind with trained agents to hand out looks at it."""

    @property
    def size(self) -> int:
        """The number of members."""
        return len(self.seat)

    @property
    def actions(self) -> int:
        """The number of actions of each member."""
        return self.action_counts[int(self.seat[0])]


@dataclass(frozen=True, slots=True)
class Observation:
    """All that the members of a team learn from a round."""

    joint: Ints
    """What every player did, ``(members, players)``. A member's own action is the one here."""
    payoff: Floats
    """Each member's own payoff, ``(members,)``."""


@dataclass(frozen=True, slots=True)
class Links:
    """Pairs of a team member and a peer that it models. The peers have equally many actions."""

    owner: Ints
    """The member of each pair, ``(links,)``."""
    peer: Ints
    """The seat of its peer, ``(links,)``."""
    peer_actions: int


class Team(Stateful, Protocol):
    """A batch of agents in play."""

    @property
    def draws_per_round(self) -> int:
        """How many uniform draws each member gets each round, used or not."""

    def step(self, observation: Observation | None, draws: Floats) -> Ints:
        """Learn from the last round (``None`` before the first) and give the next actions."""


class AgentKind(Protocol):
    """The hashable settings of a kind of agent."""

    def team(self, seats: Seats) -> Team:
        """New agents for these seats."""

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """About how much memory one agent needs, worked out without allocating it.

        Raises :class:`~layla_ref.errors.InputError` if the kind cannot play this seat.
        """


@runtime_checkable
class ExploringKind(Protocol):
    """A kind whose agents start with a phase of exploration."""

    def exploration_rounds(self, action_counts: tuple[int, ...], seat: int) -> int:
        """The number of rounds after which the agent in this seat has stopped exploring."""


@runtime_checkable
class ExploringTeam(Protocol):
    """A team whose members end their exploration at times that depend on the run."""

    def exploring(self) -> Bools:
        """Which members are still exploring, ``(members,)``."""


@runtime_checkable
class FreezableTeam(Protocol):
    """A team whose members can stop learning."""

    def freeze(self, members: Bools) -> None:
        """From now on these members act on what they have learned, and learn no more.

        They still react to recent rounds. Being frozen is no part of a snapshot.
        """


@runtime_checkable
class LinkedTeam(Protocol):
    """A team with saved arrays whose first axis is not one row for each member."""

    def row_owners(self, path: str) -> Ints:
        """The member that each row of the snapshot's array ``path`` belongs to."""


@runtime_checkable
class MixableKind(Protocol):
    """A kind that can share one team with others that differ only in some numbers."""

    def mixing_key(self) -> Hashable:
        """Equal for all the kinds that can share a team."""

    def mixed_team(self, seats: Seats, kinds: Sequence[Self]) -> Team:
        """New agents for these seats, given the kind of each member."""


@runtime_checkable
class TrainedKind(Protocol):
    """A kind whose agents have played before they take their seats."""

    @property
    def untrained(self) -> AgentKind:
        """The kind that they were at first."""

    def past(self, seats: Seats) -> tuple[int, Observation]:
        """How many rounds the agents for these seats have played, and what they saw in the last."""
