from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

from layla_ref.games import classic
from layla_ref.games.equilibria import pure_equilibria
from layla_ref.games.pareto import improvements, pareto_optimal
from tests.games.tables import joints, members, tables


@pytest.mark.clause("PARETO-2")
@given(tables())
def test_pareto_optimality_follows_the_definition(table):
    def dominated(a):
        return ((table >= table[a]).all(axis=-1) & (table > table[a]).any(axis=-1)).any()

    assert members(pareto_optimal(table)) == [a for a in joints(table) if not dominated(a)]
    assert pareto_optimal(table).any()


@pytest.mark.clause("PARETO-3")
@given(tables())
def test_improvements_follow_the_definition(table):
    equilibria, optimal = members(pure_equilibria(table)), pareto_optimal(table)
    better = [a for a in joints(table) if any((table[a] > table[e]).all() for e in equilibria)]
    assert members(improvements(table, np.ones_like(optimal))) == better
    assert members(improvements(table, optimal)) == [a for a in better if optimal[a]]
    assert improvements(table, optimal).any() == bool(better)


@pytest.mark.clause("PARETO-2", "PARETO-3")
@pytest.mark.parametrize(
    ("game", "optimal", "better"),
    [
        (classic.prisoners_dilemma(), [(0, 0), (0, 1), (1, 0)], [(0, 0)]),
        (classic.stag_hunt(), [(0, 0)], [(0, 0)]),
        (classic.chicken(), [(0, 0), (0, 1), (1, 0)], []),
        (classic.symmetric(3, 1, 5, 1), [(0, 0), (0, 1), (1, 0)], [(0, 0)]),
    ],
)
def test_textbook_games(game, optimal, better):
    among = pareto_optimal(game.table)
    assert members(improvements(game.table, among)) == better
    assert members(among) == optimal


@pytest.mark.clause("PARETO-2")
def test_a_large_constant_sum_game_is_optimal_wherever_nothing_is_wasted():
    table = np.random.default_rng(0).multinomial(20, [1 / 3] * 3, (30, 30, 30)).astype(float)
    table[1, 2, 3] = table[0, 0, 0] - (0, 0.5, 0)
    assert members(~pareto_optimal(table)) == [(1, 2, 3)]


@pytest.mark.clause("PARETO-2")
@given(tables())
def test_the_highest_sum_is_optimal(table):
    best = max(joints(table), key=lambda joint: sum(map(Fraction, table[joint])))
    assert pareto_optimal(table)[best]


@pytest.mark.clause("PARETO-3")
@given(tables())
def test_if_anything_improves_on_an_equilibrium_an_optimum_does(table):
    anything = improvements(table, np.ones(table.shape[:-1], bool))
    assert improvements(table, pareto_optimal(table)).any() == anything.any()
