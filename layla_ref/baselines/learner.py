"""What the rival learners share: a warm-up that finds the payoff scale, and ways to choose."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.baselines.settings import LearnerSettings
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
class PayoffScale:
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


def update_scale(scale: PayoffScale, payoff: Floats, settings: LearnerSettings) -> PayoffScale:
    """The scale after one more payoff (:clause:`RIVAL-2`)."""
    first = scale.rounds == 0
    lowest = payoff if first else np.minimum(scale.lowest, payoff)
    highest = payoff if first else np.maximum(scale.highest, payoff)
    in_warmup = scale.rounds < settings.warmup
    origin = lowest + settings.optimism * (highest - lowest) if in_warmup else scale.origin
    return PayoffScale(np.asarray(scale.rounds + 1), lowest, highest, origin)


def top_actions(values: Floats, span: Floats) -> Bools:
    """Which values are tied for the highest, on the scale of the payoffs (:clause:`RIVAL-3`)."""
    return np.asarray(values >= (values.max(axis=-1) - TIE * span)[..., None])


def uniform_over(candidates: Bools) -> Floats:
    """The mixed strategy that is uniform on the candidates (:clause:`RIVAL-3`)."""
    return np.asarray(candidates / candidates.sum(axis=-1, keepdims=True))


def mix_with_uniform(policy: Floats, rate: Floats | float) -> Floats:
    """The policy with this share of uniform play mixed in (:clause:`RIVAL-3`)."""
    share = np.asarray(rate)[..., None]
    return np.asarray((1 - share) * policy + share / policy.shape[-1])


def decay_factor(experience: Ints, decay: int) -> Floats:
    """A factor that starts at 1 and is one half at ``decay`` (:clause:`RIVAL-3`)."""
    return np.asarray(decay / (decay + experience))


class Learner(ABC, Generic[Tree]):
    """A team that plays at random through its warm-up and then learns (:clause:`RIVAL-2`)."""

    draws_per_round = 1

    def __init__(self, seats: Seats, settings: LearnerSettings, knowledge: Tree) -> None:
        self.seats = seats
        self.member = np.arange(seats.size)
        self.learning: Bools = np.ones(seats.size, np.bool_)
        self._settings = settings
        self._scale: StateOwner[PayoffScale] = StateOwner()
        self._scale.state = PayoffScale(np.array(0), *np.zeros((3, seats.size)))
        self._knowledge: StateOwner[Tree] = StateOwner()
        self._knowledge.state = knowledge

    @property
    def scale(self) -> PayoffScale:
        """The scale of the payoffs so far."""
        return self._scale.state

    @property
    def knowledge(self) -> Tree:
        """What has been learned. Its arrays are updated in place."""
        return self._knowledge.state

    @property
    def age(self) -> Ints:
        """The rounds seen since the warm-up ended."""
        return np.asarray(self.scale.rounds - self._settings.warmup)

    def step(self, observation: Observation | None, draws: Floats) -> Ints:
        """Take in the last round, and give the next actions (:clause:`RIVAL-2`)."""
        if observation is not None:
            # A payoff that it has had before leaves the scale of a frozen agent as it is.
            payoff = np.where(self.learning, observation.payoff, self.scale.lowest)
            self._scale.state = update_scale(self.scale, payoff, self._settings)
            own = observation.joint[self.member, self.seats.seat]
            self.record(observation, own)
            if self.age >= 0:
                return self.respond(observation, own, draws[:, 0])
        return uniform_index(draws[:, 0], self.seats.actions)

    def freeze(self, members: Bools) -> None:
        """Stop the learning and the random exploration of these members (:clause:`RIVAL-5`)."""
        self.learning = self.learning & ~members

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
        # These names, like those of the fields, are part of the checkpoint format.
        return {"gauge": self._scale, "knowledge": self._knowledge}
