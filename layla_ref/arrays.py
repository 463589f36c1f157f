"""Array types, with roles that keep an agent's own actions apart from a peer's.

Every function of the specification takes any leading batch axes, written ``...`` in shapes.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, NewType, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Bits: TypeAlias = NDArray[np.int8]

Number: TypeAlias = float | Floats
"""One number for a whole batch, or one for each member."""

Own = NewType("Own", Ints)
"""Actions of the reasoning agent: l in the sources."""

Peer = NewType("Peer", Ints)
"""Actions of one of its peers: k in the sources."""

EVERYONE: Bools = np.array(True)
"""The mask that holds every member of any batch."""

Row = TypeVar("Row", Own, Peer)
Column = TypeVar("Column", Own, Peer)


class Axis(int, Generic[Row]):
    """Stands in an array's shape, for the type checker, to say whose actions index it."""


Vector: TypeAlias = np.ndarray[tuple[Axis[Row]], np.dtype[np.float64]]
"""A number for each action of one player, ``(..., actions)``."""

Counts: TypeAlias = np.ndarray[tuple[Axis[Row]], np.dtype[np.int64]]
"""A count for each action of one player, ``(..., actions)``."""

ActionSet: TypeAlias = np.ndarray[tuple[Axis[Row]], np.dtype[np.bool_]]
"""Some actions of one player, as a mask ``(..., actions)``."""


@dataclass(frozen=True, slots=True)
class Entry(Generic[Row, Column]):
    """A pair of actions, such as (l, k), for each member of a batch."""

    row: Row
    column: Column


@dataclass(frozen=True, slots=True)
class Grid(Generic[Row, Column]):
    """A number for every pair of actions, of shape ``(..., rows, columns)``."""

    values: Floats

    def transpose(self) -> "Grid[Column, Row]":
        """The same numbers with the other player's actions as rows."""
        return Grid(self.values.mT)

    def __matmul__(self, vector: Vector[Column]) -> Vector[Row]:
        """The product of the matrix and a vector."""
        product: Vector[Row] = np.matvec(self.values, vector)
        return product

    def __mul__(self, weights: Vector[Column]) -> "Grid[Row, Column]":
        """Each column times its weight."""
        return Grid(self.values * weights[..., None, :])

    def column_sums(self) -> Vector[Column]:
        """The sum over the rows, for each column."""
        return np.asarray(self.values.sum(axis=-2))


def swapped(entry: Entry[Row, Column]) -> Entry[Column, Row]:
    """The same pair as the other player sees it: (k, l) for (l, k)."""
    return Entry(entry.column, entry.row)


def same_entry(first: Entry[Row, Column], second: Entry[Row, Column]) -> Bools:
    """Where two pairs agree in both actions."""
    return np.asarray((first.row == second.row) & (first.column == second.column))


def either(first: Bools, one: Entry[Row, Column], other: Entry[Row, Column]) -> Entry[Row, Column]:
    """``one`` where ``first`` holds, and ``other`` elsewhere."""
    rows, columns = np.where(first, one.row, other.row), np.where(first, one.column, other.column)
    return Entry(cast("Row", rows), cast("Column", columns))


def whole_row(action: Row, like: Vector[Column]) -> Entry[Row, Column]:
    """An action paired with each of the other player's, in the shape of ``like``."""
    rows, columns = np.zeros((2, *like.shape), np.int64)
    rows, columns = rows + action[..., None], columns + np.arange(like.shape[-1])
    return Entry(cast("Row", rows), cast("Column", columns))


@lru_cache
def batch_index(shape: tuple[int, ...]) -> tuple[Ints, ...]:
    """Indices that visit each member of a batch once, to be followed by per-member indices."""
    return np.indices(shape, dtype=np.int64, sparse=True)


def value_at(grid: Grid[Row, Column], entry: Entry[Row, Column]) -> Floats:
    """Each member's value at its own entry."""
    return np.asarray(grid.values[*batch_index(entry.row.shape), entry.row, entry.column])


def columns_of(bits: Bits, places: Ints) -> Bits:
    """Each member's own ``places``, ``(members, count)``, of its codes ``(members, cases, D)``."""
    return np.take_along_axis(bits, places[:, None], axis=-1)


def without_columns(bits: Bits, before: Bools) -> Bits:
    """Each member's codes less one stretch, given which kept columns come ``before`` that."""
    kept = before.shape[-1]
    early, late = bits[..., :kept], bits[..., bits.shape[-1] - kept :]
    return np.asarray(late + before[:, None] * (early - late))


def ratio(numerator: Floats, denominator: Floats, defined: Bools, otherwise: float) -> Floats:
    """The quotient where it is defined, without ever dividing where it is not."""
    if all_true(defined):
        return np.asarray(numerator / denominator)
    quotient = np.full(numerator.shape, otherwise, np.float64)
    return np.divide(numerator, denominator, out=quotient, where=defined)


def any_true(mask: Bools | np.bool_) -> bool:
    """What ``mask.any()`` gives, in a third of its time on small arrays."""
    return bool(np.count_nonzero(mask))


def all_true(mask: Bools) -> bool:
    """What ``mask.all()`` gives, in a third of its time on small arrays."""
    return bool(np.count_nonzero(mask) == mask.size)


def count_true(mask: Bools) -> Ints:
    """How many places along the last axis are true."""
    # Both are several times quicker than a sum: bits on a long axis, a product on a short one.
    if mask.shape[-1] > 128:
        return np.asarray(np.bitwise_count(np.packbits(mask, axis=-1)).sum(axis=-1, dtype=np.int64))
    return (mask @ np.ones(mask.shape[-1], np.float32)).astype(np.int64)


def row_extremes(matrix: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest number along the last axis."""
    # numpy reduces a leading axis many times quicker than a short last one.
    columns = matrix.transpose(-1, *range(matrix.ndim - 1)).copy()
    return columns.min(axis=0), columns.max(axis=0)


def rectify_in_place(values: Floats) -> Floats:
    """Set the negative numbers of a stack of matrices to 0."""
    # numpy vectorises the maximum of two arrays, but not that of an array and a number.
    return np.maximum(values, np.zeros(values.shape[-2:]), out=values)


def cap_in_place(values: Floats, most: float) -> Floats:
    """Lower the numbers of a stack of matrices that are above ``most`` to it."""
    return np.minimum(values, np.full(values.shape[-2:], most, np.float64), out=values)
