import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from layla_ref.extensions.reciprocal.habits import (
    Habits,
    count_actions,
    customary,
    shows_preference,
)
from tests.support import NO, YES


@pytest.mark.clause("HABIT-1")
def test_a_window_fills_in_fifty_watched_rounds():
    habits = Habits(np.zeros((2, 2, 3), np.int64), None)
    joint, watching = np.array([[2, 0], [1, 1]]), np.array([True, False])
    looks = [count_actions(habits, joint, watching).tolist() for _ in range(50)]
    assert looks == [[False, False]] * 49 + [[True, False]]
    assert habits.counts.tolist() == [[[0, 0, 50], [50, 0, 0]], [[0, 0, 0], [0, 0, 0]]]


@pytest.mark.clause("HABIT-1")
def test_each_player_is_judged_by_its_own_number_of_actions():
    counts = np.array([[25, 25, 0], [25, 25, 0], [50, 0, 0], [33, 17, 0], [32, 18, 0]])
    assert shows_preference(counts, (2, 3, 1, 2, 2)).tolist() == [False, True, True, True, False]


@pytest.mark.clause("HABIT-2")
def test_like_players_vote_together_and_unlike_ones_each_for_itself():
    counts, helpful = np.array([[0, 20, 30], [15, 0, 35], [15, 0, 35]]), np.array([1, 1, 0], bool)
    assert customary(np.ones(3, int), counts, helpful, YES).tolist() == [0, 0, 0]
    assert customary(np.ones(3, int), counts, helpful, NO).tolist() == [1, 0, 0]


@pytest.mark.clause("HABIT-2")
@given(
    arrays(int, 3, elements=st.integers(0, 3)),
    arrays(int, (3, 4), elements=st.integers(0, 2)),
    arrays(bool, (3, 4)),
)
def test_a_rest_yields_only_to_a_helpful_action_with_more_votes(rest, counts, helpful):
    for player, new in enumerate(customary(rest, counts, helpful, NO)):
        old, votes = rest[player], counts[player] * helpful[player]
        assert new == old or votes[new] > votes[old]
