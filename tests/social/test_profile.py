from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.social.profile import (
    foresight_margin,
    frequencies,
    is_profiled,
    profile_margin,
    spread,
    update_action_probs,
    update_foresight,
)
from tests.strategies import unit
from tests.support import (
    EPSILON,
    NO,
    YES,
    any_batch,
    assert_batch_is_one_at_a_time,
    assert_close,
    floats,
)

tallies = st.lists(st.integers(0, 30), min_size=1, max_size=5).map(np.array)


@pytest.mark.clause("PROF-1")
def test_an_active_layer_counts_the_action():
    counts = np.array([3, 0, 4])
    assert update_action_probs(counts, np.array(1), YES).tolist() == [3, 1, 4]
    assert update_action_probs(counts, np.array(1), NO).tolist() == [3, 0, 4]


@pytest.mark.clause("PROF-1")
def test_frequencies_are_shares_and_uniform_before_any_play():
    counts = np.array([[1, 0, 3, 0], [0, 1, 0, 0], [0, 0, 0, 0]])
    assert_close(frequencies(counts), [[0.25, 0, 0.75, 0], [0, 1, 0, 0], [0.25] * 4])


@pytest.mark.clause("PROF-2")
def test_the_spread_by_hand():
    assert_close(spread(floats([0.25] * 4, [0.5, 0.5, 0, 0], [0, 0, 1, 0])), [0, 0.25, 0.75])


@pytest.mark.clause("PROF-2")
def test_the_mean_spread_over_all_histories_of_uniform_play():
    counts = np.array([np.bincount(plays, minlength=3) for plays in product(range(3), repeat=5)])
    assert_close(spread(frequencies(counts)).mean(), (1 - 1 / 3) / 5)


@pytest.mark.clause("PROF-3")
@pytest.mark.parametrize(
    ("counts", "margin"),
    [
        ([0, 0, 0, 0], 0 - 0.75 * 2),
        ([1, 0, 0, 0], 0.75 - 0.75 * 2),
        ([4, 4, 0, 0], 0.25 - 0.75 * 2 / 8),
        ([50, 50, 0, 0], 0.25 - 0.75 * 0.1),
    ],
)
def test_the_bar_is_set_by_the_evidence_in_small_samples_and_then_by_the_threshold(counts, margin):
    assert_close(profile_margin(np.array(counts), 0.1, 2), margin)


@pytest.mark.clause("PROF-3")
def test_a_margin_must_pass_the_tolerance():
    assert is_profiled(floats(0, EPSILON, 2 * EPSILON)).tolist() == [False, False, True]


@pytest.mark.clause("PROF-2", "PROF-3")
@given(tallies, unit)
def test_too_few_rounds_or_a_single_action_never_make_a_profile(counts, threshold):
    assert 0 <= spread(frequencies(counts)) <= 1 - 1 / len(counts) + 1e-15
    assert not is_profiled(profile_margin(counts, threshold, max(counts.sum(), 1)))
    assert not is_profiled(profile_margin(counts[:1], threshold, 1))


@any_batch
def test_batches(batch):
    def observe(counts, action, active):
        return profile_margin(update_action_probs(counts, action, active), 0.1, 2)

    rng = np.random.default_rng(0)
    arguments = (
        rng.integers(9, size=(*batch, 4)),
        rng.integers(4, size=batch),
        rng.random(batch) < 0.5,
    )
    assert_batch_is_one_at_a_time(batch, observe, *map(np.array, arguments))


@pytest.mark.clause("PROF-4")
def test_foresight_moves_one_window_th_of_the_way_and_only_while_active():
    foreseen, active = np.array([True, False, True]), np.array([True, True, False])
    assert_close(update_foresight(np.full(3, 0.2), foreseen, 4, active), [0.4, 0.15, 0.2])


@pytest.mark.clause("PROF-4")
def test_the_bar_for_foresight_lies_between_chance_and_certainty():
    assert_close(foresight_margin(np.full(3, 0.5), 4, floats(0, 0.2, 1)), [0.25, 0.1, -0.5])


@pytest.mark.clause("PROF-4")
@given(st.lists(st.booleans(), max_size=60), st.integers(1, 5), st.integers(1, 9), unit)
def test_foresight_never_passes_a_threshold_of_one_or_for_one_action(hits, window, actions, bar):
    foresight = np.array(0.0)
    for hit in hits:
        foresight = update_foresight(foresight, np.array(hit), window, YES)
        assert 0 <= foresight <= 1
        assert not is_profiled(foresight_margin(foresight, actions, 1))
        assert not is_profiled(foresight_margin(foresight, 1, bar))
