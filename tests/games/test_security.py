from itertools import permutations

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
