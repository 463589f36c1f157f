from dataclasses import dataclass

import numpy as np
import pytest

from layla_ref.batch.state import (
    StateOwner,
    flatten,
    map_leaves,
    put,
    restore_parts,
    select,
    snapshot_parts,
    take,
    unflatten,
)
from tests.support import assert_close, floats, refused


@dataclass(frozen=True)
class Pair:
    left: object
    right: object


def tree(start=0):
    return Pair(np.arange(2) + start, (np.full((2, 3), start + 0.5), floats(start, -start)))


def owner(state):
    part = StateOwner()
    part.state = state
    return part


def test_leaves_are_named_by_dotted_path_and_not_copied():
    state = tree()
    assert list(flatten(state)) == ["left", "right.0", "right.1"]
    assert flatten(state)["right.1"] is state.right[1]


def test_a_numpy_scalar_is_a_leaf():
    shapes = map_leaves(lambda _, leaf: leaf.shape, Pair(np.float64(1), (np.zeros(2),)))
    assert shapes == Pair((), ((2,),))


def test_unflattening_copies_the_values_and_keeps_the_types():
    saved = {**flatten(tree(4)), "left": [4.0, 5.0]}
    restored = unflatten(tree(), saved)
    assert_close(restored, tree(4))
    assert restored.left.dtype == np.int64
    assert not np.shares_memory(restored.right[0], saved["right.0"])


def test_only_what_a_snapshot_lacks_is_taken_from_the_missing_leaves():
    restored = unflatten(tree(), {"left": [8, 9]}, missing=flatten(tree(4)))
    assert_close(restored, Pair([8, 9], tree(4).right))


def test_a_snapshot_of_another_form_is_refused():
    with refused("the saved state has no 'right.0'"):
        unflatten(tree(), {"left": np.zeros(2)})
    with refused("'left' of the saved state has shape (3,), not (2,)"):
        unflatten(tree(), {**flatten(tree()), "left": np.zeros(3)})


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ([True, True], tree(4)),
        ([False, False], tree(0)),
        ([True, False], Pair([4, 1], ([[4.5] * 3, [0.5] * 3], [4, 0]))),
    ],
)
def test_select_takes_whole_members_from_the_new_or_the_old(chosen, expected):
    assert_close(select(np.array(chosen), tree(4), tree(0)), expected)


def test_put_writes_back_what_take_took():
    record, index = Pair(floats(1, 2, 3), floats(4, 5, 6)), np.array([True, False, True])
    assert_close(take(record, index), Pair([1, 3], [4, 6]))
    put(record, index, Pair(floats(7, 8), floats(9, 0)))
    assert_close(record, Pair([7, 2, 8], [9, 5, 0]))


@pytest.mark.clause("SIM-6")
def test_parts_whose_names_begin_alike_are_kept_apart():
    saved = snapshot_parts({"team1": owner(tree(1)), "team10": owner((floats(9),))})
    assert list(saved) == ["team1.left", "team1.right.0", "team1.right.1", "team10.0"]
    parts = {"team1": owner(tree()), "team10": owner((floats(0),))}
    restore_parts(parts, saved)
    assert_close((parts["team1"].state, parts["team10"].state), (tree(1), ([9],)))
