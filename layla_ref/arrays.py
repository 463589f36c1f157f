"""Array types, and the wrappers that keep an agent's own actions apart from a peer's.

Every function of the specification takes any leading batch axes, written ``...`` in shapes.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, NewType, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Bits: TypeAlias = NDArray[np.int8]

Own = NewType("Own", Ints)
"""Actions of the reasoning agent: l in the sources."""

Peer = NewType("Peer", Ints)
"""Actions of one of its peers: k in the sources."""

Row = TypeVar("Row", Own, Peer)
Column = TypeVar("Column", Own, Peer)


@dataclass(frozen=True, slots=True)
class Entry(Generic[Row, Column]):
    """A pair of actions, such as (l, k), for each member of a batch."""

    row: Row
    column: Column


@dataclass(frozen=True, slots=True)
class Grid(Generic[Row, Column]):
    """A number for every pair of actions, of shape ``(..., rows, columns)``."""

    values: Floats


def swapped(entry: Entry[Row, Column]) -> Entry[Column, Row]:
    """The same pair as the other player sees it: (k, l) for (l, k)."""
    return Entry(entry.column, entry.row)


def same_entry(first: Entry[Row, Column], second: Entry[Row, Column]) -> Bools:
    """Where two pairs agree in both actions."""
    return np.asarray((first.row == second.row) & (first.column == second.column))


@lru_cache
def batch_index(shape: tuple[int, ...]) -> tuple[Ints, ...]:
    """Indices that visit each member of a batch once, to be followed by per-member indices."""
    return np.indices(shape, dtype=np.int64, sparse=True)


def value_at(grid: Grid[Row, Column], entry: Entry[Row, Column]) -> Floats:
    """Each member's value at its own entry."""
    return np.asarray(grid.values[*batch_index(entry.row.shape), entry.row, entry.column])


def ratio(numerator: Floats, denominator: Floats, defined: Bools, otherwise: float) -> Floats:
    """The quotient where it is defined, without ever dividing where it is not."""
    quotient = np.full(numerator.shape, otherwise, np.float64)
    return np.divide(numerator, denominator, out=quotient, where=defined)
