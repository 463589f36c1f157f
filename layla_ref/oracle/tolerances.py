"""How far a port's real numbers may be from the reference's."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias

ProfileName: TypeAlias = Literal["float64", "float32"]


class Quantity(StrEnum):
    """What a number measures, which decides its tolerance (:clause:`TOL-1`)."""

    DISCRETE = "discrete"
    DRAW = "draw"
    PROBABILITY = "probability"
    SCORE = "score"
    PAYOFF = "payoff"
    WEIGHT = "weight"


@dataclass(frozen=True)
class Profile:
    """The precision that a port claims (:clause:`TOL-1`, :clause:`TOL-2`, :clause:`TOL-3`)."""

    name: ProfileName
    real: float
    """The tolerance of probabilities, scores and payoffs."""
    weight: float
    """That of the network's numbers, whose errors a training step can multiply by 32."""
    draw: float
    band: float
    """The relative distance from a boundary within which either decision is permitted."""
    cap: float
    """The largest share of decisions that may be so near."""

    def tolerance(self, quantity: Quantity, largest: float) -> float:
        """The allowed difference, given the largest such quantity in the case."""
        match quantity:
            case Quantity.DISCRETE:
                return 0.0
            case Quantity.DRAW:
                return self.draw
            case Quantity.PAYOFF:
                return self.real * largest
            case Quantity.WEIGHT:
                return self.weight * max(largest, 1)
            case _:
                return self.real * max(largest, 1)


FLOAT64 = Profile("float64", real=1e-12, weight=1e-10, draw=0.0, band=1e-13, cap=0.01)
FLOAT32 = Profile("float32", real=2e-5, weight=5e-4, draw=1e-7, band=4e-6, cap=0.05)
PROFILES = {profile.name: profile for profile in (FLOAT64, FLOAT32)}
