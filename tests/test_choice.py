import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.choice import best, lead, pick, uniform_index, weighted_index
from tests.strategies import distributions, draws, generators, payoffs
from tests.support import EPSILON, LAST_DRAW, any_batch, assert_batch_is_one_at_a_time, floats

ALL = np.ones(4, bool)


@pytest.mark.clause("CHOICE-1")
def test_a_uniform_index_rounds_down():
    index = uniform_index(floats(0, 0.24, 0.25, 0.74, 0.75), 4)
    assert (index.tolist(), index.dtype) == ([0, 0, 1, 2, 3], np.int64)


@pytest.mark.clause("CHOICE-1")
@given(st.integers(1, 10**9))
def test_the_largest_draw_gives_the_last_index(count):
    assert uniform_index(np.array(LAST_DRAW), count) == count - 1


@pytest.mark.clause("CHOICE-2")
@pytest.mark.parametrize(("draw", "index"), [(0, 1), (0.24, 1), (0.25, 3), (LAST_DRAW, 3)])
def test_a_weighted_index_is_the_first_whose_running_sum_passes_the_draw(draw, index):
    assert weighted_index(np.array(draw), floats(0, 1, 0, 3, 0)) == index


@pytest.mark.clause("CHOICE-2", "CHOICE-4")
def test_nothing_to_choose_from_gives_zero():
    assert weighted_index(np.array(0.9), np.zeros(4)) == pick(np.array(0.9), ~ALL) == 0


@pytest.mark.clause("CHOICE-2")
@given(draws, distributions(5))
def test_the_chosen_weight_is_positive(draw, weights):
    assert weights[weighted_index(draw, weights)] > 0


@pytest.mark.clause("CHOICE-3")
def test_the_tolerance_includes_its_end():
    scores = floats(-EPSILON, 0, -1.1 * EPSILON, 5)
    assert best(scores, scores < 5).tolist() == [True, True, False, False]


@pytest.mark.clause("CHOICE-3")
@given(payoffs(4), payoffs(4))
def test_the_best_are_the_maximisers_among_the_candidates(scores, signs):
    candidates = np.flatnonzero(signs >= 0).tolist()
    maximisers = [x for x in candidates if scores[x] == max(scores[candidates])]
    assert np.flatnonzero(best(scores, signs >= 0)).tolist() == maximisers


@pytest.mark.clause("CHOICE-4")
@given(draws, generators)
def test_a_pick_is_the_member_at_the_drawn_place(draw, rng):
    members = sorted(set(rng.integers(6, size=4)))
    assert pick(draw, np.isin(range(6), members)) == members[int(draw * len(members))]


@pytest.mark.clause("CHOICE-5")
@pytest.mark.parametrize(
    ("scores", "margin"),
    [([-1, -3, -1.5, 9], 0.5), ([2, 2 - EPSILON / 2, -1, 9], 3), ([2, 2, 2, 0], np.inf)],
)
def test_the_margin_is_over_the_best_candidate_that_is_not_tied(scores, margin):
    assert lead(floats(*scores), np.arange(4) < 3) == margin


@pytest.mark.clause("CHOICE-5")
def test_no_candidates_have_an_infinite_margin():
    assert lead(np.zeros(4), ~ALL) == np.inf


@any_batch
def test_batches(batch):
    def choices(draw, scores, among):
        return (
            weighted_index(draw, scores),
            best(scores, among),
            pick(draw, among),
            lead(scores, among),
        )

    rng = np.random.default_rng(0)
    arguments = rng.random(batch), rng.random((*batch, 5)), rng.random((*batch, 5)) < 0.7
    assert_batch_is_one_at_a_time(batch, choices, *arguments)
