import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.extensions.reciprocal.deals import Deal, due, kept, part, streaks
from tests.support import NO, YES

REST = np.array([0, 2, 1])


@pytest.mark.clause("DEAL-2")
def test_a_streak_grows_or_starts_again():
    assert streaks(np.array([4, 4]), np.array([1, 1]), np.array([1, 0])).tolist() == [5, 1]


@pytest.mark.clause("DEAL-1", "DEAL-2")
def test_only_a_streak_of_rests_counts_and_only_in_a_rotation():
    joint, streak = np.array([1, 2, 1]), np.array([9, 3, 3])
    assert due(Deal(REST, YES), joint, streak).tolist() == [False, True, True]
    assert not due(Deal(REST, NO), joint, streak).any()


@pytest.mark.clause("DEAL-3")
@pytest.mark.parametrize(("seat", "draw", "action"), [(0, 0, 0), (1, 0.49, 7), (1, 0.5, 2)])
def test_each_of_two_who_are_due_goes_half_of_the_time(seat, draw, action):
    is_due = np.array([False, True, True])
    assert part(Deal(REST, YES), is_due, np.array(seat), np.array(7), np.array(draw)) == action


@pytest.mark.clause("DEAL-4")
@pytest.mark.parametrize(
    ("is_due", "joint", "expected"),
    [
        ([1, 0, 0], [5, 2, 0], [1, 1, 0]),
        ([1, 0, 0], [0, 2, 1], [0, 1, 1]),
        ([1, 1, 0], [0, 5, 1], [1, 1, 1]),
        ([0, 0, 0], [0, 2, 0], [1, 1, 0]),
    ],
    ids=["out of turn", "turn passed up", "tie", "steady"],
)
def test_lapses(is_due, joint, expected):
    assert kept(Deal(REST, YES), np.array(is_due, bool), np.array(joint)).tolist() == expected


@pytest.mark.clause("DEAL-2", "DEAL-3", "DEAL-4")
@given(st.integers(2, 5), st.integers(0, 2**32))
def test_players_who_play_their_parts_never_lapse_and_fall_into_a_cycle(players, seed):
    rng, seat = np.random.default_rng(seed), np.arange(players)
    deal = Deal(np.zeros((players, players), np.int64), np.full(players, True))
    joint, streak, history = rng.integers(2, size=players), rng.integers(1, 4, size=players), []
    for _ in range(16 * players):
        is_due = due(deal, joint, streak)
        before, joint = joint, part(deal, is_due, seat, 1, rng.random(players))
        assert kept(deal, is_due, joint).all()
        streak = streaks(streak, before, joint)
        history.append(joint)
    cycle = np.array(history[-players:])
    assert (cycle @ cycle.T == np.eye(players)).all()
