"""The reciprocal kind of agent."""

from dataclasses import dataclass

from layla_ref.fixed import UniformRandom
from layla_ref.team import Seats, Team


@dataclass(frozen=True, kw_only=True)
class Reciprocal:
    """The reciprocal kind of agent. So far it only explores."""

    def team(self, seats: Seats) -> Team:
        """New agents for these seats."""
        return UniformRandom().team(seats)

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """Nothing is stored."""
        return 0
