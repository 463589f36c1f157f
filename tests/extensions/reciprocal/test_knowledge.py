import numpy as np
import pytest

from layla_ref.extensions.reciprocal.knowledge import estimate, floor_of, whole_table
from layla_ref.games.classic import prisoners_dilemma, public_goods
from layla_ref.games.normal_form import TableGame
from tests.extensions.reciprocal.builders import explored, zero_sum


@pytest.mark.clause("KNOW-1", "KNOW-2")
@pytest.mark.parametrize("seat", range(3))
def test_a_full_table_is_the_payoff_function_scaled(seat):
    game = TableGame(np.random.default_rng(0).normal(size=(2, 4, 3, 3)))
    own = game.table[..., seat].ravel()
    assert whole_table(explored(game, seat)) == pytest.approx((own - own.min()) / np.ptp(own))


@pytest.mark.clause("KNOW-1")
def test_a_peer_is_stubborn_only_if_it_has_a_choice():
    assert explored(public_goods(), constant={3: 1}).stubborn_peer
    assert not explored(TableGame(np.arange(4).reshape(2, 1, 2))).stubborn_peer


@pytest.mark.clause("KNOW-2")
def test_the_model_fills_the_gaps_of_the_table():
    known = explored(public_goods(), constant={1: 1, 2: 1})
    both_seen = estimate(known, np.array([[1, 1, 1, 0, 1], [1, 1, 1, 1, 1]]))
    assert known.table.visits[0b10111] == 0
    assert estimate(known, np.array([1, 0, 1, 1, 1])) == pytest.approx(both_seen[0], abs=0.01)
    assert both_seen[0] > both_seen[1] + 0.3


@pytest.mark.clause("KNOW-3")
@pytest.mark.parametrize(
    ("known", "floor"),
    [
        (explored(prisoners_dilemma()), 1 / 5),
        (explored(prisoners_dilemma(), constant={1: 0}), 1),
        (explored(zero_sum([[3, -1], [-2, 1]])), (1 / 7 + 2) / 5),
    ],
    ids=["saddle point", "only what the peer did", "mixed"],
)
def test_the_floor_of_a_small_game(known, floor):
    assert floor_of(known) == pytest.approx(floor)


@pytest.mark.clause("KNOW-3")
def test_the_floor_of_a_large_game_lies_beyond_its_data():
    known = explored(public_goods(12))
    assert floor_of(known) == pytest.approx(estimate(known, np.ones(12, np.int64)))
    assert floor_of(known) < estimate(known, np.array([1] * 11 + [0]))
