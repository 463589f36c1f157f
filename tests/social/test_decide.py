import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.arrays import Grid
from layla_ref.social.decide import (
    desirability,
    expected_gain,
    feasible_paper,
    feasible_slides,
    gain_terms,
    relative_gains,
    slack,
    soc_decide_next,
)
from tests.strategies import distributions, draws, payoffs
from tests.support import (
    EPSILON,
    any_batch,
    assert_batch_is_one_at_a_time,
    assert_close,
    entry,
    floats,
    grid,
    random_entry,
)


@pytest.mark.clause("DEC-1")
@pytest.mark.parametrize(
    ("reading", "terms"),
    [
        ("level", [[0.25, 1, 0.5], [0.5, 0, 0.75]]),
        ("difference", [[-0.25, 0.5, 0], [0, -0.5, 0.25]]),
        ("indicator", [[0, 1, 0], [0, 0, 1]]),
    ],
)
def test_the_three_readings_of_the_gain_term(reading, terms):
    gains = grid([0.25, 1, 0.5], [0.5, 0, 0.75])
    assert_close(gain_terms(gains, entry(1, 0), reading).values, terms)


@pytest.mark.clause("DEC-1")
def test_the_indicator_needs_more_than_the_tolerance():
    terms = gain_terms(grid([0, EPSILON, 2 * EPSILON]), entry(0, 0), "indicator").values
    assert (terms.tolist(), terms.dtype) == ([[0, 0, 1]], np.float64)


@pytest.mark.clause("DEC-2")
def test_the_expected_gain_under_one_prediction_or_one_for_each_action():
    terms = grid([1, 0.5, 0], [0, 0.2, 1])
    assert_close(expected_gain(grid([0.5, 0.5, 0]), terms), [0.75, 0.1])
    assert_close(expected_gain(grid([0.5, 0.5, 0], [0, 0.5, 0.5]), terms), [0.75, 0.6])


@pytest.mark.clause("DEC-3")
def test_slack_is_the_weighted_gain_less_the_sacrifice():
    assert_close(slack(floats(0.1, 0.6, 0.3), floats(0.8, 0.2, 0.8), 0.5), [-0.1, 0.1, 0.1])


@pytest.mark.clause("DEC-3", "DEC-5")
def test_a_tie_is_feasible_in_the_paper_and_not_in_the_slides():
    margin = EPSILON * floats(-2, -1, 0, 1, 2)
    assert feasible_paper(margin, np.ones(5)).tolist() == [False, True, True, True, True]
    assert feasible_slides(margin).tolist() == [False, False, False, False, True]


@pytest.mark.clause("DEC-3")
@given(distributions(4), distributions(4), st.floats(0, 10))
def test_without_negative_gains_a_best_reply_is_feasible(values, gain, compromise):
    assert feasible_paper(slack(values, gain, compromise), values)[values.argmax()]


@pytest.mark.clause("DEC-4")
@given(payoffs(4), payoffs(4))
def test_the_closed_form_is_what_lowering_the_compromise_step_by_step_gives(values, gain):
    for compromise in (1, 0.5, 0.1, 0.001, 0):
        lowered = values + compromise * gain >= values.max()
        if lowered.any():
            break
    assert feasible_paper(slack(values, gain, 1), values).tolist() == lowered.tolist()


@pytest.mark.clause("DEC-4", "DEC-5")
def test_when_nothing_is_feasible_only_the_paper_falls_back_on_the_best_replies():
    margin, values = floats([-1, -1, -1], [-1, 1, -1]), floats(0.4, 0.2, 0.4)
    assert feasible_paper(margin, values).tolist() == [[True, False, True], [False, True, False]]
    assert not feasible_slides(margin[0]).any()


@pytest.mark.clause("DEC-6")
def test_a_score_sums_over_the_peers_actions():
    assert_close(desirability(grid([0.2, 0.1], [0.6, 0], [0, 0.4])), [0.8, 0.5])


@pytest.mark.clause("DEC-7")
@pytest.mark.parametrize(("draw", "action"), [(0.49, 3), (0.5, 4)])
def test_the_choice_goes_by_feasibility_then_score_then_value_then_draw(draw, action):
    scores, values = floats(9, 1, 2, 2 - EPSILON / 2, 2), floats(0.3, 0.4, 0, 0.15, 0.15)
    assert soc_decide_next(np.arange(5) > 0, scores, values, np.array(draw)) == action


@pytest.mark.clause("DEC-7")
@given(distributions(5), payoffs(5), distributions(5), draws)
def test_the_chosen_action_is_feasible_whenever_any_is(weights, scores, values, draw):
    assert weights[soc_decide_next(weights > 0, scores, values, draw)] > 0


@any_batch
def test_batches(batch):
    def decide(gains, played, prediction, values, draw):
        gain = expected_gain(prediction, gain_terms(gains, played, "difference"))
        margin, scores = slack(values, gain, 0.5), desirability(Grid(gains.values.mT))
        feasible = feasible_paper(margin, values)
        return margin, feasible, scores, soc_decide_next(feasible, scores, values, draw)

    rng = np.random.default_rng(0)
    gains, prediction = map(Grid, rng.random((2, *batch, 4, 3)))
    arguments = gains, random_entry(rng, batch, 4, 3), prediction, rng.random((*batch, 4))
    assert_batch_is_one_at_a_time(batch, decide, *arguments, np.array(rng.random(batch)))


@pytest.mark.clause("DEC-1")
def test_relative_gains_are_scaled_to_the_wanted_mean_or_are_zero():
    gains, typical = Grid(np.full((3, 1, 2), [0.1, 0.3])), np.array([0.2, 2 * EPSILON, EPSILON])
    found = relative_gains(gains, typical, 0.5).values[:, 0]
    assert found == pytest.approx(np.array([[0.25, 0.75], [2.5e7, 7.5e7], [0, 0]]))
