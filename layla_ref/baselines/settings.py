"""The settings that the rival learners share, and the range of every setting."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args, get_origin, get_type_hints

from layla_ref.baselines.memory import Memory
from layla_ref.errors import require

_RANGES: Mapping[str, tuple[float, float]] = {
    "warmup": (1, 10**9),
    "optimism": (0, 100),
    "learning_rate": (0, 1),
    "discount": (0, 0.9999),
    "exploration": (0, 1),
    "decay": (1, 10**9),
    "win_rate": (0, 1),
    "lose_ratio": (1, 1000),
    "tolerance": (1e-6, 1),
}


@dataclass(frozen=True, kw_only=True)
class LearnerSettings:
    """The settings of every rival learner (:clause:`RIVAL-2`)."""

    warmup: int = 100
    """The rounds of random play in which the agent finds the range of its payoffs."""
    optimism: float = 1.0
    """The payoff that it hopes for at first: 0 is the least of the warm-up, and 1 the greatest."""

    def __post_init__(self) -> None:
        check_settings(self)

    def exploration_rounds(self, action_counts: tuple[int, ...], seat: int) -> int:
        """The length of the warm-up. Occasional random actions after it are not counted."""
        return self.warmup


@dataclass(frozen=True, kw_only=True)
class TableSettings(LearnerSettings):
    """The settings of a learner that keeps a table, and explores to fill it (:clause:`RIVAL-3`)."""

    memory: Memory = "auto"
    """The state. ``"auto"`` is the joint action in small games, and otherwise the own action."""
    exploration: float = 0.1
    """The probability of a random action just after the warm-up."""
    decay: int = 1000
    """The number of rounds after which that probability has halved."""


@dataclass(frozen=True, kw_only=True)
class ValueSettings(TableSettings):
    """The settings of a learner of action values (:clause:`QL-1`)."""

    learning_rate: float = 0.2
    """The share of the way to its target that an action value moves in one update."""
    discount: float = 0.95
    """The weight of the next round's value, against the payoff of this one."""


def check_settings(kind: object) -> None:
    """Refuse a setting of the wrong type or outside its range (:clause:`RIVAL-1`)."""
    for name, hint in get_type_hints(type(kind)).items():
        value = getattr(kind, name)
        if get_origin(hint) is Literal:
            words = get_args(hint)
            require(value in words, f"{name} must be one of {words}, not {value!r}")
        else:
            least, most = _RANGES[name]
            sort, noun = (Integral, "a whole number") if hint is int else (Real, "a number")
            is_number = isinstance(value, sort) and not isinstance(value, bool)
            require(
                is_number and least <= value <= most,
                f"{name} must be {noun} from {least} to {most:,}, not {value!r}",
            )
