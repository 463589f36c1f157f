"""Checks on the settings of a rival."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Literal, get_args, get_origin, get_type_hints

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


def check_limits(kind: object) -> None:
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
