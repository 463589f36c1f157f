"""Probabilistic Ordering Models: beliefs about how a player ranks pairs of actions."""

from dataclasses import dataclass
from typing import Generic

import numpy as np

from layla_ref.arrays import (
    Column,
    Entry,
    Floats,
    Grid,
    Ints,
    Row,
    any_true,
    batch_index,
    same_entry,
)
from layla_ref.batch.chunks import update_entries

IMPOSSIBLE = 1e-12
"""An order with no more than this probability cannot be conditioned on."""

NEGLIGIBLE = 1e-30
"""A rank probability below this becomes 0, long before it could turn subnormal."""


@dataclass(frozen=True, slots=True)
class Pom(Generic[Row, Column]):
    """For each entry, a distribution over ranks, best rank first (:clause:`POM-1`)."""

    p: Floats
    """``(..., rows, columns, ranks)``. Only :func:`add` writes to it."""


def empty_ranks(batch: tuple[int, ...], rows: int, columns: int, ranks: int) -> Floats:
    """The probabilities of POMs that know nothing (:clause:`POM-1`)."""
    return np.full((*batch, rows, columns, ranks), 1 / ranks)


def ranking(matrix: Grid[Row, Column]) -> Ints:
    """1 for the largest entries, and one more for each larger value (:clause:`POM-2`)."""
    flat = matrix.values.reshape(*matrix.values.shape[:-2], -1)
    order = np.argsort(-flat, axis=-1)
    falls = np.diff(np.take_along_axis(flat, order, axis=-1), prepend=np.inf) < 0
    ranks = np.take_along_axis(falls.cumsum(axis=-1), order.argsort(axis=-1), axis=-1)
    return ranks.reshape(matrix.values.shape)


def better(ranks: Floats) -> Floats:
    """For each rank, the probability of holding a better one (:clause:`POM-3`)."""
    total = np.zeros(ranks.shape)
    ranks[..., :-1].cumsum(axis=-1, out=total[..., 1:])
    return total


def worse(ranks: Floats) -> Floats:
    """For each rank, the probability of holding a worse one (:clause:`POM-3`)."""
    # One minus the head would lose the digits of a small tail.
    return better(ranks[..., ::-1])[..., ::-1].copy()


def precedence(x: Floats, y: Floats) -> Floats:
    """P(x > y) for the rank distributions of two entries (:clause:`POM-3`)."""
    return np.asarray(np.vecdot(x, worse(y)))


def ranks_at(pom: Pom[Row, Column], entry: Entry[Row, Column]) -> Floats:
    """Each member's rank distribution for its own entry (:clause:`POM-1`)."""
    return np.asarray(pom.p[*batch_index(entry.row.shape), entry.row, entry.column])


def comparisons(pom: Pom[Row, Column], reference: Entry[Row, Column]) -> Grid[Row, Column]:
    """P(x > reference) for every entry x, ``(..., rows, columns)`` (:clause:`POM-3`)."""
    entries = pom.p.reshape(*pom.p.shape[:-3], -1, pom.p.shape[-1])
    return Grid(np.matvec(entries, worse(ranks_at(pom, reference))).reshape(pom.p.shape[:-1]))


def given_order(x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """P(x > y), and the rank distributions of x and y given that order (:clause:`POM-4`)."""
    x_wins, y_loses = x * worse(y), y * better(x)
    chance = x_wins.sum(axis=-1, keepdims=True)
    impossible = chance <= IMPOSSIBLE
    if any_true(impossible):
        empty = 1 / x.shape[-1]
        _, qx, qy = given_order(np.where(impossible, empty, x), np.where(impossible, empty, y))
        return chance, qx, qy
    return chance, x_wins / chance, y_loses / chance


def shift_ranks(x: Floats, y: Floats, delta: Floats) -> tuple[Floats, Floats]:
    """Two rank distributions after evidence of strength delta for x > y (:clause:`POM-4`)."""
    chance, qx, qy = given_order(x, y)
    weight = np.minimum(delta[..., None], np.maximum(1 - chance, 0))
    return flush_negligible((1 - weight) * x + weight * qx), flush_negligible(
        (1 - weight) * y + weight * qy
    )


def flush_negligible(ranks: Floats) -> Floats:
    """The distribution without its negligible probabilities (:clause:`POM-5`)."""
    return ranks * (ranks >= NEGLIGIBLE)


def add(
    pom: Pom[Row, Column], higher: Entry[Row, Column], lower: Entry[Row, Column], delta: Floats
) -> None:
    """Write evidence for ``higher > lower`` into the model, by :func:`shift_ranks`.

    This is add of :clause:`POM-4`. The entries and the strength ``delta`` have one shape: the
    model's batch axes, and then any further axes for several relations that share no entry.
    """
    changes = np.asarray(delta > 0) & ~same_entry(higher, lower)
    update_entries(shift_ranks, pom.p, higher, lower, delta, where=changes)
