from itertools import combinations

import numpy as np
import pytest
from hypothesis import given

from layla_ref.games import classic
from layla_ref.games.core import alpha_core, guarantees
from tests.games.tables import joints, members, tables


def guaranteed(table):
    """The least payoffs of the members, by coalition and plan."""
    seats, least = range(table.shape[-1]), {}
    for coalition in (c for size in seats for c in combinations(seats, size + 1)):
        plans = least[coalition] = {}
        for joint in joints(table):
            plan, payoffs = tuple(joint[i] for i in coalition), table[joint][list(coalition)]
            plans[plan] = np.minimum(plans.get(plan, payoffs), payoffs)
    return least


@pytest.mark.clause("CORE-1")
@given(tables())
def test_each_coalition_comes_once_with_its_guarantees(table):
    expected, found = guaranteed(table), list(guarantees(table))
    assert sorted(tuple(coalition) for coalition, _ in found) == sorted(expected)
    for coalition, least in found:
        for plan, payoffs in expected[tuple(coalition)].items():
            assert least[plan].tolist() == payoffs.tolist()


@pytest.mark.clause("CORE-2")
@given(tables())
def test_the_core_follows_the_definition(table):
    blocked = np.zeros(table.shape[:-1], bool)
    for coalition, plans in guaranteed(table).items():
        for least in plans.values():
            blocked |= (least > table[..., list(coalition)]).all(axis=-1)
    assert members(alpha_core(table)) == members(~blocked)


@pytest.mark.clause("CORE-2")
@pytest.mark.parametrize(
    ("game", "core"),
    [
        (classic.prisoners_dilemma(), [(0, 0)]),
        (classic.stag_hunt(), [(0, 0)]),
        (classic.chicken(), [(0, 0), (0, 1), (1, 0)]),
    ],
)
def test_textbook_games(game, core):
    assert members(alpha_core(game.table)) == core


@pytest.mark.clause("CORE-2")
def test_pairs_that_outbid_each_other_leave_the_core_empty():
    """Action 0 names the next player, action 1 the one before."""
    table = np.zeros((2, 2, 2, 3))
    for joint in joints(table):
        for seat, partner in [(0, 1), (1, 2), (2, 0)]:
            if (joint[seat], joint[partner]) == (0, 1):
                table[*joint, [seat, partner]] = 2, 1
    assert not alpha_core(table).any()


@pytest.mark.clause("CORE-2")
def test_a_player_who_gains_nothing_does_not_help_to_block():
    table = np.array([[(0.0, 0), (1, 0)]])
    assert members(alpha_core(table)) == [(0, 0), (0, 1)]


@pytest.mark.clause("CORE-2")
@given(tables())
def test_opt_gives_each_its_security_level_and_with_two_players_needs_no_more(table):
    players = table.shape[-1]
    vectors = table.reshape(-1, players)
    own = [np.moveaxis(table[..., seat], seat, 0) for seat in range(players)]
    levels = [payoffs.reshape(len(payoffs), -1).min(axis=1).max() for payoffs in own]
    beaten = (vectors > vectors[:, None]).all(axis=-1).any(axis=-1)
    allowed, core = (vectors >= levels).all(axis=-1) & ~beaten, alpha_core(table).ravel()
    assert allowed[core].all()
    assert players > 2 or np.array_equal(core, allowed)
