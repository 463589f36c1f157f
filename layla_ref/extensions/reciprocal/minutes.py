"""What an agent notes in a meeting, and what it concludes about its own payoffs."""

from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import NDArray

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.extensions.reciprocal.agenda import Agenda, is_small
from layla_ref.extensions.reciprocal.turns import Statistics
from layla_ref.games.security import maximin, security_level


@dataclass(frozen=True, slots=True)
class Minutes:
    """Each member's notes on its last meeting (:clause:`NOTE-1`). They change in place."""

    step: Ints
    rounds: Ints
    """The rounds that this step has taken."""
    absent: Bools
    """The players who did not call, ``(members, players)``."""
    outcomes: NDArray[np.int32]
    """The joint action that ended each of the first steps, ``(members, outcomes, players)``."""
    ratings: NDArray[np.int16]
    """Each player's rating of each outcome, and lastly of its security level."""
    payoffs: Floats
    """The member's own payoff in each outcome, and lastly its security level."""
    own_ratings: Ints
    last_payoff: Floats
    noise: Floats
    """The variance of its payoff for one and the same joint action."""
    explored: Statistics
    candidates: Bools
    """The actions that may yet become its rest, ``(members, actions)``."""
    untried: Bools
    """The actions that it still wants to try on its turn."""
    turn_payoffs: Floats


def blank_minutes(members: int, actions: int, agenda: Agenda) -> Minutes:
    """Minutes in which everything is 0."""
    rated, players = agenda.outcomes + 1, agenda.tour.shape[1]
    by_action = members, actions
    return Minutes(
        step=np.zeros(members, np.int64),
        rounds=np.zeros(members, np.int64),
        absent=np.zeros((members, players), np.bool_),
        outcomes=np.zeros((members, agenda.outcomes, players), np.int32),
        ratings=np.zeros((members, rated, players), np.int16),
        payoffs=np.zeros((members, rated)),
        own_ratings=np.zeros((members, rated), np.int64),
        last_payoff=np.zeros(members),
        noise=np.zeros(members),
        explored=Statistics(np.zeros(by_action, np.int64), *np.zeros((2, *by_action))),
        candidates=np.zeros(by_action, np.bool_),
        untried=np.zeros(by_action, np.bool_),
        turn_payoffs=np.zeros(by_action),
    )


def security_of(payoffs: Floats, own: Ints, action_counts: tuple[int, ...], seat: int) -> float:
    """What a seat can make sure of, judging by the outcomes of a meeting (:clause:`NOTE-2`).

    ``payoffs`` and ``own`` hold its payoff and its action in each outcome.
    """
    if not is_small(action_counts):
        return float(max(payoffs[own == own[0]].min(), payoffs[own == own[-1]].min()))
    return table_security(payoffs[1:], action_counts, seat)


def table_security(payoffs: Floats, action_counts: tuple[int, ...], seat: int) -> float:
    """A seat's security level, given its payoff in every joint action (:clause:`NOTE-2`)."""
    actions = action_counts[seat]
    by_action = payoffs.reshape(prod(action_counts[:seat]), actions, -1).swapaxes(0, 1)
    table = by_action.reshape(actions, -1)
    return float(security_level(maximin(table), table))
