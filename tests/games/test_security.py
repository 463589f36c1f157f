from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from layla_ref.games.security import maximin, security_level

pytestmark = pytest.mark.clause("SEC-1")


@pytest.mark.parametrize(
    ("payoffs", "strategy", "level"),
    [
        ([[3, 0], [5, 1]], [0, 1], 1),
        ([[3, -1], [-1, 1]], [1 / 3, 2 / 3], 1 / 3),
        ([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], [1 / 3] * 3, 0),
        ([[2], [7], [7]], [0, 1, 0], 7),
        ([[3, -1], [-1, 1], [-5, -5]], [1 / 3, 2 / 3, 0], 1 / 3),
        ([[-97, -101], [-101, -99]], [1 / 3, 2 / 3], 1 / 3 - 100),
    ],
)
@pytest.mark.parametrize("unit", [1, 1e-200, 1e150])
def test_textbook_games(payoffs, strategy, level, unit):
    found = maximin(np.array(payoffs, float) * unit)
    assert found == pytest.approx(strategy)
    assert security_level(found, np.array(payoffs, float)) == pytest.approx(level)


@given(arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=4), elements=st.integers(-5, 5)))
def test_the_minimax_theorem(payoffs):
    own, others = (security_level(maximin(side), side) for side in (payoffs, -payoffs.T))
    assert own == pytest.approx(-others, abs=1e-6)


@pytest.mark.parametrize("rows", list(permutations([[1, 1], [1, 5], [1, 3]])))
def test_at_a_saddle_point_the_first_of_the_safest_actions_is_played(rows, monkeypatch):
    monkeypatch.setattr("scipy.optimize.linprog", None)  # a solver might choose any of them
    found = maximin(np.array([[0, 9], *rows], float))
    assert (found.tolist(), found.dtype) == ([0, 1, 0, 0], np.float64)


def test_each_strategy_of_a_batch_has_its_own_level():
    assert security_level(np.eye(2), np.array([[3.0, 0, 4], [5, 1, 2]])).tolist() == [0, 1]


@pytest.mark.parametrize("huge", [1e8, 1e13, 1e150])
def test_a_payoff_of_another_size_does_not_hide_the_rest(huge):
    for rows in ([[3, -1], [-2, 1], [-huge, -huge]], [[3, -1, huge], [-2, 1, huge], [0, 0, 0]]):
        payoffs = np.array(rows)
        assert maximin(payoffs) == pytest.approx([3 / 7, 4 / 7, 0])
        assert security_level(maximin(payoffs), payoffs) == pytest.approx(1 / 7)


@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=5), elements=st.integers(-3, 3)),
    st.integers(0, 150),
)
def test_a_ruinous_action_changes_no_level(payoffs, exponent):
    wider = np.vstack([payoffs, np.full(payoffs.shape[1], -3 - 10.0**exponent)])
    expected = security_level(maximin(payoffs), payoffs)
    assert security_level(maximin(wider), wider) == pytest.approx(expected, abs=1e-7)


def test_a_solver_that_gives_up_is_not_believed(monkeypatch):
    monkeypatch.setattr("scipy.optimize.linprog", lambda *_, **__: SimpleNamespace(success=False))
    assert maximin(np.array([[0.3, -0.1], [-0.1, 0.1]])) == pytest.approx([1 / 3, 2 / 3])


@given(arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=5), elements=st.integers(-3, 3)))
def test_a_rare_windfall_at_a_ruinous_risk_changes_no_level(payoffs):
    gamble = np.append(np.full(payoffs.shape[1], -1e30), 9)
    wider = np.vstack([np.column_stack([payoffs, np.full(len(payoffs), 5)]), gamble])
    expected = security_level(maximin(payoffs), payoffs)
    assert security_level(maximin(wider), wider) == pytest.approx(expected, abs=1e-7)
