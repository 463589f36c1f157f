"""The parameters of a LAYLA agent. The sources give values for almost none of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from pydantic import BeforeValidator, Field, GetCoreSchemaHandler, TypeAdapter, ValidationError

from layla_ref.errors import InputError, require

Neighbourhood: TypeAlias = Literal["ring", "complete", "random"] | tuple[tuple[int, ...], ...]
"""A rule, or for each seat of the game the seats of its neighbours."""

GainReading: TypeAlias = Literal["relative", "level", "difference", "indicator"]
PayoffScale: TypeAlias = Literal["received", "zero"]

Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
Count: TypeAlias = Annotated[int, Field(ge=1, le=10**9)]
Ranks: TypeAlias = Annotated[
    Annotated[int, Field(ge=2, le=10**9)] | None,
    # A file has no way to write None.
    BeforeValidator(
        lambda given: None if given == "all" else given,
        json_schema_input_type=int | Literal["all"] | None,
    ),
]

SLIDES_DEFAULTS: Mapping[str, float] = MappingProxyType(
    {"neighbours": 4, "delta": 0.08, "typical_gain": 0.53}
)
"""The defaults that differ in the ``slides`` dialect."""


class _PaperDefault:
    """Marks a number as the default of the ``paper`` dialect, and not one that was given."""

    @classmethod
    def __get_pydantic_core_schema__(cls, source: type, handler: GetCoreSchemaHandler) -> object:
        return handler(cls.__bases__[-1])  # so that a JSON Schema shows the plain number


class _PaperShare(_PaperDefault, float): ...


class _PaperCount(_PaperDefault, int): ...


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Every parameter, with its range and default (:clause:`SET-1`).

    The annotations are the one definition by which both Python and files are checked. A few
    defaults depend on the ``dialect`` that is given with them.
    """

    dialect: Literal["paper", "slides"] = "paper"
    """Which source to follow where the two differ."""
    payoff_scale: PayoffScale = "received"
    """Whether payoffs are measured within the range of those received, or from zero."""

    network: Literal["per_action", "joint"] = "per_action"
    """Whether the network has an output for each own action, or one for the joint action."""
    hidden_units: Annotated[int, Field(ge=1, le=4096)] = 16
    """The size of the network's hidden layer."""
    learning_rate: Share = 0.2
    """The most that one training step can change a weight."""
    memory: Annotated[int, Field(ge=1, le=65536)] = 2048
    """How many rounds the network remembers for training."""
    lesson_size: Annotated[int, Field(ge=1, le=4096)] = 16
    """The size of the minibatch for one training step, the newest round included."""
    training_ramp: Count = 1024
    """Every so many rounds, training steps move one round further apart, up to eight."""
    error_window: Count = 100
    """About how many rounds the running errors remember."""
    utility_threshold: Share = 0.01
    """Exploration may end once the error is down to this share of the payoff range."""
    min_exploration: Count = 300
    """The fewest rounds of exploration."""
    max_exploration: Count = 1500
    """The most rounds of exploration."""

    population: Annotated[int, Field(ge=2, le=4096)] = 32
    """The number of transition rules for each own action."""
    mutation_rate: Share = 0.5
    """The probability that an offspring has one gene changed."""
    strategy_threshold: Share = 0.5
    """Slides only: social learning starts once this share of predictions, or less, is wrong."""
    reply: Literal["best", "proportional"] = "best"
    """How the Strategy Engine turns its action values into a choice."""

    neighbourhood: Neighbourhood = "ring"
    """Which peers the agent models."""
    neighbours: Count = field(default=_PaperCount(2))
    """How many, for a ring or a random neighbourhood; at most all. The slides' default is 4."""
    ranks: Ranks = 16
    """The ranks of each POM, or "all" (in Python also None) for one for each entry."""
    optimism: Share = 1.0
    """Lambda: the weight of the best gain against the worst."""
    compromise: Annotated[float, Field(ge=0, le=10**9)] = 1.0
    """Gamma: the share of its expected gain that the agent will give up."""
    delta: Share = field(default=_PaperShare(0.3))
    """The strength of one observation in a POM. The slides' default is 0.08."""
    profile_threshold: Share = 0.01
    """A peer is profiled beyond this share of the largest possible spread."""
    profile_evidence: Annotated[float, Field(ge=1, le=10**9)] = 10.0
    """It must also show this many times the mean spread of uniform play."""
    foresight_threshold: Share = 0.5
    """Or it is profiled if predicted this far from chance toward certainty; with 1, never."""
    evidence: Literal["payoffs", "moves"] = "payoffs"
    """Whether the agent's own gains, or the move alone, tell which of two pairs is preferred."""
    own_weight: Share = 0.125
    """How much a change in the agent's own gain counts, beside that in the peer's place."""
    gain_tolerance: Share = 0.15
    """A change of gain below this share of the typical gain is no evidence."""
    carry: Literal["weighted", "full"] = "full"
    """How UPDATEPOM_PROFILED carries a change from s3 up to s1."""
    prior: Literal["uniform", "frequency"] = "uniform"
    """Slides only: the prior weight of a peer's actions in the conditional prediction."""
    gain_reading: GainReading = "relative"
    """What the gain term of the decision rule means."""
    typical_gain: Share = field(default=_PaperShare(0.45))
    """Under the relative reading, what the agent's mean gain is scaled to. Slides: 0.53."""
    randomisation: Share = 0.025
    """The probability of a uniformly random action once exploration has ended."""

    def __post_init__(self) -> None:
        check_settings(self)


