"""Which payoff vectors some other vector reaches for every player, without trying all pairs."""

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints

_BLOCK = 1024


def distinct(payoffs: Floats) -> tuple[Floats, Ints]:
    """The different vectors of ``(..., players)`` in order, and the place of each among them.

    The order is lexicographic, with the last player first (:clause:`PARETO-2`).
    """
    rows = payoffs.reshape(-1, payoffs.shape[-1])
    order = np.lexsort(rows.T)
    ordered, place = rows[order], np.empty_like(order)
    is_new = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
    place[order] = np.cumsum(is_new) - 1
    return ordered[is_new], place.reshape(payoffs.shape[:-1])


def reached(goals: Floats, offers: Floats, block: int = _BLOCK) -> Bools:
    """For each goal, whether one offer is as high in every column (:clause:`PARETO-1`).

    Both have a row for each vector. ``block`` affects only the speed.
    """
    found = np.zeros(len(goals), np.bool_)
    if not len(goals) or not len(offers):
        return found
    if goals.shape[1] == 1:
        return np.asarray(goals[:, 0] <= offers.max())
    if len(offers) <= block:
        return _reached_by_few(goals, offers)
    low, high = np.array_split(offers[np.argsort(offers[:, 0])], 2)
    above = goals[:, 0] > high[0, 0]
    found[above] = reached(goals[above], high, block)
    # Every high offer meets the other goals in the first column, so that column is settled.
    found[~above] = reached(goals[~above, 1:], high[:, 1:], block)
    left = ~above & ~found
    found[left] = reached(goals[left], low, block)
    return found


def exceeded(goals: Floats, offers: Floats) -> Bools:
    """For each goal, whether one offer is higher in every column (:clause:`PARETO-1`)."""
    useful = (offers > goals.min(axis=0, initial=np.inf)).all(axis=1)
    return reached(np.nextafter(goals, np.inf), offers[useful])


def _reached_by_few(goals: Floats, offers: Floats) -> Bools:
    """Intersect, column by column, the sets of offers that are high enough. A set is a bit row."""
    count = len(offers)
    word, bit = np.divmod(np.arange(count, dtype=np.uint64), 64)
    common = np.full((len(goals), int(word.max()) + 1), ~np.uint64())
    for wanted, offered in zip(goals.T, offers.T, strict=True):
        order = np.argsort(offered)
        below = np.zeros((count + 1, common.shape[1]), np.uint64)
        below[np.arange(count) + 1, word[order]] = 1 << bit[order]
        np.cumsum(below, axis=0, out=below)
        common &= (below[-1] - below).take(np.searchsorted(offered[order], wanted), axis=0)
    return np.asarray(common.any(axis=1))
