"""What a user's own class is given, and what is asked of it in each role."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from operator import index
from random import Random
from typing import Protocol, SupportsIndex, cast, runtime_checkable

from layla_ref.games.normal_form import MAX_PAYOFF


@dataclass(frozen=True, slots=True)
class Seat:
    """All that a player knows before play starts."""

    index: int
    """Its place in a joint action."""
    action_counts: tuple[int, ...]
    """The number of actions of every player."""
    random: Random
    """The source of all its randomness, seeded afresh from the run's seed as play goes on."""

    @property
    def actions(self) -> int:
        """The number of its own actions."""
        return self.action_counts[self.index]


class Agent(Protocol):
    """One player."""

    def act(self) -> int:
        """The action for the next round, from 0 to ``seat.actions - 1``."""

    def observe(self, joint: tuple[int, ...], payoff: float, /) -> None:
        """Take in what everyone did, and the own payoff."""


class Utility(Protocol):
    """One LAYLA agent's estimate of its own payoff function."""

    def learn(self, joint: tuple[int, ...], payoff: float, /) -> None:
        """Take in a round."""

    def predict(self, joint: tuple[int, ...], /) -> float:
        """The own payoff of any joint action. Asking must not change the model."""


class Strategy(Protocol):
    """One LAYLA agent's predictor of the others' next actions."""

    def learn(self, before: tuple[int, ...], after: tuple[int, ...], /) -> None:
        """Take in two consecutive joint actions."""

    def predict(self, joint: tuple[int, ...], /) -> Sequence[int]:
        """The joint action expected after this one. The own entry is ignored."""


@runtime_checkable
class Resumable(Protocol):
    """Optional methods that let an interrupted run carry on, rather than start again."""

    def save(self) -> str:
        """All that has been learned, as text such as JSON."""

    def load(self, saved: str, /) -> None:
        """Make this new object equal to the one that gave the text."""


def is_action(given: object, count: int, first: int = 0) -> bool:
    """Whether this is one of so many whole numbers, from the first up."""
    try:
        return first <= index(cast("SupportsIndex", given)) < first + count
    except TypeError:
        return False


def is_payoff(given: object) -> bool:
    """Whether this is a real number of a workable size, and so not NaN."""
    try:
        return isinstance(given, float | Real) and abs(float(given)) <= MAX_PAYOFF
    except OverflowError:
        return False
