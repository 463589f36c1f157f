"""The parameters of a LAYLA agent. The sources give values for almost none of them."""

from dataclasses import dataclass
from typing import Literal, get_args, get_origin, get_type_hints

from layla_ref.errors import require

Neighbourhood = Literal["ring", "complete", "random"] | tuple[tuple[int, ...], ...]
"""A rule, or for each seat of the game the seats of its neighbours."""

GainReading = Literal["level", "difference", "indicator"]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Every parameter, with its default (:clause:`SET-1`)."""

    dialect: Literal["paper", "slides"] = "paper"
    """Which source to follow where the two differ."""

    hidden_units: int = 16
    """The size of the network's hidden layer."""
    learning_rate: float = 0.2
    """The most that one training step can change a weight."""
    memory: int = 2048
    """How many rounds the network remembers for training."""
    lesson_size: int = 16
    """How many of them one training step takes, the newest included."""
    training_ramp: int = 512
    """Every so many rounds, training steps move one round further apart, up to eight."""
    error_window: int = 100
    """About how many rounds the running errors remember."""
    utility_threshold: float = 0.05
    """Exploration may end once the error is down to this share of the payoff range."""
    min_exploration: int = 300
    """The fewest rounds of exploration."""
    max_exploration: int = 1000
    """The most rounds of exploration."""

    population: int = 32
    """The number of transition rules for each own action."""
    mutation_rate: float = 0.5
    """The probability that an offspring has one gene changed."""
    strategy_threshold: float = 0.5
    """Slides only: social learning starts once this share of predictions, or less, is wrong."""
    reply: Literal["best", "proportional"] = "best"
    """How the Strategy Engine turns its action values into a choice."""

    neighbourhood: Neighbourhood = "ring"
    """Which peers the agent models."""
    neighbours: int = 2
    """How many, for a ring or a random neighbourhood; at most all."""
    ranks: int | None = None
    """The ranks of each POM; by default one for each entry."""
    optimism: float = 1.0
    """Lambda: the weight of the best gain against the worst."""
    compromise: float = 0.6
    """Gamma: the share of its expected gain that the agent will give up."""
    delta: float = 0.03
    """The strength of one observation in a POM."""
    profile_threshold: float = 0.01
    """A peer is profiled beyond this share of the largest possible spread."""
    profile_evidence: float = 10.0
    """It must also show this many times the mean spread of uniform play."""
    carry: Literal["weighted", "full"] = "full"
    """How UPDATEPOM_PROFILED carries a change from s3 up to s1."""
    prior: Literal["uniform", "frequency"] = "uniform"
    """Slides only: the prior weight of a peer's actions in the conditional prediction."""
    gain_reading: GainReading = "level"
    """What the gain term of the decision rule means."""
    randomisation: float = 0.02
    """The probability of a uniformly random action once exploration has ended."""

    def __post_init__(self) -> None:
        check_settings(self)


_RANGES = {
    "hidden_units": (1, 4096),
    "learning_rate": (0, 1),
    "memory": (1, 65536),
    "lesson_size": (1, 4096),
    "training_ramp": (1, 10**9),
    "error_window": (1, 10**9),
    "utility_threshold": (0, 1),
    "min_exploration": (1, 10**9),
    "max_exploration": (1, 10**9),
    "population": (2, 4096),
    "mutation_rate": (0, 1),
    "strategy_threshold": (0, 1),
    "neighbours": (1, 10**9),
    "ranks": (2, 10**9),
    "optimism": (0, 1),
    "compromise": (0, 10**9),
    "delta": (0, 1),
    "profile_threshold": (0, 1),
    "profile_evidence": (1, 10**9),
    "randomisation": (0, 1),
}
_WORDS = {
    name: get_args(hint)
    for name, hint in get_type_hints(Settings).items()
    if get_origin(hint) is Literal
}


def check_settings(settings: Settings) -> None:
    """Refuse a parameter outside its range (:clause:`SET-1`)."""
    for name, (least, most) in _RANGES.items():
        value = getattr(settings, name)
        require(
            value is None or least <= value <= most,
            f"{name} must be from {least} to {most:,}, not {value}",
        )
    for name, words in _WORDS.items():
        value = getattr(settings, name)
        require(value in words, f"{name} must be one of {words}, not {value!r}")
    rules = get_args(get_args(Neighbourhood)[0])
    require(
        isinstance(settings.neighbourhood, tuple) or settings.neighbourhood in rules,
        f"neighbourhood must be one of {rules} or a tuple of tuples of seats",
    )
    require(
        settings.min_exploration <= settings.max_exploration,
        "min_exploration must not be above max_exploration",
    )
