from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.games.classic import chicken, prisoners_dilemma
from layla_ref.games.lines import (
    ReferenceLines,
    cooperation_score,
    fair_line,
    greedy_actions,
    greedy_line,
    optimum_line,
    random_line,
    reference_lines,
)
from layla_ref.games.load import LoadGame, accessed
from layla_ref.games.normal_form import FunctionGame, TableGame, joint_actions, payoff_table
from tests.strategies import generators
from tests.support import EPSILON, assert_close


def load_game(players, resources, rng, costs):
    """Costs are drawn as shares of what a resource pays when everybody is on it."""
    value, slope, latency = rng.uniform(0.5, 9, (3, resources))
    crowded = value / (players * (latency + slope * players))
    cost = crowded * rng.uniform(*costs, resources)
    return LoadGame(players, resources, value, cost, slope, latency)


small_games = st.builds(
    load_game, st.integers(1, 4), st.integers(1, 3), generators, st.just((-5, 9))
)


@pytest.mark.clause("LINES-1", "LINES-2", "LINES-3", "LINES-4", "LINES-5")
@pytest.mark.parametrize(
    ("size", "lines"),
    [
        ((2, 2), (37.5, 56.25, 93.75, 93.75)),
        ((5, 4), (12, 34.958, 69, 79.2)),
        ((10, 5), (3.75, 10.819, 24.75, 49.875)),
        ((50, 5), (0.15, 0.384, 0.99, 9.999)),
    ],
)
def test_the_lines_of_the_four_sizes(size, lines):
    assert_close(astuple(reference_lines(LoadGame(*size))), lines, within=0.0005)


@pytest.mark.clause("LINES-1")
def test_a_greedy_action_is_the_only_best_reply_to_everything():
    table = np.zeros((2, 5, 4, 3))
    table[:, 2, 1:, 1] = 1  # weakly dominant for seat 1, while seat 0 is indifferent
    table[0, :, 0, 2] = table[1, :, 3, 2] = 1  # seat 2's best reply depends on seat 0
    assert greedy_actions(TableGame(table)) == (None, 2, None)
    assert greedy_line(TableGame(table)) is None
    assert greedy_actions(LoadGame(2, 3)) == (7, 7)


@pytest.mark.clause("LINES-2", "LINES-4")
@given(small_games)
def test_random_and_optimum_are_the_mean_and_the_top_of_the_table(game):
    means = payoff_table(game).mean(axis=-1)
    assert_close((random_line(game), optimum_line(game)), (means.mean(), means.max()))


@pytest.mark.clause("LINES-3")
@given(small_games)
def test_fair_is_the_best_of_the_even_loads(game):
    loads = accessed(joint_actions(game.action_counts), game.resources).sum(axis=-2)
    even = (np.ptp(loads, axis=-1) <= 1) & (loads.sum(axis=-1) == max(game.players, game.resources))
    assert_close(fair_line(game), payoff_table(game).mean(axis=-1)[even].max())


@pytest.mark.clause("LINES-3")
@given(st.builds(load_game, st.integers(2, 60), st.integers(2, 8), generators, st.just((0, 0.99))))
def test_fair_play_beats_the_greedy_equilibrium(game):
    assert fair_line(game) > greedy_line(game)


@pytest.mark.clause("LINES-5")
def test_a_table_has_no_fair_line_and_a_function_no_line_at_all():
    assert reference_lines(prisoners_dilemma()) == ReferenceLines(1, 2.25, None, 3)
    assert reference_lines(chicken()) == ReferenceLines(None, 2, None, 3)
    assert reference_lines(TableGame([[[0, 8], [1, 1]]])) == ReferenceLines(4, 2.5, None, 4)
    function = FunctionGame([2, 2], list)
    assert reference_lines(function) == ReferenceLines(None, None, None, None)
    assert greedy_actions(function) == (None, None)


@pytest.mark.clause("LINES-6")
def test_the_score_is_zero_at_greedy_and_one_at_fair():
    lines = ReferenceLines(greedy=12, fair=69)
    assert [cooperation_score(mean, lines) for mean in (12, 40.5, 69, -45)] == [0, 0.5, 1, -1]


@pytest.mark.clause("LINES-6")
@pytest.mark.parametrize(
    ("greedy", "fair"), [(None, 1), (1, None), (0, 0), (2, 1), (-100, -100 + 50 * EPSILON)]
)
def test_there_is_no_score_without_room_between_the_lines(greedy, fair):
    assert cooperation_score(1, ReferenceLines(greedy=greedy, fair=fair)) is None


@pytest.mark.clause("LINES-6")
def test_the_score_is_missing_with_one_resource_and_flatters_with_two():
    assert cooperation_score(1, reference_lines(LoadGame(7, 1))) is None
    lines = reference_lines(LoadGame(4, 2))
    assert cooperation_score(lines.random, lines) > 1
