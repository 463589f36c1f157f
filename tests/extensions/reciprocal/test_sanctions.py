import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from layla_ref.extensions.reciprocal import sanctions
from tests.extensions.reciprocal.play import AGENT

ratings = arrays(int, 4, elements=st.integers(0, 15))


@pytest.mark.clause("SANCTION-1")
@given(st.floats(-1e150, 1e150), st.floats(-1, 1e150))
def test_harm_is_a_share(shortfall, gain):
    assert 0 <= sanctions.harm(np.array(shortfall), np.array(gain)) <= (shortfall > 0)


@pytest.mark.clause("SANCTION-1")
def test_a_small_shortfall_is_a_small_harm_and_an_agent_that_slips_forgives_more():
    assert sanctions.harm(np.array([1.0, 9]), np.array([4.0, 4])).tolist() == [0.25, 1]
    after = sanctions.update_grievances(np.ones((2, 1)), np.ones((2, 1)), np.array([0, 0.1]))
    assert after[:, 0] == pytest.approx([1.97, 1.77])


@pytest.mark.clause("SANCTION-1")
@given(st.lists(st.integers(34, 40), min_size=10, max_size=20))
def test_rare_lapses_never_add_up(gaps):
    grievance = np.zeros(1)
    for gap in gaps:
        for harm in np.eye(gap)[0]:
            grievance = sanctions.update_grievances(grievance, harm, np.array(0.0))
            assert grievance <= AGENT.goodwill
        assert grievance == 0


@pytest.mark.clause("SANCTION-2")
@given(ratings, arrays(bool, 4), ratings)
def test_debts_are_bounded_and_grow_only_by_lapses(half, lapses, rated):
    debts = sanctions.add_debts(2 * half, lapses, rated, top=15)
    assert ((debts >= 2 * half) & (debts <= 30)).all()
    assert (debts == 2 * half)[~lapses].all()


@pytest.mark.clause("SANCTION-2")
def test_the_victim_had_most_to_lose():
    assert sanctions.victim(np.array([True, False, False]), np.array([9, 2, 5])) == 2


@pytest.mark.clause("SANCTION-3")
@given(ratings, ratings)
def test_nothing_is_better_for_the_victim_and_worse_for_the_debtor(victim, debtor):
    amends = sanctions.amends(victim, debtor)
    assert not ((victim > victim[amends]) & (debtor < debtor[amends])).any()
