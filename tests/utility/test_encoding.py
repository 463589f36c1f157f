import numpy as np
import pytest
from hypothesis import given

from layla_ref.utility.encoding import Encoding, width
from tests.strategies import action_counts, generators
from tests.support import any_batch, assert_batch_is_one_at_a_time, bits

COUNTS = (5, 1, 2, 5)


@pytest.mark.clause("ENC-1")
def test_a_width_is_the_logarithm_rounded_up():
    assert [width(actions) for actions in (1, 2, 3, 4, 5, 32, 33)] == [0, 1, 2, 2, 3, 5, 6]


@pytest.mark.clause("ENC-1")
def test_bits_are_in_seat_order_with_the_least_significant_first():
    code = Encoding(COUNTS).encode(np.array([4, 0, 1, 3]))
    assert (code.tolist(), code.dtype) == ([0, 0, 1, 1, 1, 1, 0], np.int8)


@pytest.mark.clause("ENC-1", "ENC-2")
def test_players_with_one_action_have_no_bits():
    code = Encoding((1, 1))
    assert (code.encode(np.array([0, 0])).size, code.decode(bits()).tolist()) == (0, [0, 0])


@pytest.mark.clause("ENC-2")
def test_a_number_that_is_no_action_becomes_the_last_action():
    joint = Encoding(COUNTS).decode(bits(1, 1, 1, 0, 0, 1, 0))
    assert (joint.tolist(), joint.dtype) == ([4, 0, 0, 2], np.int64)


@pytest.mark.clause("ENC-2")
@given(action_counts(most_actions=70_000), generators)
def test_decoding_undoes_encoding(counts, rng):
    code, joint = Encoding(counts), rng.integers(counts)
    assert code.decode(code.encode(joint)).tolist() == joint.tolist()


@pytest.mark.clause("ENC-3")
def test_own_and_other_bits_share_out_the_code():
    code, seat = Encoding(COUNTS), np.array([0, 3])
    assert code.own_bits(seat, 5).tolist() == [[0, 1, 2], [4, 5, 6]]
    assert code.other_bits(seat, 5).tolist() == [[3, 4, 5, 6], [0, 1, 2, 3]]
    assert code.other_bits(np.array(2), 2).tolist() == [0, 1, 2, 4, 5, 6]


@any_batch
def test_batches(batch):
    code, rng = Encoding(COUNTS), np.random.default_rng(0)
    assert_batch_is_one_at_a_time(batch, code.encode, rng.integers(COUNTS, size=(*batch, 4)))
    assert_batch_is_one_at_a_time(batch, code.decode, rng.integers(0, 2, (*batch, 7), np.int8))
