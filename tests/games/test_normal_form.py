from math import inf, nan
from random import Random

import numpy as np
import pytest

from layla_ref.errors import InputError
from layla_ref.games.lines import reference_lines
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import (
    FunctionGame,
    LabelledGame,
    TableGame,
    check_table_size,
    joint_actions,
    labelled_table,
    payoff_table,
)
from tests.support import any_batch, assert_batch_is_one_at_a_time, assert_close, refused

TABLE = [[[0, 0], [1, -1], [2, -2]], [[10, 0], [11, -1], [12, -2]]]
TOO_LARGE = (
    "a payoff table is limited to 50,000,000 payoffs and 31 players; "
    "use fewer players or actions, or a payoff function"
)


def both_forms():
    return [TableGame(TABLE), FunctionGame([2, 3], lambda a: [10 * a[0] + a[1], -a[1]])]


@pytest.mark.clause("GAME-1", "GAME-2")
def test_a_table_and_a_function_give_the_same_game():
    for game in both_forms():
        payoffs = game.payoffs(np.array([1, 2]))
        assert (game.action_counts, payoffs.tolist(), payoffs.dtype) == ((2, 3), [12, -2], float)
        assert_close(payoff_table(game), TABLE)


@pytest.mark.clause("GAME-1")
def test_a_game_needs_no_table():
    game = FunctionGame([32] * 50, lambda joint: joint[::-1])
    assert game.payoffs(np.arange(50) % 32)[0] == 17
    with refused(TOO_LARGE):
        payoff_table(game)


@pytest.mark.clause("GAME-1")
def test_one_player_with_one_action_is_the_least_game():
    assert TableGame([[4]]).action_counts == (1,)
    with refused("a game needs at least one player"):
        FunctionGame([], list)
    with refused("every player needs at least one action"):
        TableGame(np.zeros((2, 0, 2)))


@pytest.mark.clause("GAME-1")
@pytest.mark.parametrize("payoff", [nan, inf, -1.01e150])
def test_payoffs_are_limited_in_size(payoff):
    assert TableGame([[1e150], [-1e150]]).action_counts == (2,)
    message = "payoffs must be numbers no larger than 1e+150 in size, and not NaN"
    with refused(message):
        TableGame([[0], [payoff]])
    with refused(message):
        FunctionGame([2], lambda _: [payoff]).payoffs(np.array([1]))


@pytest.mark.clause("GAME-1")
def test_a_function_must_pay_every_player():
    with refused("the payoff function must give 2 payoffs for (1, 0), not [7.]"):
        FunctionGame([2, 2], lambda _: [7]).payoffs(np.array([1, 0]))


@pytest.mark.clause("GAME-2")
@pytest.mark.parametrize("shape", [(), (0,), (2, 2), (2, 3, 3)])
def test_a_table_has_an_axis_and_a_payoff_for_each_player(shape):
    with pytest.raises(InputError, match="an axis for each player"):
        TableGame(np.zeros(shape))


@pytest.mark.clause("GAME-2")
def test_the_limits_of_a_table_include_their_ends():
    check_table_size((5000, 5000))
    assert TableGame(np.zeros((1,) * 31 + (31,))).action_counts == (1,) * 31
    with refused(TOO_LARGE):
        check_table_size((5000, 5001))
    with refused(TOO_LARGE):
        TableGame(np.zeros((1,) * 32 + (32,)))


@pytest.mark.clause("GAME-2")
def test_every_joint_action_stands_at_its_own_index():
    assert joint_actions((2, 1, 3)).reshape(-1, 3).tolist() == [*map(list, np.ndindex(2, 1, 3))]


@any_batch
def test_batches(batch):
    joint = np.random.default_rng(0).integers([2, 3], size=(*batch, 2))
    for game in both_forms():
        assert_batch_is_one_at_a_time(batch, game.payoffs, joint)


@pytest.mark.clause("GAME-1")
@pytest.mark.parametrize("counts", [[2, 2], [2] * 13, [32] * 50])
def test_a_random_payoff_function_is_refused(counts):
    coin = Random(0)
    game = FunctionGame(counts, lambda joint: [float(coin.random() < 0.1)] * len(joint))
    with pytest.raises(InputError, match=r"must always give the same payoffs.*\[noise\]"):
        reference_lines(game)


@pytest.mark.clause("GAME-1")
def test_a_function_that_changes_its_mind_later_is_refused():
    payoffs = np.ones(1)
    game = FunctionGame([1], lambda joint: payoffs)
    game.payoffs(np.array([0]))
    payoffs += 2**-52  # another order of a sum is no change
    game.payoffs(np.array([0]))
    payoffs[:] = 5
    with pytest.raises(InputError, match=r"gave \[1.0\] and then \[5.0\] for \(0,\)"):
        game.payoffs(np.array([0]))


@pytest.mark.clause("GAME-1")
def test_a_function_that_is_random_only_in_its_last_rows_is_refused():
    coin = Random(0)
    game = FunctionGame([70, 70], lambda joint: [coin.random() * (joint[0] > 67), 0])
    with pytest.raises(InputError, match="must always give the same payoffs"):
        payoff_table(game)


@pytest.mark.clause("LABEL-1")
def test_any_small_game_becomes_a_table_and_keeps_its_names():
    game = labelled_table(LoadGame(1, 2))
    assert game.action_labels == (("none", "r0", "r1", "r0+r1"),)
    assert (game.title, game.table[1, 0]) == ("Load game with 2 resources", 75)
    assert labelled_table(game) is game


@pytest.mark.clause("LABEL-1")
@pytest.mark.parametrize("names", [{"player_names": ["a"]}, {"action_labels": [["a"], ["b"]]}])
def test_names_must_fit_the_table(names):
    with pytest.raises(InputError, match="give"):
        LabelledGame(np.zeros((1, 3, 2)), **names)
