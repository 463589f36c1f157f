"""Fictitious play, by an agent that has to estimate its own payoffs."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.baselines.learner import Learner, evenly, exploring, fading, greedy
from layla_ref.baselines.limits import check_limits
from layla_ref.baselines.memory import View, state_count
from layla_ref.batch.team import Observation, Seats
from layla_ref.choice import weighted_index


@dataclass(frozen=True, kw_only=True)
class FictitiousPlay:
    """Plays a best reply to all that the others have done so far (:clause:`FP-2`)."""

    memory: Literal["auto", "joint", "none"] = "auto"
    """Whether payoffs are estimated for each joint action, or only for each own action."""
    exploration: float = 0.1
    """The first probability of a random action."""
    decay: int = 1000
    """The rounds after which that probability has halved."""
    optimism: float = 1.0
    """The estimate for an untried cell: 0 is the warm-up's least payoff, and 1 its greatest."""
    warmup: int = 100
    """The rounds of random play before the first best reply."""

    def __post_init__(self) -> None:
        check_limits(self)

    def team(self, seats: Seats) -> "FictitiousPlayTeam":
        """New agents for these seats."""
        return FictitiousPlayTeam(self, seats)

    def state_bytes(self, action_counts: tuple[int, ...], seat: int) -> int:
        """A mean and a count for each cell."""
        states = state_count(self.memory, action_counts, seat)
        return 16 * max(states, action_counts[seat]) + 32


@dataclass(frozen=True, slots=True)
class Tally:
    """For each own action and profile of the others, ``(members, actions, profiles)``."""

    count: Ints
    mean: Floats


def expected_surplus(tally: Tally, origin: Floats) -> Floats:
    """What each action would earn against past play, less the origin (:clause:`FP-2`)."""
    surplus = (tally.mean - origin[..., None, None]) * (tally.count > 0)
    profiles = tally.count.sum(axis=-2)
    return np.asarray(np.matvec(surplus, profiles / profiles.sum(axis=-1, keepdims=True)))


class FictitiousPlayTeam(Learner[Tally]):
    """A batch of fictitious players."""

    def __init__(self, kind: FictitiousPlay, seats: Seats) -> None:
        self._kind = kind
        self._view = View(seats, kind.memory)
        cells = seats.size, seats.actions, self._view.profiles
        tally = Tally(np.zeros(cells, np.int64), np.zeros(cells))
        super().__init__(seats, kind.warmup, kind.optimism, tally)

    def record(self, seen: Observation, own: Ints) -> None:
        """Count the round, and take its payoff into the mean of its cell (:clause:`FP-1`)."""
        tally, cell = self.knowledge, (self.member, own, self._view.profile(seen.joint))
        tally.count[cell] += 1
        tally.mean[cell] += (seen.payoff - tally.mean[cell]) / tally.count[cell]

    def respond(self, seen: Observation, own: Ints, draw: Floats) -> Ints:
        """Play a best reply, or explore (:clause:`FP-2`)."""
        replies = greedy(expected_surplus(self.knowledge, self.gauge.origin), self.gauge.span)
        rate = self._kind.exploration * fading(self.age, self._kind.decay)
        return weighted_index(draw, exploring(evenly(replies), rate))
