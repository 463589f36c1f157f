import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from layla_ref.extensions.reciprocal.bargaining import LENIENT, STRICT, nash_cycle, rate, welfare
from tests.tools.bargaining_games import geometric_mean, nash_gain

tenths = st.integers(-10, 10).map(lambda number: number / 10)


@pytest.mark.clause("BARGAIN-1")
@given(arrays(float, st.integers(2, 9), elements=tenths), st.integers(7, 99))
def test_ratings_follow_the_payoffs(payoffs, top):
    ratings = rate(payoffs, top)
    assert (np.diff(ratings[payoffs.argsort()]) >= 0).all()
    exact = top * (payoffs - payoffs.min()) / (np.ptp(payoffs) or 1)
    assert np.abs(ratings - exact).max() <= 1 + 1e-9


@pytest.mark.clause("BARGAIN-2")
@given(arrays(float, 3, elements=tenths), st.integers(0, 2), st.sampled_from([STRICT, LENIENT]))
def test_welfare_rises_with_each_gain(gains, player, knee):
    assert welfare(gains + 0.01 * np.eye(3)[player], knee) > welfare(gains, knee)


@pytest.mark.clause("BARGAIN-3")
@given(arrays(float, st.tuples(st.integers(1, 6), st.integers(1, 4)), elements=tenths))
def test_no_single_outcome_beats_the_cycle(gains):
    assert welfare(gains[nash_cycle(gains)].mean(axis=0)) >= welfare(gains).max() - 1e-8


@pytest.mark.clause("BARGAIN-3")
@settings(max_examples=12)
@given(st.integers(1, 60))
def test_players_who_each_want_everything_take_turns(players):
    assert sorted(nash_cycle(np.eye(players))) == list(range(players))


@pytest.mark.clause("BARGAIN-3")
def test_the_search_passes_through_a_loss():
    assert sorted(nash_cycle(np.array([[0, 0], [0.4, -0.1], [-0.1, 0.4]]))) == [1, 2]


@pytest.mark.clause("BARGAIN-3")
@pytest.mark.parametrize("seed", range(5))
def test_the_cycle_is_near_the_solution_that_an_optimiser_finds(seed):
    gains = np.random.default_rng(seed).random((8, 3)) - 0.2
    share = geometric_mean(gains[nash_cycle(gains)].mean(axis=0)) / nash_gain(gains, np.zeros(3))
    assert 0.98 < share < 1 + 1e-6
