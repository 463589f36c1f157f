"""OPT, the socially coherent joint actions: the alpha-core of a payoff table."""

from collections.abc import Iterator

import numpy as np

from layla_ref.arrays import Bools, Floats
from layla_ref.games.dominance import distinct, exceeded


def guarantees(table: Floats) -> Iterator[tuple[list[int], Floats]]:
    """Each coalition, with the least that its members get for each plan (:clause:`CORE-1`).

    The array is ``[action of each member, ..., member]``. The grand coalition comes first.
    """
    return _with_subsets(list(range(table.shape[-1])), table, 0)


def _with_subsets(
    members: list[int], least: Floats, staying: int
) -> Iterator[tuple[list[int], Floats]]:
    """The coalition and those within it that keep its first few members, each once."""
    if members:
        yield members, least
    for place in range(staying, len(members)):
        without = np.delete(least, place, axis=-1).min(axis=place)
        yield from _with_subsets(members[:place] + members[place + 1 :], without, place)


def alpha_core(table: Floats) -> Bools:
    """Where no coalition can guarantee more to all its members (:clause:`CORE-2`)."""
    vectors, place = distinct(table)
    stable = np.arange(len(vectors))
    for members, least in guarantees(table):
        plans = vectors if least is table else least.reshape(-1, len(members))
        stable = stable[~exceeded(vectors[:, members][stable], plans)]
    return np.isin(place, stable)
