"""Users' own agents, utility models and strategy models, written for one player at a time.

A class is called as ``cls(seat, **options)``, once for each seat of each run.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, fields, is_dataclass
from inspect import signature
from itertools import product
from random import Random
from typing import Generic, TypeVar, cast

import numpy as np

from layla_ref.arrays import Bools, Floats, Grid, Ints, Own, Peer
from layla_ref.batch.state import Snapshot
from layla_ref.batch.team import AgentKind, Links, Observation, Seats, Team
from layla_ref.draws import Purpose
from layla_ref.errors import InputError, require
from layla_ref.games.normal_form import MAX_PAYOFF
from layla_ref.interop.roles import Agent, Resumable, Seat, Strategy, Utility, is_action, is_payoff
from layla_ref.strategy.engine import StrategyFactory
from layla_ref.strategy.evolution import BreedingDraws
from layla_ref.utility.model import UtilityFactory

__all__ = [
    "Agent",
    "CustomAgent",
    "Resumable",
    "Seat",
    "Strategy",
    "Utility",
    "can_resume",
    "custom_strategy",
    "custom_utility",
]

Model = TypeVar("Model", covariant=True)
_ROLES = {
    "agent": ("act", "observe"),
    "utility model": ("learn", "predict"),
    "strategy model": ("learn", "predict"),
}


@dataclass(frozen=True)
class _Recipe(Generic[Model]):
    cls: Callable[..., Model]
    options: Mapping[str, object] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        try:
            signature(self.cls).bind(None, **self.options)
        except TypeError as error:
            raise InputError(
                f"{self.name} must take a seat and then the options {list(self.options)}: {error}"
            ) from None

    @property
    def name(self) -> str:
        return str(getattr(self.cls, "__name__", self.cls))

    @property
    def resumable(self) -> bool:
        return isinstance(self.cls, type) and issubclass(self.cls, Resumable)


class _Members(Generic[Model]):
    """One object of the user's class for each member of a team."""

    role: str

    def __init__(self, recipe: _Recipe[Model], seats: Seats) -> None:
        self._recipe = recipe
        self._keys = (seats.draws(Purpose.SETUP, 1)[:, 0] * 2**53).astype(np.int64).tolist()
        self._rounds = 0
        self._seats = [Seat(seat, seats.action_counts, Random(0)) for seat in seats.seat.tolist()]
        self._models: list[Model] = []
        for member, seat in enumerate(self._seats):
            self._reseed(member, "start")
            self._models.append(recipe.cls(seat, **deepcopy(dict(recipe.options))))
        for method in _ROLES[self.role]:
            found = callable(getattr(self._models[0], method, None))
            require(found, f"the {self.role} {recipe.name} has no method {method}()")

    def _reseed(self, member: int, occasion: str) -> None:
        # So no generator needs saving, and a question asked only in some batches shifts no draw.
        key = f"{self._keys[member]} {self.role} {self._rounds} {occasion}"
        self._seats[member].random.seed(key)

    def _each(self, occasion: str) -> Iterator[tuple[int, Model]]:
        for member, model in enumerate(self._models):
            self._reseed(member, occasion)
            yield member, model

    def _fault(self, member: int, method: str, given: object, wanted: str) -> InputError:
        return InputError(
            f"{self._recipe.name}.{method}() in seat {self._seats[member].index} gave "
            f"{given!r:.80} after {self._rounds} rounds, but must give {wanted}"
        )

    def snapshot(self) -> Snapshot:
        if not self._recipe.resumable:
            return {}
        texts = [cast("Resumable", model).save() for model in self._models]
        for member, text in enumerate(texts):
            if not isinstance(text, str):
                raise self._fault(member, "save", text, "a string")
        # As JSON, a text is ASCII and cannot end in the zero bytes that numpy would drop.
        saved = np.array([json.dumps(text) for text in texts], np.bytes_)
        return {"rounds": np.array(self._rounds), "saved": saved}

    def restore(self, snapshot: Snapshot) -> None:
        require(
            self._recipe.resumable and "saved" in snapshot,
            f"{self._recipe.name} was not saved, which takes the methods save() and load(); "
            "play this run from the start",
        )
        self._rounds = int(snapshot["rounds"])
        for model, text in zip(self._models, snapshot["saved"].tolist(), strict=True):
            cast("Resumable", model).load(json.loads(text))


def _tuples(joint: Ints) -> list[tuple[int, ...]]:
    return list(map(tuple, joint.tolist()))


class _Agents(_Members[Agent]):
    role = "agent"
    draws_per_round = 0

    def step(self, observation: Observation | None, draws: Floats) -> Ints:
        if observation is not None:
            self._rounds += 1
            joints, payoffs = _tuples(observation.joint), observation.payoff.tolist()
        actions = []
        for member, agent in self._each("act"):
            if observation is not None:
                agent.observe(joints[member], payoffs[member])
            action, count = agent.act(), self._seats[member].actions
            if not is_action(action, count):
                raise self._fault(member, "act", action, f"a whole number from 0 to {count - 1}")
            actions.append(action)
        return np.array(actions, np.int64)

    def freeze(self, members: Bools) -> None:
        for member in np.flatnonzero(members):
            if not callable(freeze := getattr(self._models[member], "freeze", None)):
                raise InputError(
                    f"{self._recipe.name} cannot be frozen; give it a method freeze() after which "
                    "it learns no more"
                )
            freeze()


