"""Reads and writes parts of large arrays, in pieces that fit in the processor's cache."""

from collections.abc import Callable, Iterator

import numpy as np

from layla_ref.arrays import Bools, Column, Entry, Floats, Ints, Row, batch_index
from layla_ref.batch.state import Leaf, select

_RANKS_AT_ONCE = 16384
"""Without a bound, large updates of POMs are three times slower."""


def chunks(rows: int, row_size: int, limit: int) -> Iterator[slice]:
    """Slices that cover so many rows, each with about ``limit`` numbers."""
    size = 1 + limit // row_size
    return (slice(start, start + size) for start in range(0, rows, size))


def update_entries(
    update: Callable[[Floats, Floats, Floats], tuple[Floats, Floats]],
    p: Floats,
    first: Entry[Row, Column],
    second: Entry[Row, Column],
    strength: Floats,
    where: Bools,
) -> None:
    """Set ``p[first], p[second] = update(p[first], p[second], strength)`` where a mask holds.

    ``p`` is ``(..., rows, columns, ranks)``. The other arrays have its batch axes, and then any
    further axes for several pairs of entries at once.
    """
    members: tuple[Ints, ...] = np.atleast_1d(where).nonzero()[: p.ndim - 3]
    xs = np.array([*members, first.row[where], first.column[where]])
    ys = np.array([*members, second.row[where], second.column[where]])
    strengths = strength[where]
    for part in chunks(len(strengths), p.shape[-1], _RANKS_AT_ONCE):
        x, y = tuple(xs[:, part]), tuple(ys[:, part])
        p[x], p[y] = update(p[x], p[y], strengths[part])


def write_at(array: Leaf, place: Ints, values: Leaf, where: Bools) -> None:
    """Write each member's values at its own place on the axis after the batch's, where allowed."""
    at = (*batch_index(place.shape), place)
    array[at] = select(where, values, array[at])
