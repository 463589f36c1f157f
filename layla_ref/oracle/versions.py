"""The versions of the specification that a port may follow (:clause:`PROTO-2`)."""

from typing import Literal, TypeAlias

Version: TypeAlias = Literal[1, 2]
Dialect: TypeAlias = Literal["paper", "slides"]

SPEC_VERSION: Version = 2
VERSIONS: tuple[Version, ...] = (1, 2)
DIALECTS: tuple[Dialect, ...] = ("paper", "slides")

ADDED_SETTINGS = frozenset(
    {"payoff_scale", "network", "foresight_threshold", "evidence"}
    | {"own_weight", "gain_tolerance", "typical_gain"}
)
"""The settings that version 2 added."""
