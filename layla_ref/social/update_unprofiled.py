"""UPDATEPOM_UNPROFILED: learning from a player whose opponent shows no preference."""

from typing import cast

import numpy as np

from layla_ref.arrays import Column, Entry, Floats, Row
from layla_ref.social.pom import Pom, add


def update_unprofiled(
    pom: Pom[Row, Column], now: Row, before: Row, opponent_frequency: Floats, delta: Floats
) -> None:
    """The row player prefers its new action, whatever its opponent does.

    For s2 this is :clause:`UNPROF-1`, and for s1 and s3 :clause:`UNPROF-2`.
    """
    grid = np.zeros(opponent_frequency.shape, np.int64)
    column = cast("Column", grid + np.arange(opponent_frequency.shape[-1]))
    higher = Entry(cast("Row", grid + now[..., None]), column)
    lower = Entry(cast("Row", grid + before[..., None]), column)
    add(pom, higher, lower, opponent_frequency * delta[..., None])
