import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.extensions.reciprocal.trust import (
    Trust,
    accounted,
    fresh_trust,
    is_broken,
    probation,
    scaled,
    tolerance,
)

ZERO = np.array(0.0)


@pytest.mark.clause("TRUST-1")
def test_a_new_record():
    trust = fresh_trust(np.array(3.0), players=2)
    assert (trust.age, trust.earned, trust.goodwill.tolist()) == (0, 0, [3, 3])
    assert (probation(2), probation(50)) == (72, 264)


@pytest.mark.clause("TRUST-2")
def test_tolerance_follows_ones_own_slips():
    assert tolerance(np.array([0, 98]), 10_000) == pytest.approx([0.0006, 0.03])


@pytest.mark.clause("TRUST-3")
@pytest.mark.parametrize(("age", "earning"), [(75, 0.125), (76, 0.01)])
def test_accounting(age, earning):
    trust = Trust(np.array(age), np.array(2.0), np.array([1.0, 1.0, 8.0]))
    trust = accounted(trust, np.array([True, False, True]), np.array(0.5), np.array(0.01), most=8)
    assert (trust.age, trust.earned) == (age + 1, 2.5)
    assert trust.goodwill == pytest.approx([1 + earning, 0, 8])
    assert not is_broken(trust)


@pytest.mark.clause("TRUST-3")
@given(st.integers(0, 100), st.integers(0, 9), st.floats(0, 3))
def test_no_good_record_buys_more_than_the_ceiling(good_rounds, most, tolerated):
    trust = fresh_trust(ZERO, players=3)
    for kept in [[True] * 3] * good_rounds + [[True, False, True]] * (most + 1):
        trust = accounted(trust, np.array(kept), ZERO, np.array(tolerated), most)
    assert is_broken(trust)


@pytest.mark.clause("TRUST-3")
def test_a_payoff_far_off_the_scale_stays_finite():
    payoffs = np.array([5e-301, 1e150, -1e150])
    assert scaled(payoffs, ZERO, np.array(1e-300)) == pytest.approx([0.5, 1e9, -1e9])
