import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.games.dominance import distinct, exceeded, reached
from tests.games.tables import PAYOFFS, tables


@st.composite
def goals_and_offers(draw):
    generator, width = np.random.default_rng(draw(st.integers(0, 2**32))), draw(st.integers(1, 5))
    return [generator.choice(PAYOFFS, (draw(st.integers(0, 30)), width)) for _ in range(2)]


@pytest.mark.clause("PARETO-1")
@given(goals_and_offers(), st.integers(1, 8))
def test_agrees_with_trying_every_pair(vectors, block):
    goals, offers = vectors
    assert reached(goals, offers, block).tolist() == [(offers >= g).all(1).any() for g in goals]
    assert exceeded(goals, offers).tolist() == [(offers > g).all(1).any() for g in goals]


@pytest.mark.clause("PARETO-1")
@pytest.mark.parametrize("count", [1, 63, 64, 65, 129, 2100])
def test_every_offer_counts(count):
    """No offer reaches another, so each goal depends on just one of them."""
    order = np.random.default_rng(count).permutation(count).astype(float)
    offers = np.column_stack([order, -order, order % 7])
    assert reached(offers, offers).all()
    assert exceeded(offers - 0.5, offers).all()
    assert not exceeded(offers, offers).any()
    assert reached(offers, offers[1:]).tolist() == [False] + [True] * (count - 1)
    for raised in np.eye(3):
        assert not reached(offers + raised / 2, offers).any()


@pytest.mark.clause("PARETO-1")
def test_no_goals_and_no_offers():
    none, one = np.zeros((0, 1)), np.zeros((1, 1))
    assert reached(one, none).tolist() == exceeded(one, none).tolist() == [False]
    assert reached(none, one).tolist() == exceeded(none, one).tolist() == []


@pytest.mark.clause("PARETO-2")
@given(tables())
def test_distinct_vectors_are_sorted_by_the_last_player_first(table):
    vectors, place = distinct(table)
    rows = set(map(tuple, table.reshape(-1, table.shape[-1]).tolist()))
    assert list(map(tuple, vectors.tolist())) == sorted(rows, key=lambda row: row[::-1])
    assert np.array_equal(vectors[place], table)


@pytest.mark.clause("PARETO-1")
@given(goals_and_offers())
def test_exceeded_is_reached_by_the_next_floats(vectors):
    goals, offers = vectors
    higher = (offers > goals[:, None]).all(axis=-1).any(axis=-1)
    assert reached(np.nextafter(goals, np.inf), offers).tolist() == higher.tolist()
