"""Builders for the tests of the reciprocal agent."""

from dataclasses import replace

import numpy as np

from layla_ref.extensions.reciprocal.agenda import opened
from layla_ref.extensions.reciprocal.knowledge import knowledge_of
from layla_ref.extensions.reciprocal.memory import Diary, Table, cell_count
from layla_ref.extensions.reciprocal.prospects import WORTHLESS, no_prospects
from layla_ref.games.normal_form import TableGame


def explored(game, seat=0, rounds=600, constant=None, pooling=True):
    """What a seat knows after uniform play. ``constant`` maps seats to the one action they play."""
    counts = game.action_counts
    joint = np.random.default_rng(0).integers(counts, size=(rounds, len(counts)))
    for player, action in (constant or {}).items():
        joint[:, player] = action
    payoff = game.payoffs(joint)[:, seat]
    table = Table(np.zeros(cell_count(counts), np.int64), np.zeros(cell_count(counts)))
    if table.mean.size:
        cell = np.ravel_multi_index(joint.T, counts)
        np.add.at(table.visits, cell, 1)
        table.mean[cell] = payoff
    return knowledge_of(Diary(joint.astype(np.uint16), payoff), table, counts, seat, pooling)


def relabelled(game, *seats):
    """The game with the order of some seats' actions reversed."""
    return TableGame(np.flip(game.table, seats))


def zero_sum(payoffs):
    return TableGame(np.stack([payoffs, np.negative(payoffs)], axis=-1))


def search(promise=(WORTHLESS, WORTHLESS), reach=(WORTHLESS, WORTHLESS), **changes):
    """One agent's agenda with a floor of 0.2, a span of 100 and a patience of 10."""
    prospects = replace(
        no_prospects((), (2, 2), 0),
        floor=np.array(0.2),
        promise=np.array(promise),
        reach=np.array(reach),
    )
    changes = {name: np.array(value) for name, value in changes.items()}
    return replace(opened(prospects, span=100, patience=10), **changes)
