"""The resource-load balancing game."""

from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.errors import require
from layla_ref.games import load_lines, load_solutions
from layla_ref.games.labels import Displayable
from layla_ref.games.lines import ReferenceLines, greedy_line
from layla_ref.games.normal_form import MAX_PAYOFF, MAX_PLAYERS, check_payoffs
from layla_ref.games.protocols import Equilibria, Solutions
from layla_ref.games.rounding import ROUNDING

MAX_RESOURCES = 16


class LoadGame(Displayable):
    """Players choose which resources to access; crowding lowers what each is worth.

    Action ``x`` accesses resource ``k`` if bit ``k`` of ``x`` is set. Each of the last four
    arguments is one number, or one for each resource (:clause:`LOAD-3`).

    Args:
        players: From 1 to 10,000.
        resources: From 1 to 16.
        value: What a resource is worth.
        cost: What an access costs; by default ``value / (4 * players**2)``.
        slope: The access time is ``latency + slope * load``, with ``load`` players on the resource.
        latency: See ``slope``.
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
        self.title = f"Load game with {resources} resource{'s' * (resources > 1)}"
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
        return self._income(load) - self.cost

    def _income(self, load: Ints) -> Floats:
        return self.value / (load * (self.latency + self.slope * load))

    def _with_ties(self) -> Self:
        """The game in which a cost that only rounding parts from an income equals it."""
        income, game = self._income(np.arange(1, self.players + 1)[:, None]), copy(self)
        tied = np.abs(income - self.cost) <= ROUNDING * income
        game.cost = np.where(tied.any(axis=0), income.max(axis=0, where=tied, initial=0), self.cost)
        return game

    def payoffs(self, joint: Ints) -> Floats:
        """Each player's earnings from the resources that it accesses (:clause:`LOAD-2`)."""
        access = accessed(joint, self.resources)
        # An unused resource pays nobody, so any load other than 0 will do for it.
        load = np.maximum(access.sum(axis=-2, keepdims=True), 1)
        return np.asarray((access * self.earnings(load)).sum(axis=-1))

    def loads(self, joint: Ints) -> Ints:
        """The number of players on each resource, ``(..., resources)`` (:clause:`LOAD-2`)."""
        return np.asarray(accessed(joint, self.resources).sum(axis=-2))

    def access_table(self) -> Ints:
        """1 where an action accesses a resource, ``[action, resource]`` (:clause:`LOAD-1`)."""
        return accessed(np.arange(2**self.resources), self.resources)

    @property
    def action_labels(self) -> tuple[Sequence[str], ...]:
        """The resources that each action accesses, such as ``r0+r2`` (:clause:`LOAD-1`)."""
        names = ["none"]
        for resource in range(self.resources):
            names += [f"r{resource}", *(f"{name}+r{resource}" for name in names[1:])]
        return (tuple(names),) * self.players

    def reply_payoffs(self, joint: Ints, seat: Ints) -> Floats:
        """The payoff of each own action, from the others' loads (:clause:`GAME-3`)."""
        by_resource = self.earnings(self._loads_without(joint, seat) + 1)
        return np.asarray(np.matvec(self.access_table(), by_resource))

    def pair_payoffs(self, joint: Ints, seat: Ints, peer: Ints) -> Floats:
        """The payoff of each pair of actions, from the others' loads (:clause:`GAME-3`)."""
        access = self.access_table()
        by_peer_action = self.earnings(self._loads_without(joint, seat, peer)[:, None] + access + 1)
        return access @ by_peer_action.mT

    def _loads_without(self, joint: Ints, *seats: Ints) -> Ints:
        own = joint[np.arange(len(joint))[:, None], np.stack(seats, axis=-1)]
        return self.loads(joint) - self.loads(own)

    def greedy_actions(self) -> tuple[int | None, ...]:
        """Every player accesses every resource (:clause:`LINES-1`)."""
        return (2**self.resources - 1,) * self.players

    def reference_lines(self) -> ReferenceLines:
        """All five lines (:clause:`LINES-5`)."""
        earnings = self.earnings(np.arange(1, self.players + 1)[:, None])
        return ReferenceLines(
            greedy_line(self),
            load_lines.random_line(earnings),
            load_lines.fair_line(earnings),
            load_lines.optimum_line(earnings),
            load_lines.equilibrium_line(
                earnings, load_solutions.pure_equilibria(self._with_ties()).loads
            ),
        )

    def equilibria(self, limit: int) -> Equilibria:
        """Those of :clause:`LOADSOL-2` and :clause:`LOADSOL-3`, with ``limit`` listed at most."""
        game = self._with_ties()
        return Equilibria(
            load_solutions.as_solutions(load_solutions.pure_equilibria(game), limit),
            load_solutions.as_solutions(load_solutions.strict_equilibria(game), limit),
            (load_solutions.dominant_action(game),) * self.players,
            (load_solutions.strictly_dominant_action(game),) * self.players,
        )

    def best_totals(self) -> Solutions:
        """Where the sum of payoffs is highest (:clause:`LOADSOL-4`)."""
        return load_solutions.as_solutions(load_solutions.best_totals(self._with_ties()), 0)

    def ordinal_table(self) -> Floats:
        """The table with each payoff's rank in its place (:clause:`LOADSOL-5`)."""
        return load_solutions.ordinal_table(self._with_ties())

    def extreme_contexts(self) -> Floats:
        """Payoffs ``[own, peer, context]`` that decide the gains (:clause:`LOADSOL-6`)."""
        return load_solutions.extreme_contexts(self)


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
