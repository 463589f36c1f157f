import numpy as np
import pytest
from hypothesis import given

from layla_ref.arrays import Grid
from layla_ref.social.prediction import (
    Comparisons,
    conditional_prediction,
    nested_prediction,
    normalise,
)
from tests.strategies import distributions
from tests.support import any_batch, assert_batch_is_one_at_a_time, assert_close, floats, grid

S1 = grid([0.2, 0.1], [0.6, 0], [0, 0.4])


@pytest.mark.clause("PRED-1")
def test_each_level_answers_the_one_below():
    above = Comparisons(S1, grid([0.4, 0, 0], [0, 0.8, 0.2]), grid([1, 0], [0, 1 / 3], [0, 0]))
    # s3 gives the peer (1/4, 1/4, 0), s2 the agent (0.1, 0.2), and s1 the peer (4, 6, 8) / 100.
    assert_close(nested_prediction(above, floats(0.25, 0.75)).values, [[2 / 9, 3 / 9, 4 / 9]])


@pytest.mark.clause("PRED-1", "PRED-2")
def test_next_to_no_weight_gives_the_uniform_prediction():
    weights = floats([0, 0, 0], [1e-12, 0, 0], [2e-12, 0, 0])
    assert_close(normalise(Grid(weights)).values, [[1 / 3] * 3, [1 / 3] * 3, [1, 0, 0]])


@pytest.mark.clause("PRED-2")
def test_the_conditional_prediction_by_hand():
    assert_close(conditional_prediction(S1, np.ones(3)).values, [[0.25, 0.75, 0], [0.2, 0, 0.8]])
    weighted = conditional_prediction(S1, floats(0.6, 0.3, 0.1))
    assert_close(weighted.values, [[0.4, 0.6, 0], [0.6, 0, 0.4]])


@pytest.mark.clause("PRED-1", "PRED-2")
@given(distributions((3, 2)), distributions((2, 3)), distributions(2))
def test_predictions_are_distributions(by_peer, by_own, frequency):
    above = Comparisons(Grid(by_peer), Grid(by_own), Grid(by_peer[::-1]))
    assert_close(nested_prediction(above, frequency).values.sum(axis=-1), [1])
    assert_close(conditional_prediction(above.s1, by_own[0]).values.sum(axis=-1), [1, 1])


@any_batch
def test_batches(batch):
    rng = np.random.default_rng(0)
    above = Comparisons(*(Grid(rng.random(batch + shape)) for shape in [(3, 2), (2, 3), (3, 2)]))
    assert_batch_is_one_at_a_time(batch, nested_prediction, above, rng.random((*batch, 2)))
    assert_batch_is_one_at_a_time(batch, conditional_prediction, above.s1, rng.random((*batch, 3)))
