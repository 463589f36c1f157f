import numpy as np
import pytest

from layla_ref.draws import Purpose, RoundDraws, stream


@pytest.mark.clause("DRAW-1")
@pytest.mark.parametrize(
    ("number", "name"), list(enumerate(["ROUNDS", "NETWORK", "NEIGHBOURHOOD", "SETUP", "NOISE"]))
)
def test_a_stream_is_the_top_53_bits_of_pcg64(number, name):
    raw = np.random.PCG64(np.random.SeedSequence(7, spawn_key=(3, number))).random_raw(9).tolist()
    assert stream(7, 3, Purpose[name], 4, 5).tolist() == [(x >> 11) / 2**53 for x in raw[4:]]


@pytest.mark.clause("DRAW-2")
@pytest.mark.parametrize("per_round", [0, 1, 3])
def test_a_round_gets_its_own_part_of_the_stream_in_any_order_of_asking(per_round):
    owners = [(5, 1), (2, 0)]
    source = RoundDraws(owners, Purpose.NOISE, per_round)
    for played in [0, 1, 127, 128, 1000, 129, 0]:
        expected = [stream(*who, Purpose.NOISE, played * per_round, per_round) for who in owners]
        assert np.array_equal(source.at(played), expected)
