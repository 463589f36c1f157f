import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.utility.exploration import (
    Progress,
    exploration_needs_fulfilled,
    explore,
    relative_error,
    track_error,
)
from tests.strategies import unit
from tests.support import EPSILON, LAST_DRAW, assert_close, floats


def after(errors, window):
    progress = Progress(np.array(0), np.array(0.0))
    for error in errors:
        progress = track_error(progress, np.array(error), window)
    return progress


@pytest.mark.clause("EXPL-1")
def test_past_the_window_old_errors_fade():
    assert_close(after([8, 4, 2, 0], window=2), Progress(4, 2))  # 8, 6, 4, 2


@pytest.mark.clause("EXPL-1")
@given(st.lists(unit, min_size=1, max_size=9), st.integers(1, 9))
def test_the_error_starts_as_the_mean_and_stays_between_the_extremes(errors, window):
    assert_close(after(errors[:window], window).error, np.mean(errors[:window]))
    assert min(errors) - 1e-12 <= after(errors, window).error <= max(errors) + 1e-12


@pytest.mark.clause("EXPL-2")
def test_the_relative_error_is_a_share_of_the_range_or_zero_without_one():
    assert_close(relative_error(floats(2, 2), floats(-3, 5), floats(5, 5)), [0.25, 0])


@pytest.mark.clause("EXPL-3")
@pytest.mark.parametrize(
    ("rounds", "error", "fulfilled"),
    [
        (9, 0, False),
        (10, 0.25 + EPSILON, True),
        (10, 0.25 + 2 * EPSILON, False),
        (19, 1, False),
        (20, 1, True),
    ],
)
def test_exploration_ends_between_its_bounds_once_the_error_is_low(rounds, error, fulfilled):
    assert exploration_needs_fulfilled(np.array(rounds), np.array(error), 0.25, 10, 20) == fulfilled


@pytest.mark.clause("EXPL-4")
def test_exploring_is_uniform():
    assert explore(floats(0, 0.33, 0.34, LAST_DRAW), 3).tolist() == [0, 0, 1, 2]
