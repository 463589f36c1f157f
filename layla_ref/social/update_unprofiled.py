"""UPDATEPOM_UNPROFILED: learning from a player whose opponent shows no preference."""

from layla_ref.arrays import Column, Floats, Row, Vector, whole_row
from layla_ref.social.pom import Pom, add


def update_unprofiled(
    pom: Pom[Row, Column], now: Row, before: Row, opponent_frequency: Vector[Column], delta: Floats
) -> None:
    """The row player prefers its new action, whatever its opponent does.

    For s2 this is :clause:`UNPROF-1`, and for s1 and s3 :clause:`UNPROF-2`.
    """
    higher, lower = whole_row(now, opponent_frequency), whole_row(before, opponent_frequency)
    add(pom, higher, lower, opponent_frequency * delta[..., None])
