"""How draws become choices, and what counts as a tie."""

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints

TIE = 1e-9
"""Quantities of order one that differ by no more than this are tied."""


def uniform_index(draw: Floats, count: int | Ints) -> Ints:
    """One of ``0 .. count - 1``, each as likely as the next (:clause:`CHOICE-1`)."""
    return np.floor(draw * count).astype(np.int64)


def weighted_index(draw: Floats, weights: Floats) -> Ints:
    """An index with probability in proportion to its weight (:clause:`CHOICE-2`)."""
    running = weights.cumsum(axis=-1)
    return np.asarray((running > draw[..., None] * running[..., -1:]).argmax(axis=-1))


def best(scores: Floats, candidates: Bools) -> Bools:
    """The candidates that are tied for the highest score (:clause:`CHOICE-3`)."""
    top = np.where(candidates, scores, -np.inf).max(axis=-1, keepdims=True)
    return np.asarray(candidates & (scores >= top - TIE))


def pick(draw: Floats, candidates: Bools) -> Ints:
    """One of the candidates, each as likely as the next (:clause:`CHOICE-4`)."""
    return weighted_index(draw, candidates.astype(np.float64))


def lead(scores: Floats, candidates: Bools) -> Floats:
    """The margin by which the tied best candidates beat all others (:clause:`CHOICE-5`)."""
    top = scores.max(axis=-1, where=candidates, initial=-np.inf)
    losers = candidates & ~best(scores, candidates)
    return np.asarray((top[..., None] - scores).min(axis=-1, where=losers, initial=np.inf))
