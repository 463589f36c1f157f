from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.arrays import Entry, Grid
from layla_ref.social.pom import (
    Pom,
    add,
    comparisons,
    empty_ranks,
    flush_negligible,
    precedence,
    ranking,
    ranks_at,
    shift_ranks,
)
from tests.social.examples import random_pom
from tests.strategies import distributions, payoffs, unit
from tests.support import (
    any_batch,
    assert_batch_is_one_at_a_time,
    assert_close,
    entry,
    floats,
    grid,
    random_entry,
)

# Rovatsos and Lind (1999), Figure 1. The rows are the entries (0,0), (0,1), (1,0) and (1,1).
FIGURE_1A = [[0.25] * 4, [0.40, 0.29, 0.19, 0.12], [0.12, 0.19, 0.29, 0.40], [0.25] * 4]
FIGURE_1B = [
    [0.96, 0.02, 0.01, 0.01],
    [0.02, 0.92, 0.04, 0.02],
    [0.02, 0.04, 0.92, 0.02],
    [0.01, 0.01, 0.02, 0.96],
]
FIGURE_1C = [
    [0.44, 0.16, 0.14, 0.26],
    [0.03, 0.92, 0.04, 0.01],
    [0.01, 0.04, 0.92, 0.03],
    [0.33, 0.12, 0.11, 0.44],
]
CHAIN = list(pairwise([(0, 0), (0, 1), (1, 0), (1, 1)]))

places = st.tuples(st.integers(0, 1), st.integers(0, 2))


@pytest.mark.clause("POM-4")
@pytest.mark.parametrize(
    ("relations", "printed", "within"),
    [
        ([((0, 1), (1, 0))] * 2, FIGURE_1A, 0.02),
        (CHAIN * 20, FIGURE_1B, 0.02),
        (CHAIN * 20 + [((1, 1), (0, 0))] * 2, FIGURE_1C, 0.05),
    ],
    ids="abc",
)
def test_figure_1_of_the_paper(relations, printed, within):
    pom = Pom(empty_ranks((), 2, 2, 4))
    for higher, lower in relations:
        add(pom, entry(*higher), entry(*lower), np.array(0.3))
    assert_close(pom.p.reshape(4, 4), printed, within)


@pytest.mark.clause("POM-1")
def test_the_empty_model_is_uniform():
    assert_close(empty_ranks((7,), 2, 3, 5), np.full((7, 2, 3, 5), 0.2))


@pytest.mark.clause("POM-2")
def test_equal_entries_share_a_rank_and_equality_is_exact():
    assert ranking(grid([5, 9, 5], [-1, 9, 5 + 1e-15])).tolist() == [[3, 1, 3], [4, 1, 2]]


@pytest.mark.clause("POM-2")
@given(payoffs((2, 3)))
def test_a_rank_counts_the_distinct_larger_values(matrix):
    expected = [[1 + len(set(matrix[matrix > value])) for value in row] for row in matrix]
    assert ranking(Grid(matrix)).tolist() == expected


@pytest.mark.clause("POM-3")
def test_the_probability_of_an_order_by_hand():
    pom = Pom(floats([[0.5, 0.3, 0.2], [0.1, 0.6, 0.3]]))
    assert_close(comparisons(pom, entry(0, 1)).values, [[0.5 * 0.9 + 0.3 * 0.3, 0.09 + 0.18]])
    assert_close(precedence(pom.p[0, 1], pom.p[0, 0]), 0.1 * 0.5 + 0.6 * 0.2)


@pytest.mark.clause("POM-3")
def test_on_an_empty_model_all_comparisons_are_equal_even_with_oneself():
    above = comparisons(Pom(empty_ranks((), 2, 3, 4)), entry(1, 2))
    assert_close(above.values, np.full((2, 3), 0.375))


@pytest.mark.clause("POM-3")
def test_a_small_probability_keeps_its_digits():
    assert precedence(floats(1, 0), floats(1, 1e-20)) == 1e-20


@pytest.mark.clause("POM-3")
@given(distributions((2, 4)))
def test_the_two_orders_and_a_shared_rank_exhaust_the_cases(rows):
    x, y = rows
    assert_close(precedence(x, y) + precedence(y, x) + x @ y, 1)


