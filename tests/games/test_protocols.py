import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.games.classic import chicken
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import TableGame, payoff_table
from layla_ref.games.protocols import (
    context_function,
    load_function,
    pair_payoffs,
    reply_payoffs,
    resource_count,
)
from layla_ref.social.gains import exact_gains
from tests.strategies import generators
from tests.support import assert_close

pytestmark = pytest.mark.clause("GAME-3")


def test_a_table_is_asked_about_the_right_joint_actions():
    table = np.arange(72.0).reshape(2, 3, 4, 3)
    game, joint, seat = TableGame(table), np.array([[1, 2, 3]]), np.array([2])
    assert np.array_equal(reply_payoffs(game, joint, seat), [table[1, 2, :, 2]])
    assert np.array_equal(pair_payoffs(game, joint, seat, np.array([0])), [table[:, 2, :, 2].T])
    assert np.array_equal(context_function(game)(2, 0), table[..., 2].transpose(2, 0, 1))


@given(st.integers(2, 4), st.integers(1, 3), generators)
def test_a_game_s_own_answers_are_those_of_its_table(players, resources, rng):
    game = LoadGame(players, resources, value=rng.uniform(1, 9, resources))
    table, joint = TableGame(payoff_table(game)), rng.integers(2**resources, size=(5, players))
    seat = rng.integers(players, size=5)
    peer = (seat + rng.integers(1, players, size=5)) % players
    for ask in (
        lambda each: reply_payoffs(each, joint, seat),
        lambda each: pair_payoffs(each, joint, seat, peer),
        lambda each: exact_gains(context_function(each)(1, 0), 0.3).values,
    ):
        assert_close(ask(game), ask(table))


def test_only_a_game_with_resources_has_loads():
    joint = np.array([[1, 1], [0, 1]])
    assert (resource_count(chicken()), load_function(chicken())(joint).shape) == (0, (2, 0))
    assert resource_count(LoadGame(2, 3)) == 3
    assert load_function(LoadGame(2, 3))(joint * [5, 4]).tolist() == [[1, 0, 2], [0, 0, 1]]
