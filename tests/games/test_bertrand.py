import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.errors import InputError
from layla_ref.games.classic import bertrand
from tests.games.formulas import assert_formula_matches_table
from tests.support import refused


@pytest.mark.clause("BERTRAND-1")
def test_the_cheapest_firms_share_the_market():
    game = bertrand(3, levels=5, intercept=10, slope=0.5, cost=2)
    assert game.action_labels[0] == ("price 2", "price 3", "price 4", "price 5", "price 6")
    joints = np.array([[3, 3, 4], [4, 1, 2], [0, 4, 4]])
    assert game.payoffs(joints).tolist() == [[15, 15, 0], [0, 14, 0], [0, 0, 0]]


@pytest.mark.clause("BERTRAND-1")
@pytest.mark.parametrize(
    "options", [{"players": 1}, {"slope": -1}, {"cost": 10}, {"slope": 1e-200}]
)
def test_a_market_that_cannot_work_is_refused(options):
    with pytest.raises(InputError, match="must be"):
        bertrand(**options)


@pytest.mark.clause("BERTRAND-2")
def test_the_default_duopoly():
    lines = bertrand().reference_lines()
    assert bertrand().equilibria(9).pure.listed.tolist() == [[0, 0], [1, 1]]
    assert (lines.equilibrium, lines.greedy, lines.optimum) == (0, 4.5, 12.5)


@pytest.mark.clause("BERTRAND-2")
@given(st.integers(2, 4), st.integers(2, 7), st.floats(1, 9), st.floats(0.1, 3), st.floats(-1, 0.9))
def test_the_formula_gives_what_the_table_gives(players, levels, intercept, slope, cost):
    assert_formula_matches_table(bertrand(players, levels, intercept, slope, cost))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 1}, "players must be at least 2, so that a price can be undercut"),
        ({"slope": 0}, "slope must be above 0"),
        ({"intercept": 1, "cost": 1}, "intercept must be above cost"),
    ],
)
def test_a_refusal_names_the_parameter(options, message):
    with refused(message):
        bertrand(**options)
