"""What one agent concludes from its exploration: which deals would be worth its while."""

from dataclasses import dataclass, replace

import numpy as np

from layla_ref.arrays import Bools, Floats, Grid, Ints
from layla_ref.choice import TIE, best
from layla_ref.extensions.reciprocal.knowledge import (
    Knowledge,
    cells_along,
    estimate,
    first_best,
    floor_of,
    whole_table,
)
from layla_ref.extensions.reciprocal.memory import cell_count, is_tiny
from layla_ref.extensions.reciprocal.settings import ReciprocalSettings
from layla_ref.social.gains import extremes_of, gain

TURNS, ALIKE, HAGGLED, NO_DEAL = range(4)
"""Where a deal comes from."""

CONVENTIONS = np.array([TURNS, ALIKE])
"""The deals that an agent works out alone."""

WORTHLESS, UNTRIED = -1e9, 1e9
"""The worth of a deal that is out of the question, and of one that only a trial can price."""

_MODEL_ERROR = 0.02
_ABOVE_ALL = 2.0


@dataclass(frozen=True, slots=True)
class Prospects:
    """One agent's options, or with a leading axis those of a batch. Payoffs are scaled."""

    floor: Floats
    """What the agent can make sure of alone."""
    rests: Ints
    """What each convention has the players rest on, ``(2, players)``."""
    liking: Ints
    """What the agent plays on its turn."""
    helpful: Bools
    """The actions that it could accept as a player's rest, ``(players, most actions)``."""
    interchangeable: Bools
    promise: Floats
    """What each convention should pay, ``(2,)``."""
    bar: Floats
    """What it has to pay in its trial, ``(2,)``."""
    appeal: Floats
    """The payoff of each joint action that the agent could settle for, ``(cells,)``."""
    reach: Floats
    """The best appeal under each own action, ``(actions,)``."""


def no_prospects(batch: tuple[int, ...], action_counts: tuple[int, ...], seat: int) -> Prospects:
    """Nothing is worth a deal (:clause:`PROS-5`)."""
    players = len(action_counts)
    return Prospects(
        floor=np.zeros(batch),
        rests=np.zeros((*batch, 2, players), np.int64),
        liking=np.zeros(batch, np.int64),
        helpful=np.zeros((*batch, players, max(action_counts)), np.bool_),
        interchangeable=np.zeros(batch, np.bool_),
        promise=np.full((*batch, 2), WORTHLESS),
        bar=np.zeros((*batch, 2)),
        appeal=np.full((*batch, cell_count(action_counts)), WORTHLESS),
        reach=np.full((*batch, action_counts[seat]), WORTHLESS),
    )


def giving_and_taking(known: Knowledge) -> tuple[Ints, Ints]:
    """The joint actions in which all help, and in which all do as they like (:clause:`PROS-1`)."""
    effects = known.effects
    helpful, harmful = (first_best(sign * effects.help, effects.seen) for sign in (1, -1))
    liking, modest = (first_best(sign * effects.base, effects.tried) for sign in (1, -1))
    if not known.interchangeable:
        return np.insert(helpful, known.seat, modest), np.insert(harmful, known.seat, liking)
    players, gift = len(known.action_counts), helpful[0]
    if is_tiny(known.action_counts):  # the table is exact where the model is not
        own, others = np.indices(known.action_counts[:2]).reshape(2, -1, 1)
        payoffs = estimate(known, np.where(np.arange(players) == known.seat, own, others))
        dream = first_best(payoffs, np.outer(effects.tried, effects.seen[0]).ravel())
        liking, gift = own[dream, 0], others[dream, 0]
    return np.full(players, gift), np.full(players, liking)


