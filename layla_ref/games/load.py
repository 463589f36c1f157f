"""The resource-load balancing game."""

from collections.abc import Sequence

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.errors import require
from layla_ref.games.normal_form import MAX_PAYOFF, check_payoffs

MAX_PLAYERS = 10_000
MAX_RESOURCES = 16


class LoadGame:
    """Players choose which resources to access; crowding lowers what each is worth.

    ``value``, ``cost`` and the two coefficients of the access time ``latency + slope * load`` are
    one number, or one for each resource. The default cost is ``value / (4 * players**2)``
    (:clause:`LOAD-3`).
    """

    def __init__(
        self,
        players: int,
        resources: int,
        value: float | Sequence[float] = 100.0,
        cost: float | Sequence[float] | None = None,
        slope: float | Sequence[float] = 1.0,
        latency: float | Sequence[float] = 0.0,
    ) -> None:
        require(1 <= players <= MAX_PLAYERS, f"players must be from 1 to {MAX_PLAYERS}")
        require(1 <= resources <= MAX_RESOURCES, f"resources must be from 1 to {MAX_RESOURCES}")
        self.players = players
        self.resources = resources
        self.action_counts: tuple[int, ...] = (2**resources,) * players
        self.value = _per_resource("value", value, resources)
        self.cost = (
            self.value / (4 * players**2)
            if cost is None
            else _per_resource("cost", cost, resources)
        )
        self.slope = _per_resource("slope", slope, resources)
        self.latency = _per_resource("latency", latency, resources)
        require((self.value > 0).all(), "value must be above 0")
        require((self.slope > 0).all(), "slope must be above 0")
        require((self.latency >= 0).all(), "latency must not be negative")
        require(
            (self.value <= MAX_PAYOFF * (self.latency + self.slope)).all(),
            f"value / (latency + slope) must be at most {MAX_PAYOFF:g}",
        )

    def earnings(self, load: Ints) -> Floats:
        """What each of ``load`` accessors gets from each resource (:clause:`LOAD-2`)."""
        return self.value / (load * (self.latency + self.slope * load)) - self.cost

    def payoffs(self, joint: Ints) -> Floats:
        """Each player's earnings from the resources that it accesses (:clause:`LOAD-2`)."""
        access = accessed(joint, self.resources)
        # An unused resource pays nobody, so any load other than 0 will do for it.
        load = np.maximum(access.sum(axis=-2, keepdims=True), 1)
        return np.asarray((access * self.earnings(load)).sum(axis=-1))


def accessed(action: Ints, resources: int) -> Ints:
    """1 for each resource that an action accesses, ``(..., resources)`` (:clause:`LOAD-1`)."""
    return (action[..., None] >> np.arange(resources)) & 1


def greed_is_dominant(game: LoadGame) -> bool:
    """Whether accessing everything is the single, strict equilibrium (:clause:`LOAD-4`)."""
    return bool((game.earnings(np.array(game.players)) > 0).all())


def _per_resource(name: str, given: float | Sequence[float], resources: int) -> Floats:
    numbers = np.asarray(given, dtype=np.float64)
    require(
        numbers.shape in {(), (resources,)},
        f"{name} must be one number, or {resources}: one for each resource",
    )
    check_payoffs(numbers)
    return np.full(resources, numbers)
