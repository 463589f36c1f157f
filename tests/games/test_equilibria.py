import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.games import classic
from layla_ref.games.equilibria import (
    best_replies,
    dominant_action,
    pure_equilibria,
    strict_best_replies,
    strict_equilibria,
    strictly_dominant_action,
)
from tests.games.tables import joints, members, tables


def losses(table, joint, seat):
    """What the player would lose by each other action."""
    others = [action for action in range(table.shape[seat]) if action != joint[seat]]
    return [
        table[joint][seat] - table[*joint[:seat], action, *joint[seat + 1 :]][seat]
        for action in others
    ]


def is_best(table, joint, seat):
    return all(loss >= 0 for loss in losses(table, joint, seat))


def is_strictly_best(table, joint, seat):
    return all(loss > 0 for loss in losses(table, joint, seat))


@pytest.mark.clause("NASH-1", "NASH-2", "NASH-3")
@pytest.mark.parametrize(
    ("replies", "equilibria", "holds"),
    [
        (best_replies, pure_equilibria, is_best),
        (strict_best_replies, strict_equilibria, is_strictly_best),
    ],
)
@given(table=tables())
def test_replies_and_equilibria_follow_the_definitions(replies, equilibria, holds, table):
    seats = range(table.shape[-1])
    for seat in seats:
        assert members(replies(table, seat)) == [a for a in joints(table) if holds(table, a, seat)]
    expected = [a for a in joints(table) if all(holds(table, a, seat) for seat in seats)]
    assert members(equilibria(table)) == expected


@pytest.mark.clause("NASH-4")
@pytest.mark.parametrize(
    ("dominant", "holds"),
    [(dominant_action, is_best), (strictly_dominant_action, is_strictly_best)],
)
@given(table=tables(max_players=3))
def test_dominant_actions_follow_the_definitions(dominant, holds, table):
    for seat in range(table.shape[-1]):
        always = [
            action
            for action in range(table.shape[seat])
            if all(holds(table, a, seat) for a in joints(table) if a[seat] == action)
        ]
        assert dominant(table, seat) == (always[0] if len(always) == 1 else None)


@pytest.mark.clause("NASH-1")
@given(tables())
def test_only_the_order_of_payoffs_matters(table):
    ranks = np.unique(table, return_inverse=True)[1].astype(float)
    for seat in range(table.shape[-1]):
        assert members(best_replies(ranks, seat)) == members(best_replies(table, seat))
        assert dominant_action(ranks, seat) == dominant_action(table, seat)
    assert members(pure_equilibria(ranks)) == members(pure_equilibria(table))
    assert members(strict_equilibria(ranks)) == members(strict_equilibria(table))


@pytest.mark.clause("NASH-2", "NASH-3", "NASH-4")
@pytest.mark.parametrize(
    ("game", "pure", "strict", "dominant", "strictly"),
    [
        (classic.prisoners_dilemma(), [(1, 1)], [(1, 1)], 1, 1),
        (classic.stag_hunt(), [(0, 0), (1, 1)], [(0, 0), (1, 1)], None, None),
        (classic.chicken(), [(0, 1), (1, 0)], [(0, 1), (1, 0)], None, None),
        (classic.symmetric(1, 0, 0, 0), [(0, 0), (1, 1)], [(0, 0)], 0, None),
        (classic.symmetric(2, 2, 2, 2), [(0, 0), (0, 1), (1, 0), (1, 1)], [], None, None),
    ],
)
def test_textbook_and_degenerate_games(game, pure, strict, dominant, strictly):
    assert members(pure_equilibria(game.table)) == pure
    assert members(strict_equilibria(game.table)) == strict
    assert [dominant_action(game.table, seat) for seat in (0, 1)] == [dominant] * 2
    assert [strictly_dominant_action(game.table, seat) for seat in (0, 1)] == [strictly] * 2


@pytest.mark.clause("NASH-2")
def test_matching_pennies_has_no_pure_equilibrium():
    assert not pure_equilibria(np.array([[(1.0, -1), (-1, 1)], [(-1, 1), (1, -1)]])).any()


@pytest.mark.clause("NASH-3")
@given(tables())
def test_a_strict_equilibrium_is_a_pure_one(table):
    assert set(members(strict_equilibria(table))) <= set(members(pure_equilibria(table)))


@pytest.mark.clause("NASH-4")
@given(tables(), st.booleans(), st.data())
def test_dominant_actions_form_an_equilibrium_and_strict_ones_the_only_one(table, strictly, data):
    table = table.clip(-3, 3)
    joint = data.draw(st.sampled_from(joints(table)))
    for seat, action in enumerate(joint):
        own = np.moveaxis(table[..., seat], seat, 0)
        own[action] = own.max(axis=0) + strictly
    assert pure_equilibria(table)[joint]
    if strictly:
        assert tuple(strictly_dominant_action(table, seat) for seat in range(len(joint))) == joint
        assert members(pure_equilibria(table)) == members(strict_equilibria(table)) == [joint]