def helpful_actions(known: Knowledge) -> Bools:
    """Each player's actions whose gain is at least a half (:clause:`PROS-1`)."""
    effects = known.effects
    least = np.where(effects.seen, effects.help, np.inf).min(axis=-1, keepdims=True)
    gains = gain(extremes_of(Grid(np.where(effects.seen, effects.help, least))), optimism=1).values
    helpful = np.zeros((len(known.action_counts), max(known.action_counts)), np.bool_)
    helpful[np.arange(len(helpful)) != known.seat, : gains.shape[-1]] = gains >= 1 / 2
    helpful[known.seat] = known.interchangeable & helpful[known.seat - 1]
    return helpful


def all_alike(known: Knowledge, giving: Ints) -> Ints:
    """The best action for all to play; among unlike peers, all give (:clause:`PROS-2`)."""
    if not known.interchangeable:
        return giving
    diagonal = np.repeat(np.arange(known.action_counts[0])[:, None], len(known.action_counts), 1)
    candidates = known.effects.tried & known.effects.seen[0]
    return np.asarray(diagonal[first_best(estimate(known, diagonal), candidates)])


def promises(
    known: Knowledge, floor: Floats, giving: Ints, taking: Ints, alike: Ints
) -> tuple[Floats, Floats]:
    """What the two conventions should pay, and the least that they must (:clause:`PROS-3`)."""
    of_alike = estimate(known, alike)
    if is_tiny(known.action_counts):
        of_turns = estimate(known, np.where(np.eye(len(giving)), taking, giving)).mean()
        promise = expected = np.array([of_turns, of_alike])
    else:
        of_alike = np.where(of_alike > floor + _MODEL_ERROR, of_alike, floor)
        giving_pays = known.accurate and (alike == giving).all() and of_alike > floor
        # Exploration hardly comes near a round in which one takes and all others give.
        promise = np.array([floor + _MODEL_ERROR if giving_pays else UNTRIED, of_alike])
        expected = np.full(2, of_alike)
    worthwhile = (promise > floor + TIE) & [(giving != taking).all(), True]
    return np.where(worthwhile, promise, WORTHLESS), (floor + expected) / 2


def appeal_of(known: Knowledge, floor: Floats) -> Floats:
    """Settle for what beats the floor, but make no sacrifice to a free rider (:clause:`PROS-4`)."""
    payoffs, visited = whole_table(known), known.table.visits > 0
    best_reply, all_give = np.ones((2, len(payoffs)), np.bool_)
    for player in range(len(known.action_counts)):
        cells = cells_along(known, player)
        if player == known.seat:
            best_reply[cells] = best(payoffs[cells], np.ones(cells.shape, np.bool_))
        else:
            # An unvisited cell is no evidence that the peer could have done worse by the agent.
            seen = extremes_of(Grid(np.where(visited[cells], payoffs[cells], _ABOVE_ALL)))
            powerless = seen.highest - seen.lowest <= TIE
            all_give[cells] &= (seen.maxgain > TIE) | powerless[:, None]
    return np.where(visited & (payoffs > floor + TIE) & (best_reply | all_give), payoffs, WORTHLESS)


def prospects_of(known: Knowledge, settings: ReciprocalSettings) -> Prospects:
    """All that the agent concludes (:clause:`PROS-5`)."""
    floor, (giving, taking) = floor_of(known), giving_and_taking(known)
    alike = all_alike(known, giving)
    promise, bar = promises(known, floor, giving, taking, alike)
    offered = np.array([settings.turns, True]) & (not known.stubborn_peer)
    prospects = replace(
        no_prospects((), known.action_counts, known.seat),
        floor=floor,
        rests=np.stack([giving, alike]),
        liking=taking[known.seat],
        helpful=helpful_actions(known) & (not is_tiny(known.action_counts)),
        interchangeable=np.asarray(known.interchangeable),
        promise=np.where(offered, promise, WORTHLESS),
        bar=bar,
    )
    if not (settings.haggling and known.table.mean.size):
        return prospects
    appeal = appeal_of(known, floor)
    return replace(prospects, appeal=appeal, reach=appeal[cells_along(known, known.seat)].max(0))
