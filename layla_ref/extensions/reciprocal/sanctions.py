"""Sanctions: a player who lapses makes amends, and one who does too much harm loses the deal."""

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints, ratio

TOLERANCE = 0.03
"""The harm by each player that is forgiven in a round."""


def harm(shortfall: Floats, gain: Floats) -> Floats:
    """A shortfall as a share of what the deal gains the agent, up to 1 (:clause:`SANCTION-1`)."""
    return ratio(shortfall, np.maximum(gain, shortfall), shortfall > 0, 0)


def update_grievances(grievances: Floats, harms: Floats, slip_rate: Floats) -> Floats:
    """Add the harm that each player did, and forgive a little (:clause:`SANCTION-1`)."""
    return np.maximum(grievances + harms - (TOLERANCE + 2 * slip_rate)[..., None], 0)


def add_debts(debts: Ints, lapses: Bools, ratings: Ints, top: int) -> Ints:
    """A player who lapses owes the most that it could have gained (:clause:`SANCTION-2`)."""
    return np.asarray(np.minimum(debts + lapses * (top - ratings), 2 * top))


def victim(lapses: Bools, ratings: Ints) -> Ints:
    """Of those who kept to the outcome, the one who rated it highest (:clause:`SANCTION-2`)."""
    return np.asarray(np.where(lapses, -1, ratings).argmax(axis=-1))


def amends(victim_ratings: Ints, debtor_ratings: Ints) -> Ints:
    """The outcome that is best for the victim and worst for the debtor (:clause:`SANCTION-3`)."""
    return np.asarray((2 * victim_ratings - debtor_ratings).argmax(axis=-1))
