import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.batch.team import Links
from layla_ref.draws import Purpose, stream
from layla_ref.social.neighbourhood import (
    link_groups,
    listed_peers,
    neighbours_of,
    random_peers,
    ring,
)
from tests.strategies import generators
from tests.support import assert_close, floats, refused, seats


@pytest.mark.clause("NBR-1")
def test_a_ring_alternates_sides_from_the_higher():
    rings = [ring(1, 7, size) for size in range(1, 6)]
    assert rings == [[2], [0, 2], [0, 2, 3], [0, 2, 3, 6], [0, 2, 3, 4, 6]]


@pytest.mark.clause("NBR-2")
def test_random_neighbours_have_the_lowest_draws_and_ties_go_to_the_lower_seat():
    assert random_peers(1, 2, floats(0.9, 0, 0.5, 0.7, 0.2)) == [2, 4]
    assert random_peers(0, 3, np.tile([0.5, 0.2], 40)) == [1, 3, 5]


@pytest.mark.clause("NBR-3", "NBR-4")
def test_listed_neighbours_need_not_be_mutual():
    lists = ((2, 1), (0,), (1,))
    assert [neighbours_of(seat, lists, 1, np.zeros(3)) for seat in range(3)] == [[1, 2], [0], [1]]


@pytest.mark.clause("NBR-3")
@pytest.mark.parametrize(
    ("lists", "message"),
    [
        (((1,), (0,)), "neighbourhood needs a list for each of the 4 seats, and has 2"),
        (((), (), (), ()), "neighbourhood lists no neighbour for seat 1"),
        (((), (0, 1), (), ()), "neighbourhood lists seat 1 as its own neighbour"),
        (((), (2, 2), (), ()), "neighbourhood repeats a neighbour of seat 1"),
        (((), (-1, 2), (), ()), "the neighbours of seat 1 must be seats from 0 to 3, not [-1, 2]"),
        (
            ((), (0, 2, 4), (), ()),
            "the neighbours of seat 1 must be seats from 0 to 3, not [0, 2, 4]",
        ),
    ],
)
def test_a_list_that_is_no_set_of_peers_is_refused(lists, message):
    with refused(message):
        listed_peers(1, 4, lists)


@pytest.mark.clause("NBR-4")
@pytest.mark.parametrize("rule", ["ring", "random", "complete"])
@given(st.integers(1, 7), st.integers(1, 7), generators)
def test_a_neighbourhood_is_a_rising_set_of_at_most_all_peers(rule, players, size, rng):
    seat = int(rng.integers(players))
    peers = neighbours_of(seat, rule, size, rng.random(players))
    assert peers == sorted(set(peers) & set(range(players)) - {seat})
    assert len(peers) == (players - 1 if rule == "complete" else min(size, players - 1))


@pytest.mark.clause("NBR-4")
def test_links_are_grouped_by_the_peers_action_count_and_ordered_by_seat():
    groups = link_groups(seats((3, 5, 3, 2), (0, 2)), "complete", 1)
    expected = Links([0, 1], [3, 3], 2), Links([0, 1], [2, 0], 3), Links([0, 1], [1, 1], 5)
    assert_close(groups, expected)
    assert link_groups(seats((3,)), "ring", 2) == ()


@pytest.mark.clause("NBR-2", "NBR-4")
def test_each_member_draws_its_neighbours_from_its_own_stream():
    (links,) = link_groups(seats((2,) * 9, (0, 4), seed=5), "random", 3)
    for who, seat in enumerate((0, 4)):
        draws = stream(5, seat, Purpose.NEIGHBOURHOOD, 0, 9)
        lowest = sorted(set(range(9)) - {seat}, key=draws.item)[:3]
        assert links.peer[links.owner == who].tolist() == sorted(lowest)
