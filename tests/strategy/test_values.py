import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.strategy.values import action_values, best_reply, proportional_reply, values_in_range
from tests.strategies import payoffs
from tests.support import EPSILON, any_batch, assert_batch_is_one_at_a_time, assert_close, floats


@pytest.mark.clause("VAL-1")
@pytest.mark.parametrize(
    ("replies", "values"),
    [
        ([2, 6], [0.25, 0.75]),
        ([2e-20, 6e-20], [0.25, 0.75]),
        ([-1, 0, 2], [0, 0.25, 0.75]),
        ([-4, -3, -1], [0, 0.25, 0.75]),
        ([0, 0, 0, 0], [0.25] * 4),
        ([-100, -100 + 50 * EPSILON], [0.5, 0.5]),
        ([-100, -100 + 200 * EPSILON], [0, 1]),
    ],
)
def test_action_values_by_hand(replies, values):
    assert_close(action_values(floats(*replies)), values)


@pytest.mark.clause("VAL-1")
@given(payoffs(st.integers(1, 6)))
def test_m_is_a_distribution_in_the_order_of_the_payoffs_whatever_their_sign(replies):
    values = action_values(replies)
    assert_close(values.sum(), 1)
    assert values.min() >= 0
    assert np.array_equal(values[:, None] > values, replies[:, None] > replies)


@pytest.mark.clause("VAL-2")
@pytest.mark.parametrize(("draw", "action"), [(0, 1), (0.49, 1), (0.5, 3)])
def test_the_draw_only_breaks_ties_among_best_replies(draw, action):
    assert best_reply(floats(0.2, 0.4 - EPSILON / 2, 0, 0.4), np.array(draw)) == action


@pytest.mark.clause("VAL-3")
@pytest.mark.parametrize(("draw", "action"), [(0.24, 0), (0.25, 2)])
def test_playing_according_to_m(draw, action):
    assert proportional_reply(floats(0.25, 0, 0.75), np.array(draw)) == action


@any_batch
def test_batches(batch):
    def choose(replies, draw):
        values = action_values(replies)
        return values, best_reply(values, draw), proportional_reply(values, draw)

    rng = np.random.default_rng(0)
    replies = rng.normal(size=(*batch, 4))
    replies[(0,) * len(batch)] *= 1e-15
    assert_batch_is_one_at_a_time(batch, choose, replies, rng.random(batch))


@pytest.mark.clause("VAL-4")
@pytest.mark.parametrize(
    ("replies", "lowest", "highest", "values"),
    [
        ([2, 6], 0, 8, [0.25, 0.75]),
        ([-2, 4, 6], 0, 5, [0, 0.75, 1]),
        ([3, 3, 3, 3], 3, 3, [0.25] * 4),
    ],
)
def test_values_within_the_range_by_hand(replies, lowest, highest, values):
    assert_close(values_in_range(floats(*replies), *floats(lowest, highest)), values)


@pytest.mark.clause("VAL-4")
@given(payoffs((2, 4)), payoffs((2, 2)), st.floats(1e-3, 1e3), st.floats(-100, 100))
def test_values_within_the_range_keep_the_order_and_ignore_the_unit(replies, ends, scale, shift):
    ends = np.sort(ends, axis=0)
    values = values_in_range(replies, *ends)
    assert 0 <= values.min() <= values.max() <= 1
    assert np.array_equal(values.argsort(stable=True), replies.argsort(stable=True))
    assert_close(values_in_range(scale * replies + shift, *(scale * ends + shift)), values, 1e-9)
