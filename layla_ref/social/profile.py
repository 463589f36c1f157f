"""Action frequencies, and whether they show a preference."""

import numpy as np

from layla_ref.arrays import Bools, Counts, Floats, Ints, Number, Row, Vector, ratio
from layla_ref.choice import TIE


def update_action_probs(counts: Counts[Row], action: Row, active: Bools) -> Counts[Row]:
    """UPDATEACTIONPROBS: count one more play of the action (:clause:`PROF-1`)."""
    played = np.arange(counts.shape[-1]) == action[..., None]
    return np.asarray(counts + (played & active[..., None]))


def frequencies(counts: Counts[Row]) -> Vector[Row]:
    """Pr: each action's share of the plays; uniform before any (:clause:`PROF-1`)."""
    total = counts.sum(axis=-1, keepdims=True)
    return ratio(counts.astype(np.float64), total, total > 0, 1 / counts.shape[-1])


def spread(frequency: Floats) -> Floats:
    """The squared distance from uniform play (:clause:`PROF-2`)."""
    excess = frequency - 1 / frequency.shape[-1]
    return np.asarray(np.vecdot(excess, excess))


def profile_margin(counts: Ints, threshold: Number, evidence: Number) -> Floats:
    """By how much the spread passes the bar for a sample of this size (:clause:`PROF-3`).

    ``counts``, ``(..., actions)``, says how often the player took each action. ``threshold`` and
    ``evidence`` are the settings ``profile_threshold`` and ``profile_evidence``.
    """
    rounds = np.maximum(counts.sum(axis=-1), 1)
    bar = (1 - 1 / counts.shape[-1]) * np.maximum(threshold, evidence / rounds)
    return np.asarray(spread(frequencies(counts)) - bar)


def is_profiled(margin: Floats) -> Bools:
    """Whether a player shows a preference among its actions (:clause:`PROF-3`)."""
    return margin > TIE


def update_foresight(foresight: Floats, foreseen: Bools, window: int, active: Bools) -> Floats:
    """The running share of the peer's actions that were predicted (:clause:`PROF-4`)."""
    return np.asarray(foresight + active * (foreseen - foresight) / window)


def foresight_margin(foresight: Floats, actions: int, threshold: Number) -> Floats:
    """By how much that share passes a bar between chance and certainty (:clause:`PROF-4`)."""
    return np.asarray(foresight - (1 / actions + threshold * (1 - 1 / actions)))
