from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.extensions.reciprocal import call

earlier_marks = st.integers(0, call.ALL_MARKED)


@pytest.mark.clause("CALL-1")
@given(
    earlier_marks, st.integers(0, 2), st.integers(2, 40), st.sets(st.integers(0, 17), max_size=2)
)
def test_a_call_is_recognised_despite_two_slips(before, phase, actions, slips):
    draws = np.random.default_rng(before).random(18)
    own = call.call_action(phase + np.arange(18), actions, draws)
    assert own.max() < actions
    own[list(slips)] = own[list(slips)] == 0
    assert call.is_calling(reduce(call.update_marks, own, np.array(before)))


@pytest.mark.clause("CALL-1")
@given(earlier_marks, st.integers(0, 5))
def test_a_constant_player_is_not_calling(before, action):
    assert not call.is_calling(reduce(call.update_marks, np.full(18, action), np.array(before)))


@pytest.mark.clause("CALL-2")
@pytest.mark.parametrize(
    ("lengths", "streaks", "starts"),
    [
        ([9, 1, 1], [1, 1, 1], True),
        ([35, 9, 0], [1, 1, 99], False),
        ([36, 9, 0], [1, 1, 18], True),
        ([36, 9, 0], [1, 1, 17], False),
        ([36, 0, 0], [1, 99, 99], False),
    ],
)
def test_a_meeting_needs_two_callers_and_waits_for_anyone_who_moves(lengths, streaks, starts):
    assert call.meeting_starts(np.array(lengths), np.array(streaks)) == starts


@pytest.mark.clause("CALL-2")
def test_only_a_fresh_call_invites_and_it_never_brings_the_deadline_forward():
    assert call.is_invitation(np.array([5, 6, 23, 24])).tolist() == [False, True, True, False]
    assert call.extend_call(np.array([64, 64]), np.array([10, 30])).tolist() == [64, 70]


@pytest.mark.clause("CALL-3")
@given(st.integers(0, 9999), st.integers(1, 6), st.booleans(), st.booleans())
def test_waiting_or_failing_less_never_prevents_a_call(idle, failures, invited, hopeful):
    now, *easier = call.may_call(
        np.array([idle, idle + 1, idle]), np.array([0, 0, -1]) + failures, invited, hopeful
    )
    assert all(each >= now for each in easier)


@pytest.mark.clause("CALL-3")
def test_the_waits():
    idle = np.arange(7000)
    assert [call.may_call(idle, f, False, True).argmax() for f in range(4)] == [0, 75, 375, 1575]
    assert [call.may_call(idle, f, True, False).argmax() for f in (3, 4)] == [0, 299]
    assert not call.may_call(idle, 0, False, False).any()