@pytest.mark.clause("POM-4")
@pytest.mark.parametrize(
    ("x", "y", "delta", "expected"),
    [
        ([0.5, 0.5], [0.5, 0.5], 0.4, ([0.7, 0.3], [0.3, 0.7])),
        ([0.5, 0.5], [0.2, 0.8], 1, ([0.8, 0.2], [0.08, 0.92])),  # w = 1 - P = 0.6
        ([1, 0], [0, 1], 1, ([1, 0], [0, 1])),
        ([0, 0, 1], [1, 0, 0], 0.9, ([0.6, 0.3, 0.1], [0.1, 0.3, 0.6])),  # unlearning
        ([1e-12, 0, 1], [0, 0, 1], 0.9, ([0.6, 0.3, 0.1], [0, 0.3, 0.7])),
        ([2e-12, 0, 1], [0, 0, 1], 0.9, ([0.9, 0, 0.1], [0, 0, 1])),
    ],
)
def test_add_by_hand(x, y, delta, expected):
    assert_close(shift_ranks(floats(*x), floats(*y), np.array(float(delta))), expected)


@pytest.mark.clause("POM-4", "POM-5")
@pytest.mark.parametrize(("lower", "delta"), [((0, 0), 0.3), ((0, 1), 0.0)])
def test_an_add_that_changes_nothing_does_not_even_drop_negligible_probabilities(lower, delta):
    pom = Pom(floats([[1e-40, 1], [0.5, 0.5]]))
    add(pom, entry(0, 0), entry(*lower), np.array(delta))
    assert pom.p.tolist() == [[[1e-40, 1], [0.5, 0.5]]]


@pytest.mark.clause("POM-1", "POM-4")
@given(distributions((2, 3, 4)), st.lists(st.tuples(places, places, unit), min_size=1, max_size=6))
def test_adds_keep_distributions_never_lower_their_order_and_leave_other_rows_alone(p, adds):
    pom = Pom(p.copy())
    for higher, lower, delta in adds:
        old, others = pom.p.copy(), np.ones((2, 3), bool)
        others[higher] = others[lower] = False
        add(pom, entry(*higher), entry(*lower), np.array(delta))
        assert_close(pom.p.sum(axis=-1), np.ones((2, 3)))
        assert pom.p.min() >= 0
        assert np.array_equal(pom.p[others], old[others])
        was = precedence(old[higher], old[lower])
        assert precedence(pom.p[higher], pom.p[lower]) >= was - 1e-12


@pytest.mark.clause("POM-5")
def test_negligible_probabilities_become_zero_in_both_rows():
    assert flush_negligible(floats(1e-30, 0.99e-30, 1)).tolist() == [1e-30, 0, 1]
    x, y = shift_ranks(floats(0.5, 0.5, 1e-30), floats(1e-30, 0.5, 0.5), np.array(0.2))
    assert x[2] == y[0] == 0


@any_batch
def test_batches(batch):
    def everything(pom, higher, lower, delta):
        add(pom, higher, lower, delta)
        return pom, ranks_at(pom, higher), comparisons(pom, lower), ranking(Grid(pom.p[..., 0]))

    rng = np.random.default_rng(0)
    pom = random_pom(rng, batch, 2, 3)
    pom.p[(0,) * len(batch)] = [1, 0, 0, 0]  # one member has to unlearn
    entries = (random_entry(rng, batch, 2, 3) for _ in range(2))
    assert_batch_is_one_at_a_time(batch, everything, pom, *entries, np.array(rng.random(batch)))


@pytest.mark.clause("POM-4")
@pytest.mark.parametrize("ranks", [6000, 20000])
def test_adds_that_are_too_large_for_one_piece_are_each_made_once(ranks):
    pom, deltas = Pom(empty_ranks((7,), 2, 1, ranks)), np.linspace(0.1, 0.4, 7)
    first, second = np.zeros(7, np.int64), np.ones(7, np.int64)
    add(pom, Entry(first, first), Entry(second, first), deltas)
    for after, delta in zip(pom.p, deltas, strict=True):
        alone = Pom(empty_ranks((), 2, 1, ranks))
        add(alone, Entry(first[0], first[0]), Entry(second[0], first[0]), delta)
        assert np.array_equal(after, alone.p)
        assert after[0, 0, 0] > after[1, 0, 0]
