"""The parameters of a reciprocal agent."""

from dataclasses import dataclass
from numbers import Integral, Real

from layla_ref.errors import require

RETIRED_SETTINGS = ("pooling", "turns", "imitation", "haggling", "renewal")
"""Settings of release 1.0 that no longer exist. Experiment files may still name them."""


@dataclass(frozen=True, kw_only=True)
class ReciprocalSettings:
    """Every parameter, with the one default that serves all games (:clause:`REC-1`)."""

    exploration: float = 1.0
    """A factor on the rounds of random play with which a meeting starts in a large game."""
    patience: int = 300
    """How slowly it gives up leading peers who do not answer its call. With 0 it never leads."""
    goodwill: float = 8.0
    """How many harmful lapses in a row it forgives a peer before it leaves a deal."""
    retaliation: bool = True
    """Whether it ever leaves a deal because of lapses."""

    def __post_init__(self) -> None:
        check_settings(self)


_RANGES = {"exploration": (0.01, 100), "patience": (0, 10**9), "goodwill": (0, 10**6)}


def check_settings(settings: ReciprocalSettings) -> None:
    """Refuse a parameter of the wrong type or outside its range (:clause:`REC-1`)."""
    for name, value in vars(settings).items():
        if name in _RANGES:
            least, most = _RANGES[name]
            sort, noun = (Integral, "whole number") if name == "patience" else (Real, "number")
            require(
                isinstance(value, sort) and least <= float(value) <= most,
                f"{name} must be a {noun} from {least} to {most:,}, not {value!r}",
            )
        else:
            require(isinstance(value, bool), f"{name} must be true or false, not {value!r}")
