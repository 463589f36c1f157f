import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.utility.samples import (
    Samples,
    minibatch,
    minibatch_slots,
    no_samples,
    payoff_of,
    remember,
    slot_of,
    start_scale,
    target,
    training_is_due,
)
from tests.strategies import payoffs
from tests.support import any_batch, assert_batch_is_one_at_a_time, assert_close, bits, floats


def remembered(history, slots):
    """Round t has the code (1, t mod 2)."""
    samples = no_samples((), slots, 2)
    for number, payoff in enumerate(history, 1):
        samples = remember(samples, bits(1, number % 2), np.array(float(payoff)))
    return samples


@pytest.mark.clause("SAMPLE-1")
def test_the_memory_starts_at_zero():
    samples = no_samples((1,), 3, 2)
    assert_close(samples, Samples([0], [[[0, 0]] * 3], [[0] * 3], [0], [0]))
    assert (samples.rounds.dtype, samples.bits.dtype) == (np.int64, np.int8)


@pytest.mark.clause("SAMPLE-1")
def test_the_first_half_is_kept_and_the_second_overwritten_in_turn():
    assert slot_of(np.arange(1, 11), 5).tolist() == [0, 1, 2, 3, 4, 2, 3, 4, 2, 3]
    assert slot_of(np.arange(1, 4), 1).tolist() == [0, 0, 0]
    expected = Samples(4, [[1, 1], [1, 0], [1, 1]], [2, 4, 3], -6, 4)
    assert_close(remembered([2, -6, 3, 4], 3), expected)


@pytest.mark.clause("SAMPLE-2")
def test_a_lesson_is_the_newest_slot_and_then_the_golden_sequence():
    # 40503 times 45, 46 and 47 is 0.811, 0.429 and 0.047 of a turn.
    assert minibatch_slots(np.array(11), 100, 4).tolist() == [10, 8, 4, 0]
    assert minibatch_slots(np.array(11), 5, 4).tolist() == [4, 4, 2, 0]
    assert minibatch_slots(np.array(65536), 65536, 3).tolist() == [65535, 40503, 15470]
    assert minibatch_slots(np.array(7), 100, 1).tolist() == [6]


@pytest.mark.clause("SAMPLE-1", "SAMPLE-2")
@given(st.integers(1, 10**9) | st.integers(1, 9), st.integers(1, 65536), st.integers(1, 4096))
def test_a_lesson_takes_only_filled_slots(rounds, slots, size):
    chosen = minibatch_slots(np.array(rounds), slots, size)
    assert 0 <= chosen.min() <= chosen.max() < min(rounds, slots)


@pytest.mark.clause("SAMPLE-2", "SAMPLE-3")
def test_old_samples_are_replayed_on_the_new_scale():
    # 40503 times 10 and 11 is 0.180 and 0.798 of a turn, so the slots are 2, 0, 2.
    codes, targets = minibatch(remembered([2, -2, 8], 9), 3)
    assert_close((codes, targets), ([[1, 1]] * 3, [1, 0.4, 1]))


@pytest.mark.clause("SAMPLE-3")
@pytest.mark.parametrize(
    ("history", "targets"), [([2, 8], [0.25, 1]), ([-2, -8], [0.75, 0]), ([0, 0], [0, 0])]
)
def test_targets_keep_the_order_and_are_the_printed_ones_for_positive_payoffs(history, targets):
    samples = remembered(history, 2)
    assert_close(target(floats(*history), samples.low, samples.high), targets)


@pytest.mark.clause("SAMPLE-3")
@given(payoffs(5))
def test_targets_lie_in_the_unit_interval_and_stand_for_their_payoffs(history):
    samples = remembered(history, 5)
    targets = target(history, samples.low, samples.high)
    assert 0 <= targets.min() <= targets.max() <= 1
    assert_close(payoff_of(targets, samples.low, samples.high), history)


@pytest.mark.clause("SAMPLE-4")
def test_lessons_move_one_round_further_apart_with_each_ramp_up_to_eight():
    rounds = np.arange(1, 65)
    due = rounds[training_is_due(rounds, 5)].tolist()
    assert due == [1, 2, 3, 4, 6, 8, 12, 16, 20, 40, 48, 56, 64]


@any_batch
def test_batches(batch):
    def learn(samples, code, payoff):
        samples = remember(samples, code, payoff)
        return samples, minibatch(samples, 4)

    rng = np.random.default_rng(0)
    codes = rng.integers(0, 2, (*batch, 5, 2), np.int8)
    rounds, low = rng.integers(9, size=batch), -rng.random(batch)
    samples = Samples(rounds, codes, rng.random((*batch, 5)), low, low + 2)
    assert_batch_is_one_at_a_time(
        batch, learn, samples, 1 - codes[..., 0, :], 4 * rng.random(batch)
    )


@pytest.mark.clause("SAMPLE-5", "AGENT-7")
def test_only_an_active_member_starts_its_scale_and_only_once():
    samples, active = no_samples((3,), 2, 1), np.array([True, True, False])
    samples.rounds[1] = 1
    started = start_scale(samples, floats(7, 7, 7), active)
    assert_close((started.low, started.high), ([7, 0, 0], [7, 0, 0]))
    stored = remember(started, np.ones((3, 1), np.int8), floats(7, 7, 7), active)
    assert_close((stored.rounds, stored.payoff), ([1, 2, 0], [[7, 0], [0, 7], [0, 0]]))
    assert stored.bits.sum(axis=(1, 2)).tolist() == [1, 1, 0]
    assert start_scale(stored, floats(9, 9, 9), active) is stored


@pytest.mark.clause("SAMPLE-5")
@given(payoffs(5), st.floats(1e-3, 1e3), st.floats(-100, 100))
def test_on_the_received_scale_targets_ignore_the_unit_of_payoff(received, scale, shift):
    def targets(all_payoffs):
        samples = no_samples((), 10, 1)
        for payoff in all_payoffs:
            samples = remember(start_scale(samples, payoff), bits(0), payoff)
        return minibatch(samples, 8)[1]

    assert_close(targets(scale * received + shift), targets(received), within=1e-9)
