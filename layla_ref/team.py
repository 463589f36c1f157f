"""What the Simulation Engine asks of agents.

A *kind* is a frozen record of settings. It seats a *team*: a batch of independent agents of that
kind with equally many actions, taken from any seats of any number of runs. Members share code
and array storage and nothing else.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from layla_ref.arrays import Floats, Ints
from layla_ref.draws import Purpose
from layla_ref.state import Stateful


@dataclass(frozen=True, slots=True)
class Seats:
    """All that the members of a team know before play starts."""

    action_counts: tuple[int, ...]
    """The number of actions of every player in the game."""
    seat: Ints
    """Each member's seat, ``(members,)``."""
    draws: Callable[[Purpose, int], Floats]
    """The first so many draws of each member's stream for a purpose, ``(members, count)``."""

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
