"""What the rival learners share: a warm-up that finds the payoff scale, and ways to choose."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.batch.state import (
    Snapshot,
    Stateful,
    StateOwner,
    Tree,
    restore_parts,
    snapshot_parts,
)
from layla_ref.batch.team import Observation, Seats
from layla_ref.choice import TIE, uniform_index


@dataclass(frozen=True, slots=True)
class Gauge:
    """What agents know of the size of their payoffs. It all starts at 0."""

    rounds: Ints
    """A scalar: the rounds seen."""
    lowest: Floats
    highest: Floats
    origin: Floats
    """The payoff that an agent first hopes for. Learned values are kept relative to it."""

    @property
    def span(self) -> Floats:
        """The range of the payoffs seen."""
        return self.highest - self.lowest


def gauged(gauge: Gauge, payoff: Floats, warmup: int, optimism: float) -> Gauge:
    """The gauge after one more payoff (:clause:`RIVAL-2`)."""
    first = gauge.rounds == 0
    lowest = payoff if first else np.minimum(gauge.lowest, payoff)
    highest = payoff if first else np.maximum(gauge.highest, payoff)
    settled = gauge.rounds >= warmup
    origin = gauge.origin if settled else lowest + optimism * (highest - lowest)
    return Gauge(np.asarray(gauge.rounds + 1), lowest, highest, origin)


def greedy(values: Floats, span: Floats) -> Bools:
    """Which values are tied for the highest, on the scale of the payoffs (:clause:`RIVAL-3`)."""
    return np.asarray(values >= (values.max(axis=-1) - TIE * span)[..., None])


def evenly(candidates: Bools) -> Floats:
    """The mixed strategy that is uniform on the candidates (:clause:`RIVAL-3`)."""
    return np.asarray(candidates / candidates.sum(axis=-1, keepdims=True))


def exploring(policy: Floats, rate: Floats | float) -> Floats:
    """The policy with this share of uniform play mixed in (:clause:`RIVAL-3`)."""
    share = np.asarray(rate)[..., None]
    return np.asarray((1 - share) * policy + share / policy.shape[-1])


def fading(experience: Ints, decay: int) -> Floats:
    """A factor that starts at 1 and is one half at ``decay`` (:clause:`RIVAL-3`)."""
    return np.asarray(decay / (decay + experience))


class Learner(ABC, Generic[Tree]):
    """A team that plays at random through its warm-up and then learns (:clause:`RIVAL-2`)."""

    draws_per_round = 1

    def __init__(self, seats: Seats, warmup: int, optimism: float, knowledge: Tree) -> None:
        self.seats = seats
        self.member = np.arange(seats.size)
        self._warmup = warmup
        self._optimism = optimism
        self._gauge: StateOwner[Gauge] = StateOwner()
        self._gauge.state = Gauge(np.array(0), *np.zeros((3, seats.size)))
        self._knowledge: StateOwner[Tree] = StateOwner()
        self._knowledge.state = knowledge

    @property
    def gauge(self) -> Gauge:
        """The scale of the payoffs so far."""
        return self._gauge.state

    @property
    def knowledge(self) -> Tree:
        """What has been learned. Its arrays are updated in place."""
        return self._knowledge.state

    @property
    def age(self) -> Ints:
        """The rounds seen since the warm-up ended."""
        return np.asarray(self.gauge.rounds - self._warmup)

    def step(self, observation: Observation | None, draws: Floats) -> Ints:
        """Take in the last round, and give the next actions (:clause:`RIVAL-2`)."""
        if observation is not None:
            self._gauge.state = gauged(self.gauge, observation.payoff, self._warmup, self._optimism)
            own = observation.joint[self.member, self.seats.seat]
            self.record(observation, own)
            if self.age >= 0:
                return self.respond(observation, own, draws[:, 0])
        return uniform_index(draws[:, 0], self.seats.actions)

    def record(self, seen: Observation, own: Ints) -> None:
        """Note facts about the game. Unlike :meth:`respond`, it runs in the warm-up too."""

    @abstractmethod
    def respond(self, seen: Observation, own: Ints, draw: Floats) -> Ints:
        """Learn from a round and choose. The first call is for the last round of the warm-up."""

    def snapshot(self) -> Snapshot:
        """The agents' whole memory."""
        return snapshot_parts(self._parts())

    def restore(self, snapshot: Snapshot) -> None:
        """Take over a snapshot."""
        restore_parts(self._parts(), snapshot)

    def _parts(self) -> dict[str, Stateful]:
        return {"gauge": self._gauge, "knowledge": self._knowledge}
