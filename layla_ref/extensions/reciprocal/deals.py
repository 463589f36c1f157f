"""A deal gives each player an action to rest on. If it rotates, each in turn may leave it."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints, batch_index


@dataclass(frozen=True, slots=True)
class Deal:
    """A way of playing together (:clause:`DEAL-1`)."""

    rest: Ints
    """``(..., players)``"""
    rotates: Bools


def streaks(streak: Ints, before: Ints, joint: Ints) -> Ints:
    """For how many rounds each player has played what it played last (:clause:`DEAL-2`)."""
    return np.asarray(1 + streak * (joint == before))


def due(deal: Deal, joint: Ints, streak: Ints) -> Bools:
    """Those whose turn is next: the players who have rested longest (:clause:`DEAL-2`)."""
    rested = streak * (joint == deal.rest)
    return np.asarray((rested == rested.max(axis=-1, keepdims=True)) & deal.rotates[..., None])


def part(deal: Deal, is_due: Bools, seat: Ints, liking: Ints, draw: Floats) -> Ints:
    """What the deal asks of a seat. Each of k who are due goes one time in k (:clause:`DEAL-3`)."""
    own = *batch_index(seat.shape), seat
    goes = is_due[own] & (draw * is_due.sum(axis=-1) < 1)
    return np.where(goes, liking, deal.rest[own])


def kept(deal: Deal, is_due: Bools, joint: Ints) -> Bools:
    """The players who did something that the deal could ask of them (:clause:`DEAL-4`)."""
    must_go = is_due & (is_due.sum(axis=-1, keepdims=True) == 1)
    return np.where(joint == deal.rest, ~must_go, is_due)
