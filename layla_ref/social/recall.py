"""Reading POMs only when they can have changed."""

import numpy as np

from layla_ref.arrays import Bools, Column, Entry, Floats, Grid, Ints, Row
from layla_ref.batch.state import take
from layla_ref.social.pom import Pom, comparisons

_CHEAP_TO_COPY = 128 * 1024


class Recall:
    """The last comparisons read from a batch of POMs (:clause:`RECALL-1`).

    It is derived from the state, and so no part of it.
    """

    def __init__(self, links: int, rows: int, columns: int) -> None:
        self._values: Floats = np.zeros((links, rows, columns))
        self._stale: Bools = np.ones(links, np.bool_)

    def forget(self, changed: Bools) -> None:
        """Note the links whose pair of actions differs from the round before."""
        self._stale |= changed

    def read(self, pom: Pom[Row, Column], reference: Entry[Row, Column]) -> Grid[Row, Column]:
        """What :func:`~layla_ref.social.pom.comparisons` gives."""
        if self._stale.any():
            self._values = self._values.copy()  # earlier traces still hold the old array
            for part in self._stale_parts(pom.p[0].nbytes):
                self._values[part] = comparisons(take(pom, part), take(reference, part)).values
            self._stale[:] = False
        return Grid(self._values)

    def _stale_parts(self, bytes_each: int) -> list[Ints] | list[slice]:
        """Small POMs are gathered into one batch; large ones are read where they lie."""
        if bytes_each <= _CHEAP_TO_COPY:
            stale = np.flatnonzero(self._stale)
            return [stale] if 3 * len(stale) < len(self._stale) else [slice(None)]
        runs = np.flatnonzero(np.diff(self._stale, prepend=False, append=False)).reshape(-1, 2)
        return [slice(start, stop) for start, stop in runs]
