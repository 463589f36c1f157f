import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.draws import Purpose, RoundDraws, stream


@pytest.mark.clause("DRAW-1")
@pytest.mark.parametrize(
    ("number", "name"), list(enumerate(["ROUNDS", "NETWORK", "NEIGHBOURHOOD", "SETUP", "NOISE"]))
)
def test_a_stream_is_the_top_53_bits_of_pcg64(number, name):
    raw = np.random.PCG64(np.random.SeedSequence(7, spawn_key=(3, number))).random_raw(9).tolist()
    assert stream(7, 3, Purpose[name], 4, 5).tolist() == [(x >> 11) / 2**53 for x in raw[4:]]


@pytest.mark.clause("DRAW-1")
def test_draws_do_not_rest_on_what_numpy_makes_of_the_bits(monkeypatch):
    expected = np.random.default_rng(np.random.SeedSequence(7, spawn_key=(3, 0))).random(4)
    monkeypatch.delattr(np.random, "Generator")
    assert np.array_equal(stream(7, 3, Purpose.ROUNDS, 0, 4), expected)
    assert np.array_equal(RoundDraws([(7, 3)], Purpose.ROUNDS, 4).at(0), [expected])


@pytest.mark.clause("DRAW-2")
@given(
    st.lists(st.tuples(st.sampled_from([0, 5, 2**63 - 1]), st.integers(0, 2)), min_size=1),
    st.integers(0, 3),
    st.lists(st.sampled_from([0, 127, 128]) | st.integers(0, 10**9), min_size=1, max_size=5),
)
def test_a_round_gets_its_own_part_of_the_stream_whoever_else_asks_and_when(owners, count, rounds):
    source = RoundDraws(owners, Purpose.NOISE, count)
    for played in rounds:
        expected = [stream(*who, Purpose.NOISE, played * count, count) for who in owners]
        assert np.array_equal(source.at(played), expected)
