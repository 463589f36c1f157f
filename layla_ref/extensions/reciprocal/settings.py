"""The parameters of a reciprocal agent."""

from dataclasses import dataclass
from numbers import Integral, Real

from layla_ref.errors import require


@dataclass(frozen=True, kw_only=True)
class ReciprocalSettings:
    """Every parameter, with the one default that serves all games (:clause:`REC-1`)."""

    exploration: float = 1.0
    """Scales how long the agent explores."""
    patience: int = 300
    """For how many rounds it offers a convention, once its peers have explored."""
    goodwill: float = 8.0
    """The most lapses in a row that it forgives a peer."""

    pooling: bool = True
    """Whether it pools what it sees of peers that pass as interchangeable."""
    turns: bool = True
    """Whether it offers to take turns."""
    imitation: bool = True
    """Whether it falls in with the way in which its peers take turns."""
    haggling: bool = True
    """Whether it haggles over joint actions, in games that are small enough."""
    retaliation: bool = True
    """Whether it leaves an agreed deal that a peer breaks."""
    renewal: bool = True
    """Whether it offers a deal again after it has fallen back on its guard."""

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
