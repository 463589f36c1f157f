"""A deal in force: a cycle of the meeting's outcomes, interrupted only by amends."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.choice import TIE
from layla_ref.extensions.reciprocal import sanctions
from layla_ref.extensions.reciprocal.bargaining import LONGEST_CYCLE, nash_cycle
from layla_ref.extensions.reciprocal.minutes import Minutes

SURPRISES = 4
"""So many surprising payoffs in a row, for one outcome, show that the game has changed."""


@dataclass(frozen=True, slots=True)
class Deal:
    """Each member's deal. All but the last two fields are alike for all who were at the meeting."""

    cycle: Ints
    """The outcome of each round of the cycle, padded to a common length."""
    length: Ints
    outcome: Ints
    """The outcome that is due in this round."""
    debts: Ints
    """What each player owes for its lapses, in points of rating."""
    victims: Ints
    """To whom it owes that."""
    value: Floats
    """The member's mean payoff over the cycle."""
    surprises: Ints
    """For each outcome, how many of its latest payoffs in a row were surprising."""


def blank_deal(members: int, players: int, outcomes: int) -> Deal:
    """No deal yet."""
    return Deal(
        cycle=np.zeros((members, max(LONGEST_CYCLE, players)), np.int64),
        length=np.zeros(members, np.int64),
        outcome=np.zeros(members, np.int64),
        debts=np.zeros((members, players), np.int64),
        victims=np.zeros((members, players), np.int64),
        value=np.zeros(members),
        surprises=np.zeros((members, outcomes), np.int64),
    )


def strike(deal: Deal, minutes: Minutes, who: Ints, top: int) -> Bools:
    """Work out the deal that a meeting leads to, and say who accepts it (:clause:`DEAL-1`)."""
    solved: dict[bytes, list[int]] = {}  # members who heard the same ratings get the same cycle
    for member in who:
        ratings = minutes.ratings[member][:, ~minutes.absent[member]]
        key = ratings.tobytes()
        if key not in solved:
            solved[key] = nash_cycle((ratings[:-1] - ratings[-1]) / top)
        cycle = solved[key]
        deal.cycle[member, : len(cycle)], deal.length[member] = cycle, len(cycle)
        deal.value[member] = minutes.payoffs[member, cycle].mean()
    deal.debts[who], deal.surprises[who], deal.outcome[who] = 0, 0, deal.cycle[who, 0]
    span = np.ptp(minutes.payoffs[who], axis=-1)
    # A player who claims that no outcome beats playing alone would be let off every duty.
    credible = (minutes.ratings[who, -1] < top) | minutes.absent[who]
    pays = deal.value[who] >= minutes.payoffs[who, -1] - TIE * span
    return np.asarray(pays & credible.all(axis=-1))


def game_has_changed(deal: Deal, minutes: Minutes, who: Ints, payoff: Floats) -> Bools:
    """Compare the payoff of a round without lapses with the meeting's (:clause:`DEAL-3`)."""
    at = who, deal.outcome[who]
    margin = 4 * np.sqrt(minutes.noise[who]) + TIE * np.abs(payoff)
    surprises = (deal.surprises[at] + 1) * (np.abs(payoff - minutes.payoffs[at]) > margin)
    deal.surprises[at] = surprises
    return np.asarray(surprises >= SURPRISES)


def harm_done(deal: Deal, minutes: Minutes, who: Ints, payoff: Floats) -> Floats:
    """How much a round with lapses harmed each member (:clause:`DEAL-2`)."""
    expected = np.maximum(minutes.payoffs[who, deal.outcome[who]], deal.value[who])
    return sanctions.harm(expected - payoff, deal.value[who] - minutes.payoffs[who, -1])


def charge(deal: Deal, minutes: Minutes, who: Ints, lapses: Bools, top: int) -> None:
    """Put the lapses of the last round on the players' accounts (:clause:`DEAL-2`)."""
    ratings = minutes.ratings[who, deal.outcome[who]].astype(np.int64)
    absent = minutes.absent[who]
    deal.debts[who] = sanctions.add_debts(deal.debts[who], lapses & ~absent, ratings, top)
    victim = sanctions.victim(lapses | absent, ratings)
    deal.victims[who] = np.where(lapses, victim[:, None], deal.victims[who])


def advance(deal: Deal, minutes: Minutes, who: Ints, age: Ints) -> None:
    """Go on to the next round of the cycle, or to amends in its place (:clause:`DEAL-2`)."""
    deal.outcome[who] = deal.cycle[who, age % deal.length[who]]
    debts = deal.debts[who]
    if not debts.any():
        return
    who = who[debts.any(axis=-1)]
    due = minutes.ratings[who, deal.outcome[who]]
    debtor = np.where(deal.debts[who] > 0, due, -1).argmax(axis=-1)
    debtor_ratings = minutes.ratings[who, :-1, debtor].astype(np.int64)
    victim_ratings = minutes.ratings[who, :-1, deal.victims[who, debtor]].astype(np.int64)
    amends = sanctions.amends(victim_ratings, debtor_ratings)
    row = np.arange(len(who))
    payment = np.maximum(due[row, debtor] - debtor_ratings[row, amends], 0)
    deal.outcome[who] = np.where(payment > 0, amends, deal.outcome[who])
    deal.debts[who, debtor] = np.maximum(deal.debts[who, debtor] - payment, 0)
