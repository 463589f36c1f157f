"""What the upper layers ask of a utility model."""

from collections.abc import Callable
from typing import Protocol, TypeAlias

from layla_ref.arrays import Bools, Floats, Grid, Ints, Own, Peer, Vector
from layla_ref.batch.state import Stateful
from layla_ref.batch.team import Links, Observation, Seats


class UtilityModel(Stateful, Protocol):
    """Estimates of their own payoff functions, for a team (:clause:`UM-1`)."""

    def learn(self, observation: Observation, active: Bools) -> Floats:
        """Give the payoffs predicted for a round, and then let the active members take it in."""

    def replies(self, joint: Ints) -> Vector[Own]:
        """The payoff of each own action against the rest of ``joint``, ``(members, actions)``."""

    def table(self, joint: Ints, links: Links) -> Grid[Own, Peer]:
        """For each link, the owner's payoff for each pair of actions in the rest of ``joint``."""


UtilityFactory: TypeAlias = Callable[[Seats], UtilityModel]
