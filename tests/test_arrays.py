import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

from layla_ref.arrays import (
    Grid,
    all_true,
    any_true,
    batch_index,
    cap_in_place,
    columns_of,
    count_true,
    either,
    ratio,
    rectify_in_place,
    row_extremes,
    same_entry,
    swapped,
    value_at,
    whole_row,
    without_columns,
)
from tests.strategies import payoffs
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


def test_a_ratio_that_is_defined_everywhere():
    assert_close(ratio(floats(1, 3), floats(4, 2), np.array([True, True]), 7), [0.25, 1.5])


def test_a_grid_is_transposed_multiplied_and_summed_as_a_matrix():
    matrix = Grid(floats([[1, 2, 3], [4, 5, 6]]))
    assert_close(matrix.transpose().values, [[[1, 4], [2, 5], [3, 6]]])
    assert_close(matrix @ floats([1, 0, 10]), [[31, 64]])
    assert_close((matrix * floats([1, 0, 10])).values, [[[1, 0, 30], [4, 0, 60]]])
    assert_close(matrix.column_sums(), [[5, 7, 9]])


def test_either_takes_each_members_whole_entry_from_one_side():
    chosen = either(np.array([True, False]), entry([1, 2], [3, 4]), entry([5, 6], [7, 8]))
    assert_close(chosen, entry([1, 6], [3, 8]))


def test_a_whole_row_pairs_each_members_action_with_every_column():
    found = whole_row(np.array([4, 7]), np.zeros((2, 3)))
    assert_close(found, entry([[4] * 3, [7] * 3], [[0, 1, 2]] * 2))
    assert found.row.dtype == found.column.dtype == np.int64


def test_each_member_takes_or_leaves_its_own_columns():
    codes = np.arange(16, dtype=np.int8).reshape(2, 2, 4)
    taken = columns_of(codes, np.array([[1], [3]]))
    left = without_columns(codes, np.array([[True, False, False], [True, True, True]]))
    assert taken.tolist() == [[[1], [5]], [[11], [15]]]
    assert left.tolist() == [[[0, 2, 3], [4, 6, 7]], [[8, 9, 10], [12, 13, 14]]]


@given(arrays(np.bool_, array_shapes(min_dims=0, min_side=0, max_side=3)))
def test_any_and_all_are_numpys(mask):
    assert (any_true(mask), all_true(mask)) == (mask.any(), mask.all())


@given(payoffs((2, 3, 4, 5)))
def test_extremes_and_bounds_are_numpys(values):
    assert_close(row_extremes(values), (values.min(axis=-1), values.max(axis=-1)))
    rectified, capped = values.copy(), values.copy()
    assert rectify_in_place(rectified) is rectified
    assert cap_in_place(capped, 0.5) is capped
    assert_close((rectified, capped), (values.clip(min=0), values.clip(max=0.5)))
