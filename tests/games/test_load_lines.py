from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.games.lines import (
    greedy_line,
    reference_lines,
    table_lines,
)
from layla_ref.games.load import LoadGame, accessed
from layla_ref.games.normal_form import joint_actions, payoff_table
from tests.strategies import generators
from tests.support import assert_close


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
    assert_close(astuple(reference_lines(LoadGame(*size)))[:4], lines, within=0.0005)


@pytest.mark.clause("LINES-2", "LINES-4")
@given(small_games)
def test_random_and_optimum_are_the_mean_and_the_top_of_the_table(game):
    means = payoff_table(game).mean(axis=-1)
    assert_close(astuple(reference_lines(game))[1:4:2], (means.mean(), means.max()))


@pytest.mark.clause("LINES-3")
@given(small_games)
def test_fair_is_the_best_of_the_even_loads(game):
    loads = accessed(joint_actions(game.action_counts), game.resources).sum(axis=-2)
    even = (np.ptp(loads, axis=-1) <= 1) & (loads.sum(axis=-1) == max(game.players, game.resources))
    assert_close(reference_lines(game).fair, payoff_table(game).mean(axis=-1)[even].max())


@pytest.mark.clause("LINES-3")
@given(st.builds(load_game, st.integers(2, 60), st.integers(2, 8), generators, st.just((0, 0.99))))
def test_fair_play_beats_the_greedy_equilibrium(game):
    assert reference_lines(game).fair > greedy_line(game)


@pytest.mark.clause("LINES-7")
@given(small_games)
def test_the_equilibrium_line_of_a_load_game_is_that_of_its_table(game):
    assert_close(reference_lines(game).equilibrium, table_lines(payoff_table(game)).equilibrium)
