"""Gain models: what a peer's actions are worth to the agent."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import (
    Floats,
    Grid,
    Ints,
    Number,
    Own,
    Peer,
    Vector,
    any_true,
    cap_in_place,
    row_extremes,
)
from layla_ref.batch.state import select
from layla_ref.choice import TIE
from layla_ref.settings import PayoffScale


@dataclass(frozen=True, slots=True)
class Extremes:
    """The extremes of payoff over some contexts, a context being what all others do."""

    mingain: Floats
    """``(..., own, peer)``"""
    maxgain: Floats
    """``(..., own, peer)``"""
    lowest: Vector[Own]
    """The least payoff under each own action, ``(..., own)``."""
    highest: Vector[Own]
    """``(..., own)``"""


@dataclass(frozen=True, slots=True)
class GainMemory:
    """The extremes over the last two epochs. Each epoch is twice as long as the one before."""

    contexts: Ints
    older: Extremes
    newer: Extremes


def extremes_of(payoffs: Grid[Own, Peer]) -> Extremes:
    """The extremes over one context (:clause:`GAIN-1`)."""
    lowest, highest = row_extremes(payoffs.values)
    advantage = payoffs.values - lowest[..., None]
    return Extremes(advantage, advantage, lowest, highest)


def merge_extremes(first: Extremes, second: Extremes) -> Extremes:
    """The extremes over the contexts of both (:clause:`GAIN-1`)."""
    return Extremes(
        np.minimum(first.mingain, second.mingain),
        np.maximum(first.maxgain, second.maxgain),
        np.minimum(first.lowest, second.lowest),
        np.maximum(first.highest, second.highest),
    )


def gain(extremes: Extremes, optimism: Number, scale: PayoffScale = "zero") -> Grid[Own, Peer]:
    """The weighted gain as a share of the risk (:clause:`GAIN-2`, :clause:`GAIN-3`)."""
    risk = extremes.highest - extremes.lowest
    if scale == "zero":
        size = np.maximum(np.abs(extremes.highest), np.abs(extremes.lowest))
    else:
        size = (extremes.highest.max(axis=-1) - extremes.lowest.min(axis=-1))[..., None]
    weight = np.asarray(optimism)[..., None, None]
    weighted = weight * extremes.maxgain + (1 - weight) * extremes.mingain
    return Grid(cap_in_place(weighted / np.where(risk > TIE * size, risk, np.inf)[..., None], 1))


def exact_gains(payoffs: Floats, optimism: float) -> Grid[Own, Peer]:
    """The gains of one table ``payoffs[own, peer, third player, ...]`` (:clause:`GAIN-2`)."""
    contexts = np.moveaxis(payoffs.reshape(*payoffs.shape[:2], -1), -1, 0)
    each = extremes_of(Grid(contexts))
    overall = Extremes(
        each.mingain.min(axis=0),
        each.maxgain.max(axis=0),
        each.lowest.min(axis=0),
        each.highest.max(axis=0),
    )
    return gain(overall, optimism)


def empty_memory(batch: tuple[int, ...], own: int, peer: int) -> GainMemory:
    """The memory before any context; its gains are all 0 (:clause:`GAIN-4`)."""
    nothing = extremes_of(Grid(np.zeros((*batch, own, peer))))
    return GainMemory(np.zeros(batch, np.int64), nothing, nothing)


def update_gm(memory: GainMemory, payoffs: Grid[Own, Peer]) -> GainMemory:
    """UPDATEGM: take in the estimated payoffs of one more context (:clause:`GAIN-4`)."""
    contexts, seen = memory.contexts + 1, extremes_of(payoffs)
    older, newer = memory.older, merge_extremes(memory.newer, seen)
    if any_true(new_epoch := np.bitwise_count(contexts) == 1):
        older = select(contexts == 1, seen, select(new_epoch, memory.newer, older))
        newer = select(new_epoch, seen, newer)
    return GainMemory(contexts, older, newer)


def running_gains(
    memory: GainMemory, optimism: Number, scale: PayoffScale = "zero"
) -> Grid[Own, Peer]:
    """s0, ``(..., own, peer)``: the gains over the remembered contexts (:clause:`GAIN-4`).

    ``optimism`` is lambda, the weight of the best gain against the worst. ``scale`` is the
    setting ``payoff_scale``, which matters here only to risks of the size of rounding errors.
    """
    return gain(merge_extremes(memory.older, memory.newer), optimism, scale)


def mean_gain(gains: Grid[Own, Peer]) -> Floats:
    """The mean entry of s0: how much the peer's actions matter at all (:clause:`GAIN-5`)."""
    return np.asarray(gains.values.mean(axis=(-2, -1)))
