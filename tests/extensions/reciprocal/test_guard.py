import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from layla_ref.extensions.reciprocal.guard import (
    Guard,
    guarded,
    rough_replies,
    with_payoff,
    with_regrets,
)
from layla_ref.strategy.values import action_values
from tests.support import NO, YES, floats


@pytest.mark.clause("GUARD-1")
@pytest.mark.parametrize(("exploring", "recent"), [(YES, 2 + 20 / 10), (NO, 2 + 20 / 4)])
def test_rough_replies(exploring, recent):
    guard, payoff = Guard(np.array([9, 0, 1]), floats(2, 0, 5), np.zeros(3)), np.array(22.0)
    guard = with_payoff(guard, np.array(0), payoff, exploring)
    assert rough_replies(guard, payoff).tolist() == [recent, 22, 5]


@pytest.mark.clause("GUARD-2")
def test_a_step_of_regret_matching():
    guard = with_regrets(Guard(None, None, floats(1, 3, 0)), floats(-8, 0, 3))
    assert guard.regret.tolist() == [0, 5, 5]
    assert [guarded(guard, np.array(draw)) for draw in (0, 0.49, 0.5)] == [1, 1, 2]


@pytest.mark.clause("GUARD-2")
@given(arrays(float, (3, 4), elements=st.floats(0, 1), fill=st.nothing()))
def test_an_adversary_who_knows_the_mix_cannot_build_up_regret(payoffs):
    guard, missed, rounds = Guard(None, None, np.zeros(3)), np.zeros(3), 200
    for _ in range(rounds):
        earnings = action_values(guard.regret) @ payoffs
        replies = payoffs[:, earnings.argmin()]
        missed += replies - earnings.min()
        guard = with_regrets(guard, replies)
    assert missed.max() <= np.ptp(payoffs) * np.sqrt(3 * rounds) + 1e-9
