import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from layla_ref.errors import InputError
from layla_ref.games.classic import cournot
from layla_ref.games.lines import ReferenceLines
from tests.games.formulas import assert_formula_matches_table
from tests.support import refused


@pytest.mark.clause("COURNOT-1")
def test_a_firm_earns_its_quantity_times_the_margin():
    game = cournot(3, intercept=20, slope=2, cost=1)
    assert game.payoffs(np.array([[0, 1, 4], [6, 6, 0]])).tolist() == [[0, 9, 36], [-30, -30, 0]]


@pytest.mark.clause("COURNOT-1")
@pytest.mark.parametrize("options", [{"slope": 0}, {"intercept": 1, "cost": 1}, {"slope": 1e200}])
def test_a_market_that_cannot_work_is_refused(options):
    with pytest.raises(InputError, match="must be"):
        cournot(**options)


@pytest.mark.clause("COURNOT-2")
def test_the_default_duopoly():
    assert cournot().equilibria(9).pure.listed.tolist() == [[3, 5], [4, 4], [5, 3]]
    assert cournot().reference_lines() == ReferenceLines(16, 14, None, 18, 16)


@pytest.mark.clause("COURNOT-2")
@given(
    st.integers(1, 5),
    st.integers(2, 5),
    st.integers(1, 60),
    st.sampled_from([1, 0.1, 0.3]),
    st.sampled_from([0, 0.7]),
)
@example(5, 5, 24, 0.1, 0.7)
@example(5, 5, 26, 0.1, 0.7)
def test_the_formula_gives_what_the_table_gives(players, levels, halves, slope, cost):
    assert_formula_matches_table(cournot(players, levels, cost + slope * halves / 2, slope, cost))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"slope": 0}, "slope must be above 0"),
        ({"intercept": 1, "cost": 1}, "intercept must be above cost"),
    ],
)
def test_a_refusal_names_the_parameter(options, message):
    with refused(message):
        cournot(**options)
