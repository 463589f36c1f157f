import numpy as np
import pytest

from layla_ref.arrays import Grid, batch_index, count_true, ratio, same_entry, swapped, value_at
from tests.support import (
    any_batch,
    assert_batch_is_one_at_a_time,
    assert_close,
    entry,
    floats,
    grid,
    random_entry,
)


def test_swapping_exchanges_row_and_column():
    assert_close(swapped(entry(1, 2)), entry(2, 1))


def test_entries_are_the_same_only_if_both_actions_are():
    same = same_entry(entry([0, 0, 1, 1], [2, 3, 2, 3]), entry([0] * 4, [2] * 4))
    assert same.tolist() == [True, False, False, False]


def test_a_value_is_read_by_row_and_then_column():
    assert value_at(grid([1, 2, 3], [4, 5, 6]), entry(1, 0)) == 4


@any_batch
def test_the_batch_index_visits_each_member_once(batch):
    members = np.random.default_rng(0).random(batch)
    assert_close(members[batch_index(batch)], members)


@any_batch
def test_each_member_is_read_at_its_own_entry(batch):
    rng = np.random.default_rng(0)
    values = Grid(rng.random((*batch, 2, 3)))
    assert_batch_is_one_at_a_time(batch, value_at, values, random_entry(rng, batch, 2, 3))


def test_a_ratio_never_divides_where_it_is_undefined():
    with np.errstate(all="raise"):
        assert_close(ratio(floats(1, 1), floats(4, 0), np.array([True, False]), 7), [0.25, 7])


@pytest.mark.parametrize("length", [0, 5, 128, 129, 700])
def test_true_places_are_counted_on_short_and_long_axes(length):
    mask = np.random.default_rng(0).random((2, 3, length)) < 0.8
    assert np.array_equal(count_true(mask), mask.sum(axis=-1))
