import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.extensions.reciprocal import turns

samples = st.lists(st.lists(st.integers(-9, 9), max_size=5), min_size=1, max_size=9)
"""The payoffs of each action."""


def statistics_of(payoffs):
    shape = 1, len(payoffs)
    statistics = turns.Statistics(np.zeros(shape, int), np.zeros(shape), np.zeros(shape))
    for action, sample in enumerate(payoffs):
        for payoff in sample:
            turns.add_payoff(statistics, ([0], [action]), np.array([payoff]))
    return statistics


@pytest.mark.clause("TURN-1")
@given(samples)
def test_the_running_statistics_are_those_of_all_payoffs(payoffs):
    statistics = statistics_of(payoffs)
    assert statistics.count[0].tolist() == list(map(len, payoffs))
    assert statistics.mean[0] == pytest.approx([np.mean(each or [0]) for each in payoffs])
    assert statistics.variance[0] == pytest.approx([np.var(each or [0]) for each in payoffs])


@pytest.mark.clause("TURN-2")
@given(samples, st.integers(0, 8))
def test_narrowing_keeps_some_of_the_candidates(payoffs, first):
    candidates = np.arange(len(payoffs))[None] >= first % len(payoffs)
    remaining = turns.possible_rests(statistics_of(payoffs), candidates)
    assert remaining.any()
    assert (remaining <= candidates).all()


@pytest.mark.clause("TURN-2")
@given(samples, st.integers(-20, 20))
def test_an_agent_rests_by_staying_out_if_it_can(payoffs, constant):
    explored = statistics_of([[constant] * 3] + [[0, 1, *each] for each in payoffs])
    remaining = turns.possible_rests(explored, np.ones((1, 1 + len(payoffs)), bool))
    assert np.flatnonzero(remaining).tolist() == [0]


@pytest.mark.clause("TURN-2")
def test_otherwise_it_rests_by_what_pays_least():
    explored = statistics_of([[9, 11], [0, 2], [1, 3]])
    remaining = turns.possible_rests(explored, np.ones((1, 3), bool))
    assert remaining.tolist() == [[False, True, True]]
    assert turns.rest_action(explored, remaining) == 1


@pytest.mark.clause("TURN-3")
@given(samples)
def test_the_best_action_so_far_is_worth_trying(payoffs):
    explored = statistics_of(payoffs)
    assert turns.worth_trying(explored, np.array([0]))[0, explored.mean.argmax()]


@pytest.mark.clause("TURN-3")
def test_the_worst_in_a_crowd_is_tried_too_and_the_best_is_kept():
    explored = statistics_of([[mean] * 2 for mean in (0, -9, 1, 2, 3, 4, 5, 6)])
    assert np.flatnonzero(turns.worth_trying(explored, np.array([0]))).tolist() == [
        1,
        3,
        4,
        5,
        6,
        7,
    ]
    untried = np.array([[False, True, True], [False] * 3])
    assert turns.turn_action(untried, np.array([[1.0, 0, 2]] * 2)).tolist() == [1, 2]
