import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.batch.team import Observation
from layla_ref.extensions.reciprocal import memory
from tests.support import LAST_DRAW, seats


@pytest.mark.clause("DIARY-1")
@pytest.mark.parametrize(
    ("counts", "cells", "tiny"),
    [((2, 64), 128, True), ((3, 43), 129, False), ((32, 32), 1024, False), ((25, 41), 0, False)],
)
def test_sizes(counts, cells, tiny):
    assert (memory.cell_count(counts), memory.is_tiny(counts)) == (cells, tiny)


@pytest.mark.clause("DIARY-1")
@given(st.lists(st.integers(1, 4), min_size=1, max_size=4).map(tuple))
def test_cells_number_the_joint_actions_in_order(counts):
    cells = np.array(list(np.ndindex(counts))) @ memory.strides_of(counts)
    assert cells.tolist() == list(range(memory.cell_count(counts)))


@pytest.mark.clause("DIARY-2")
@pytest.mark.parametrize(
    ("counts", "scale", "span"),
    [
        ((2, 2), 1, 300),
        ((8, 8), 1, 512),
        ((32,) * 50, 1, 1920),
        ((999, 2), 1, 4000),
        ((2,), 0.5, 150),
    ],
)
def test_span(counts, scale, span):
    assert memory.exploration_span(counts, scale) == span


@pytest.mark.clause("DIARY-2", "DIARY-3")
@given(st.integers(3, 400_000))
def test_every_exploration_fits_the_diary(span):
    shortest, longest = memory.exploration_length(span, np.array([0, LAST_DRAW]))
    assert span == shortest
    assert 1.2 * span - 1 <= longest <= memory.diary_pages(span)


@pytest.mark.clause("DIARY-3")
def test_the_diary_holds_large_actions_and_stops_when_full():
    diary = memory.empty_diary(1, 5, (2, 70_000))
    for page in range(8):
        memory.write_down(diary, page, Observation(np.array([[1, 69_999]]), np.array([page])))
    assert diary.payoff.tolist() == [[0, 1, 2, 3, 4, 5]]
    assert (diary.joint == [1, 69_999]).all()


@pytest.mark.clause("DIARY-4")
def test_replies_are_means_where_the_cell_was_visited():
    table = memory.Table(np.zeros((1, 6), np.int64), np.zeros((1, 6)))
    for cell, payoff in [(3, 1.0), (3, 4.0), (5, 7.0), (1, 9.0)]:
        memory.tally(table, np.array([cell]), np.array([payoff]))
    replies = memory.replies(table, seats((2, 3), [1]), np.array([[1, 2]]), np.full((1, 3), -1))
    assert replies.tolist() == [[2.5, -1, 7]]
