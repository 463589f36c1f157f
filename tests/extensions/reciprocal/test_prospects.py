import numpy as np
import pytest

from layla_ref.extensions.reciprocal import Reciprocal
from layla_ref.extensions.reciprocal.prospects import (
    ALIKE,
    TURNS,
    UNTRIED,
    WORTHLESS,
    prospects_of,
)
from layla_ref.games.classic import prisoners_dilemma, public_goods, stag_hunt
from layla_ref.games.load import LoadGame
from tests.extensions.reciprocal.builders import explored, relabelled

NO = WORTHLESS


def prospects(game, settings=None, **exploration):
    return prospects_of(explored(game, **exploration), Reciprocal(**settings or {}))


@pytest.mark.clause("PROS-1", "PROS-3")
def test_turns_on_a_load_game_are_for_a_trial_to_price():
    found = prospects(LoadGame(6, 3), seat=2, rounds=1500)
    assert (found.rests[TURNS].tolist(), found.liking) == ([0] * 6, 7)
    assert found.helpful.tolist() == [[action.bit_count() <= 1 for action in range(8)]] * 6
    assert found.promise[TURNS] == UNTRIED
    assert found.bar == pytest.approx([(found.floor + found.promise[ALIKE]) / 2] * 2)


@pytest.mark.clause("PROS-1")
def test_a_tiny_game_misses_no_small_gain():
    found = prospects(LoadGame(2, 3, value=[1000, 30, 1]), seat=1)
    assert (found.rests[TURNS].tolist(), found.liking) == ([0, 0], 7)
    assert not found.helpful.any()


@pytest.mark.clause("PROS-1", "PROS-2")
def test_unlike_peers_each_give_in_their_own_way():
    found = prospects(relabelled(public_goods(8), 1, 2, 5), seat=2)
    assert found.rests.tolist() == [[0, 1, 1, 0, 0, 1, 0, 0]] * 2
    assert found.liking == 0
    assert found.helpful.sum(axis=-1).tolist() == [1, 1, 0, 1, 1, 1, 1, 1]


@pytest.mark.clause("PROS-2", "PROS-3", "PROS-4")
def test_the_prisoners_dilemma():
    found = prospects(prisoners_dilemma())
    assert found.rests[ALIKE].tolist() == [0, 0]
    assert 5 * found.promise == pytest.approx([2.5, 3])
    assert 5 * found.bar == pytest.approx([1.75, 2])
    assert found.appeal == pytest.approx([3 / 5, NO, 1, NO])
    assert found.reach == pytest.approx([3 / 5, 1])


@pytest.mark.clause("PROS-3")
def test_no_turns_where_giving_is_taking():
    assert prospects(stag_hunt()).promise.tolist() == [NO, 1]


@pytest.mark.clause("PROS-3")
def test_an_accurate_model_puts_common_giving_first():
    found = prospects(public_goods(12))
    assert found.floor < found.promise[TURNS] < found.promise[ALIKE]


@pytest.mark.clause("PROS-4")
def test_no_sacrifice_beside_a_free_rider():
    appeal = prospects(public_goods()).appeal.reshape((2,) * 5)
    assert appeal[0, 0, 0, 0, 0] > 0
    assert appeal[0, 0, 0, 0, 1] == NO
    assert appeal[1, 0, 0, 0, 1] > 0


@pytest.mark.clause("PROS-4", "PROS-5")
def test_a_stubborn_peer_is_offered_nothing():
    found = prospects(public_goods(), constant={4: 1})
    assert found.promise.tolist() == [NO, NO]
    assert found.reach[0] == NO


@pytest.mark.clause("PROS-5")
def test_switches():
    assert prospects(prisoners_dilemma(), {"turns": False}).promise == pytest.approx([NO, 0.6])
    assert np.all(prospects(prisoners_dilemma(), {"haggling": False}).reach == NO)
