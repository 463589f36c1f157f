"""UPDATEPOM_UNPROFILED: learning from a player whose opponent shows no preference."""

import numpy as np

from layla_ref.arrays import Column, Entry, Floats, Row
from layla_ref.social.pom import Pom, add


def update_unprofiled(
    pom: Pom[Row, Column], now: Row, before: Row, opponent_frequency: Floats, delta: Floats
) -> None:
    """The row player prefers its new action, whatever its opponent does.

    For s2 this is :clause:`UNPROF-1`, and for s1 and s3 :clause:`UNPROF-2`.
    """
    columns = np.arange(opponent_frequency.shape[-1])
    new, old, column = np.broadcast_arrays(now[..., None], before[..., None], columns)
    higher: Entry[Row, Column] = Entry(new, column)  # type: ignore[arg-type]
    lower: Entry[Row, Column] = Entry(old, column)  # type: ignore[arg-type]
    add(pom, higher, lower, opponent_frequency * delta[..., None])
