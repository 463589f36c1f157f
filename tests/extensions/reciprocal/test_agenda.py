import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.extensions.reciprocal.agenda import aged, bids, on_offer
from layla_ref.extensions.reciprocal.prospects import ALIKE, NO_DEAL, TURNS, WORTHLESS
from tests.extensions.reciprocal.builders import search

SETTLED, EXPLORING = np.array([True, True]), np.array([True, False])


@pytest.mark.clause("SEEK-1")
def test_opening():
    haggler = search(reach=(0.6, 1.0))
    assert (haggler.aspiration, haggler.concession) == pytest.approx((1, 0.008))
    assert (haggler.grace, haggler.time_left) == (100, 120)
    assert search(promise=(WORTHLESS, 0.5)).time_left == 10
    assert (search().grace, search().time_left) == (0, 0)


@pytest.mark.clause("SEEK-2")
@pytest.mark.parametrize(
    ("agenda", "offer"),
    [
        (search((0.5, 0.6)), ALIKE),
        (search((0.6 - 1e-12, 0.6)), TURNS),
        (search((0.5, 0.6), patience=(3, 0)), TURNS),
        (search((0.5, 0.6), aspiration=0.7), NO_DEAL),
        (search((0.5, 0.6), time_left=0), NO_DEAL),
    ],
)
def test_what_is_on_offer(agenda, offer):
    assert on_offer(agenda) == offer


@pytest.mark.clause("SEEK-2")
def test_bids_widen_with_concession_and_pause_for_a_convention():
    reach = np.array([0.6, 1.0])
    assert bids(search(reach=reach), reach).tolist() == [False, True]
    assert bids(search(reach=reach, aspiration=0.6), reach).tolist() == [True, True]
    assert not bids(search((0.5, 0.6), reach, aspiration=0.6), reach).any()


@pytest.mark.clause("SEEK-3")
def test_the_order_of_a_search():
    agenda, offers = search((0.4, 0.6), (0.6, 1.0)), []
    while agenda.time_left:
        offers.append(on_offer(agenda))
        agenda = aged(agenda, SETTLED)
    assert offers == [NO_DEAL] * 50 + [ALIKE] * 10 + [NO_DEAL] * 25 + [TURNS] * 10 + [NO_DEAL] * 25
    assert agenda.aspiration == pytest.approx(0.2)


@pytest.mark.clause("SEEK-3")
@given(st.integers(1, 120))
def test_the_clock_starts_when_the_peers_settle_or_grace_runs_out(settles):
    agenda, rounds = search((0.4, 0.6)), 0
    while agenda.time_left:
        rounds += 1
        agenda = aged(agenda, SETTLED if rounds >= settles else EXPLORING)
    assert rounds == min(settles, 100) + 19
