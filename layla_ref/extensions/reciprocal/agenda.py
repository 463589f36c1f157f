"""The search for a deal: what an agent asks for, and for how long."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.choice import TIE
from layla_ref.extensions.reciprocal.prospects import CONVENTIONS, NO_DEAL, WORTHLESS, Prospects

_LONGEST_HAGGLE = 600


@dataclass(frozen=True, slots=True)
class Agenda:
    """How far a search has got. Payoffs are scaled as in the prospects."""

    grace: Ints
    """For how many more rounds it would wait for peers that still explore."""
    time_left: Ints
    """The rounds of search after that."""
    worth: Floats
    """Of each convention: its promise, unless it has failed its trial, ``(..., 2)``."""
    patience: Ints
    """The rounds left for offering each convention, ``(..., 2)``."""
    aspiration: Floats
    concession: Floats
    """How far the aspiration falls in a round."""


def opened(prospects: Prospects, span: int, patience: int) -> Agenda:
    """Ask for the most at first (:clause:`SEEK-1`)."""
    top, haggle = prospects.reach.max(axis=-1), min(span, _LONGEST_HAGGLE)
    conventions = (prospects.promise > WORTHLESS).sum(axis=-1)
    # A haggler also stays while a peer goes through conventions that it does not share.
    time = np.where(top > WORTHLESS, haggle + 2 * patience, patience * conventions)
    return Agenda(
        grace=span * (time > 0),
        time_left=time,
        worth=prospects.promise.copy(),
        patience=np.full(prospects.promise.shape, patience),
        aspiration=top,
        concession=np.maximum(top - prospects.floor, 0) / haggle,
    )


def favourite(worth: Floats) -> Ints:
    """The convention that is worth most, if any is worth anything (:clause:`SEEK-2`)."""
    top = worth.max(axis=-1)
    return np.where(top > WORTHLESS, (worth >= top[..., None] - TIE).argmax(axis=-1), NO_DEAL)


def satisfies(agenda: Agenda, worth: Floats) -> Bools:
    """Which of some worths, ``(..., options)``, the search would now take (:clause:`SEEK-2`)."""
    enough = (worth > WORTHLESS) & (worth >= agenda.aspiration[..., None] - TIE)
    return enough & (agenda.time_left > 0)[..., None]


def on_offer(agenda: Agenda) -> Ints:
    """The best convention that satisfies and that there is patience for (:clause:`SEEK-2`)."""
    is_open = satisfies(agenda, agenda.worth) & (agenda.patience > 0)
    return favourite(np.where(is_open, agenda.worth, WORTHLESS))


def bids(agenda: Agenda, reach: Floats) -> Bools:
    """While haggling, the own actions under which some outcome satisfies (:clause:`SEEK-2`)."""
    return np.asarray(satisfies(agenda, reach) & (on_offer(agenda) == NO_DEAL)[..., None])


def aged(agenda: Agenda, settled: Bools) -> Agenda:
    """A round uses up grace, or else patience, or else aspiration (:clause:`SEEK-3`)."""
    grace = np.where(settled.all(axis=-1), 0, np.maximum(agenda.grace - 1, 0))
    runs, offer = grace == 0, on_offer(agenda)
    return Agenda(
        grace=grace,
        time_left=np.maximum(agenda.time_left - runs, 0),
        worth=agenda.worth,
        patience=agenda.patience - (runs[..., None] & (offer[..., None] == CONVENTIONS)),
        aspiration=agenda.aspiration - agenda.concession * (runs & (offer == NO_DEAL)),
        concession=agenda.concession,
    )