VERSION_1: Mapping[str, Any] = MappingProxyType(
    {
        "dialect": "paper",
        "payoff_scale": "zero",
        "network": "joint",
        "hidden_units": 16,
        "learning_rate": 0.2,
        "memory": 2048,
        "lesson_size": 16,
        "training_ramp": 512,
        "error_window": 100,
        "utility_threshold": 0.05,
        "min_exploration": 300,
        "max_exploration": 1000,
        "population": 32,
        "mutation_rate": 0.5,
        "strategy_threshold": 0.5,
        "reply": "best",
        "neighbourhood": "ring",
        "neighbours": 2,
        "ranks": None,
        "optimism": 1.0,
        "compromise": 0.6,
        "delta": 0.03,
        "profile_threshold": 0.01,
        "profile_evidence": 10.0,
        "foresight_threshold": 1.0,
        "evidence": "moves",
        "own_weight": 0.125,
        "gain_tolerance": 0.15,
        "carry": "full",
        "prior": "uniform",
        "gain_reading": "level",
        "typical_gain": 0.45,
        "randomisation": 0.02,
    }
)
"""The value of every setting in version 1 of the specification (:clause:`SET-1`)."""

_VALIDATORS: dict[str, TypeAdapter[object]] = {
    name: TypeAdapter(hint) for name, hint in Settings.__annotations__.items()
}


def check_settings(settings: Settings) -> None:
    """Give each parameter its declared type, or refuse it (:clause:`SET-1`)."""
    for name, validator in _VALIDATORS.items():
        given = getattr(settings, name)
        if isinstance(given, _PaperShare | _PaperCount):
            given = SLIDES_DEFAULTS[name] if settings.dialect == "slides" else given.real
        try:
            value = validator.validate_python(_plain(given), strict=True)
        except ValidationError as error:
            wanted = error.errors()[0]["msg"].removeprefix("Input ")
            raise InputError(f"{name} {wanted}, not {given!r:.60}") from None
        object.__setattr__(settings, name, value)
    require(
        settings.min_exploration <= settings.max_exploration,
        "min_exploration must not be above max_exploration",
    )


def _plain(value: object) -> object:
    """Take numpy's numbers for Python's, a list for a tuple, and 1e3 for 1000."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return tuple(map(_plain, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value
