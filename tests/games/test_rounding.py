import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.games.rounding import restore_ties
from tests.games.tables import tables
from tests.strategies import generators

pytestmark = pytest.mark.clause("TIES-1")


def ranks(payoffs):
    return np.unique(payoffs, return_inverse=True)[1].ravel().tolist()


@pytest.mark.parametrize(
    ("payoffs", "expected"),
    [
        ([0.1 + 0.2, 0.3, 0.4], [0, 0, 1]),
        ([0.1 + 0.2 - 0.3, 0, -0.1, 0.3], [1, 1, 0, 2]),
        ([1e9 + 0.1 + 0.2, 1e9 + 0.3, 1e9 + 1 / 3, 1e9 + 0.301], [0, 0, 2, 1]),
        ([1e15, 1e15 + 1, 1e15 + 3], [0, 1, 2]),
        ([0, 0.5, 2e16, 3e16, 4e16], [0, 1, 2, 3, 4]),
        ([-1e18, -1e18, -1e18, 1 / 3, 2 / 3, 1], [0, 0, 0, 1, 2, 3]),
        ([1e-20 / 3, 2e-20 / 3, 0], [1, 2, 0]),
        ([0, 0], [0, 0]),
    ],
)
def test_rounding_is_a_tie_and_a_real_difference_is_not(payoffs, expected):
    assert ranks(restore_ties(np.array(payoffs, float)[:, None])) == expected


def test_each_player_has_its_own_scale_and_the_table_is_left_alone():
    table = np.array([[(1e20 / 3, 1 / 3), (2e20 / 3, 0.3)], [(1e20, 0.1 + 0.2), (0, 1)]])
    assert ranks(restore_ties(table)[..., 1]) == [1, 0, 0, 2]
    assert table[1, 0, 1] == 0.1 + 0.2


@given(tables())
def test_no_order_is_reversed(table):
    restored = restore_ties(table)
    for seat in range(table.shape[-1]):
        order = np.argsort(table[..., seat], axis=None)
        assert (np.diff(restored[..., seat].ravel()[order]) >= 0).all()


@given(generators, st.sampled_from([1e-9, 0.1, 7e5]), st.sampled_from([0, 1, 1e9]))
def test_sums_in_floats_get_the_order_of_the_exact_sums(rng, unit, shift):
    terms = rng.integers(-9, 10, (40, 3))
    computed = (terms * unit).sum(axis=1, keepdims=True) + shift * unit
    assert ranks(restore_ties(computed)) == ranks(terms.sum(axis=1))