class _Utilities(_Members[Utility]):
    role = "utility model"

    def learn(self, observation: Observation, active: Bools) -> Floats:
        joints, payoffs = _tuples(observation.joint), observation.payoff.tolist()
        predicted = []
        for member, model in self._each("learn"):
            predicted.append(self._predicted(member, joints[member]))
            if active[member]:
                model.learn(joints[member], payoffs[member])
        self._rounds += 1
        return np.array(predicted)

    def replies(self, joint: Ints) -> Floats:
        return np.array([self._varied(member, row) for member, row in enumerate(joint)])

    def table(self, joint: Ints, links: Links) -> Grid[Own, Peer]:
        pairs = zip(links.owner.tolist(), links.peer.tolist(), strict=True)
        tables = [self._varied(member, joint[member], peer) for member, peer in pairs]
        return Grid(np.reshape(tables, (-1, self._seats[0].actions, links.peer_actions)))

    def _varied(self, member: int, joint: Ints, *peers: int) -> list[float]:
        """The payoff of each own action, with each action of the peers."""
        self._reseed(member, f"vary {peers}")
        seat, actions, payoffs = self._seats[member], joint.tolist(), []
        varied = (seat.index, *peers)
        for choice in product(*(range(seat.action_counts[place]) for place in varied)):
            for place, action in zip(varied, choice, strict=True):
                actions[place] = action
            payoffs.append(self._predicted(member, tuple(actions)))
        return payoffs

    def _predicted(self, member: int, joint: tuple[int, ...]) -> float:
        payoff = self._models[member].predict(joint)
        if not is_payoff(payoff):
            raise self._fault(member, "predict", payoff, f"a number within ±{MAX_PAYOFF:g}")
        return float(payoff)


class _Strategies(_Members[Strategy]):
    role = "strategy model"

    def learn(self, before: Ints, after: Ints, active: Bools, draws: BreedingDraws) -> None:
        self._rounds += 1
        earlier, later = _tuples(before), _tuples(after)
        for member, model in self._each("learn"):
            if active[member]:
                model.learn(earlier[member], later[member])

    def predict(self, joint: Ints) -> Ints:
        joints, expected = _tuples(joint), joint.copy()
        for member, model in self._each("predict"):
            given = model.predict(joints[member])
            seat = self._seats[member]
            actions, counts = list(given) if np.iterable(given) else [], seat.action_counts
            if len(actions) == len(counts):
                actions[seat.index] = joints[member][seat.index]
            if len(actions) != len(counts) or not all(map(is_action, actions, counts)):
                wanted = f"an action for each player, below {counts}"
                raise self._fault(member, "predict", given, wanted)
            expected[member] = actions
        return expected


@dataclass(frozen=True)
class CustomAgent(_Recipe[Agent], AgentKind):
    """The kind of agent that seats your own class, as ``cls(seat, **options)``.

    Args:
        cls: A class with the methods of :class:`Agent`. It is given a :class:`Seat`.
        options: Its keyword arguments. Each agent gets its own copy.
    """

    def team(self, seats: Seats) -> Team:
        """New agents for these seats."""
        return _Agents(self, seats)

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """Unknown, so none is counted."""
        return 0


class _UtilityRecipe(_Recipe[Utility]):
    def __call__(self, seats: Seats) -> _Utilities:
        return _Utilities(self, seats)


class _StrategyRecipe(_Recipe[Strategy]):
    def __call__(self, seats: Seats) -> _Strategies:
        return _Strategies(self, seats)


def custom_utility(
    cls: Callable[..., Utility], options: Mapping[str, object] | None = None
) -> UtilityFactory:
    """For ``Layla(utility=...)``: each agent gets its own ``cls(seat, **options)``.

    Args:
        cls: A class with the methods of :class:`Utility`. It is given a :class:`Seat`.
        options: Its keyword arguments. Each model gets its own copy.
    """
    return _UtilityRecipe(cls, options or {})


def custom_strategy(
    cls: Callable[..., Strategy], options: Mapping[str, object] | None = None
) -> StrategyFactory:
    """For ``Layla(strategy=...)``: each agent gets its own ``cls(seat, **options)``.

    Args:
        cls: A class with the methods of :class:`Strategy`. It is given a :class:`Seat`.
        options: Its keyword arguments. Each model gets its own copy.
    """
    return _StrategyRecipe(cls, options or {})


def can_resume(kind: object) -> bool:
    """Whether every user's class in a kind of agent, however nested, is :class:`Resumable`."""
    if isinstance(kind, _Recipe):
        return kind.resumable
    parts = fields(kind) if is_dataclass(kind) and not isinstance(kind, type) else ()
    return all(can_resume(getattr(kind, part.name)) for part in parts)
