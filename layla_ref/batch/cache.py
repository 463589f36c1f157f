"""Results that are computed again only when their inputs have changed.

A cache is derived from the state, and so is no part of a snapshot.
"""

from collections.abc import Callable
from typing import Generic, TypeAlias, TypeVar

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints, any_true

Given = TypeVar("Given")
Result = TypeVar("Result")
Rows: TypeAlias = Ints | slice

_CHEAP_TO_COPY = 128 * 1024
"""Inputs of up to so many bytes a row are gathered into one batch; larger ones stay in place."""


class LastResult(Generic[Result]):
    """The last result of a function of some state and an array."""

    def __init__(self, compute: Callable[[Ints], Result]) -> None:
        self._compute = compute
        self._last: tuple[object, bytes, Result] | None = None

    def get(self, state: object, given: Ints) -> Result:
        """The result for ``given``, which is reused while ``state`` is the same object."""
        key = given.tobytes()
        if self._last is None or self._last[0] is not state or self._last[1] != key:
            self._last = state, key, self._compute(given)
        return self._last[2]

    def forget(self) -> None:
        """Note that the state has been changed in place."""
        self._last = None


class RowCache:
    """An array whose rows go stale one by one."""

    def __init__(self, shape: tuple[int, ...], input_bytes: int = 0) -> None:
        """``input_bytes`` is the size of what one row is computed from."""
        self._values: Floats = np.zeros(shape)
        self._stale: Bools = np.ones(shape[0], np.bool_)
        self._gather = input_bytes <= _CHEAP_TO_COPY

    def forget(self, changed: Bools) -> None:
        """Mark some rows as stale."""
        self._stale |= changed

    def get(self, compute: Callable[[Rows], Floats]) -> Floats:
        """All rows, of which ``compute`` gives the stale ones. Earlier results stay as they are."""
        if any_true(self._stale):
            self._values = self._values.copy()
            for rows in self._stale_rows():
                self._values[rows] = compute(rows)
            self._stale[:] = False
        return self._values

    def _stale_rows(self) -> list[Rows]:
        if self._gather:
            (stale,) = self._stale.nonzero()
            return [stale if 2 * len(stale) < len(self._stale) else slice(None)]
        runs = np.flatnonzero(np.diff(self._stale, prepend=False, append=False)).reshape(-1, 2)
        return [slice(start, stop) for start, stop in runs]


class ByIdentity(Generic[Given, Result]):
    """The latest results of a function of one record that is never changed in place."""

    def __init__(self, compute: Callable[[Given], Result], keep: int = 64) -> None:
        self._compute, self._keep = compute, keep
        # Holding on to a record keeps its id from being used again.
        self._results: dict[int, tuple[Given, Result]] = {}

    def __call__(self, given: Given) -> Result:
        """The result, which is reused for the same object."""
        if id(given) not in self._results:
            if len(self._results) >= self._keep:
                self._results.clear()
            self._results[id(given)] = given, self._compute(given)
        return self._results[id(given)][1]
