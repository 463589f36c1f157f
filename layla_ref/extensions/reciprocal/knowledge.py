"""One agent's estimate of its own payoff function, when its exploration ends."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.choice import best
from layla_ref.extensions.reciprocal.effects import (
    Effects,
    Sample,
    explains_peers,
    learned,
    predicted,
)
from layla_ref.extensions.reciprocal.memory import Diary, Table, strides_of
from layla_ref.games.security import maximin, security_level
from layla_ref.utility.samples import target


@dataclass(frozen=True, slots=True)
class Knowledge:
    """Both utility models, with payoffs scaled so that those seen run from 0 to 1."""

    action_counts: tuple[int, ...]
    seat: int
    table: Table
    effects: Effects
    interchangeable: bool
    accurate: bool
    """Whether the model fits well enough to be believed far from its data."""
    stubborn_peer: bool
    """Whether a peer that has a choice never made use of it."""


def knowledge_of(
    diary: Diary, table: Table, action_counts: tuple[int, ...], seat: int, pooling: bool
) -> Knowledge:
    """Scale the payoffs and fit the model. There must be a peer (:clause:`KNOW-1`)."""
    joint, low, high = diary.joint.astype(np.int64), diary.payoff.min(), diary.payoff.max()
    peers, peer_actions = np.delete(joint, seat, axis=1), np.delete(action_counts, seat)
    payoff = target(diary.payoff, low, high)
    sample = Sample(joint[:, seat], peers, payoff, action_counts[seat], peer_actions)
    scaled = Table(table.visits, target(np.where(table.visits, table.mean, low), low, high))
    stubborn = bool(((np.ptp(peers, axis=0) == 0) & (peer_actions > 1)).any())
    effects, interchangeable = learned(sample, pooling)
    accurate = explains_peers(sample, effects)
    return Knowledge(action_counts, seat, scaled, effects, interchangeable, accurate, stubborn)


def estimate(known: Knowledge, joint: Ints) -> Floats:
    """The table's payoff where it has one, and else the model's (:clause:`KNOW-2`)."""
    modelled = predicted(known.effects, joint[..., known.seat], np.delete(joint, known.seat, -1))
    if not known.table.mean.size:
        return modelled
    cell = joint @ strides_of(known.action_counts)
    return np.where(known.table.visits[cell] > 0, known.table.mean[cell], modelled)


def whole_table(known: Knowledge) -> Floats:
    """The estimate for every cell of a small game (:clause:`KNOW-2`)."""
    cell = np.arange(known.table.mean.size)[:, None]
    return estimate(known, cell // strides_of(known.action_counts) % known.action_counts)


def cells_along(known: Knowledge, player: int) -> Ints:
    """The cells of a small game, as ``(what the rest do, the player's action)``."""
    count, stride = known.action_counts[player], strides_of(known.action_counts)[player]
    cells = np.arange(known.table.mean.size).reshape(-1, count, stride)
    return cells.swapaxes(1, 2).reshape(-1, count)


def first_best(scores: Floats, candidates: Bools) -> Ints:
    """The lowest of the candidates that tie for the best score, so that like minds agree."""
    return np.asarray(best(scores, candidates).argmax(axis=-1))


def floor_of(known: Knowledge) -> Floats:
    """The security level against what the peers have been seen to do (:clause:`KNOW-3`)."""
    effects = known.effects
    if known.table.mean.size:
        cells = cells_along(known, known.seat)
        faced = whole_table(known)[cells[known.table.visits[cells].any(axis=1)]].T[effects.tried]
        return security_level(maximin(faced), faced)
    extremes = np.stack([first_best(sign * effects.help, effects.seen) for sign in (-1, 1)])
    tried = np.flatnonzero(effects.tried)
    return np.asarray(predicted(effects, tried[:, None], extremes).min(axis=1).max())
