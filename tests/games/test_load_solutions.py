from fractions import Fraction
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.games import equilibria, load_solutions
from layla_ref.games.load import LoadGame, greed_is_dominant
from layla_ref.games.load_solutions import LoadSet, count_members, list_members
from layla_ref.games.normal_form import payoff_table
from layla_ref.games.pareto import pareto_optimal
from layla_ref.social.gains import exact_gains
from tests.games.tables import joints


@st.composite
def games(draw, min_players=1):
    """Games with whole earnings, so that tables are exact, and costs that often tie with them."""
    players = draw(st.integers(min_players, 4))
    resources = draw(st.integers(1, 3 if players < 4 else 2))

    def each(*choices):
        return [draw(st.sampled_from(choices)) for _ in range(resources)]

    value, latency = each(720, 1440), each(0, 1)
    cost = each(-2000, -180, 0, 20, 36, 45, 60, 80, 100, 120, 180, 360, 720, 2000)
    return LoadGame(players, resources, value, cost, latency=latency)


def assert_is_set(found, mask):
    assert count_members(found) == mask.sum()
    assert list_members(found, 10_000).tolist() == np.argwhere(mask).tolist()


@pytest.mark.clause("LOADSOL-1", "LOADSOL-2", "LOADSOL-3", "LOADSOL-4")
@given(games())
def test_the_structure_gives_what_the_table_gives(game):
    table = payoff_table(game)
    assert_is_set(load_solutions.pure_equilibria(game), equilibria.pure_equilibria(table))
    assert_is_set(load_solutions.strict_equilibria(game), equilibria.strict_equilibria(table))
    totals = table.sum(axis=-1)
    assert_is_set(load_solutions.best_totals(game), totals == totals.max())
    strictly = load_solutions.strictly_dominant_action(game)
    assert strictly == equilibria.strictly_dominant_action(table, 0)
    assert load_solutions.dominant_action(game) == equilibria.dominant_action(table, 0)
    assert greed_is_dominant(game) == (strictly == 2**game.resources - 1)


@pytest.mark.clause("LOADSOL-2", "LOADSOL-3")
@pytest.mark.parametrize(
    ("cost", "pure", "strict", "dominant", "strictly"),
    [
        (1, 1, 1, 3, 3),
        (2, 1, 1, 3, 3),
        (2.5, 9, 0, 3, None),
        (3, 4, 4, None, None),
        (9.5, 4, 4, None, None),
        (10, 9, 0, 0, None),
        (11, 1, 1, 0, 0),
        ((11, 1), 1, 1, 2, 2),
    ],
)
def test_the_cost_decides_the_equilibria(cost, pure, strict, dominant, strictly):
    game = LoadGame(2, 2, value=10, cost=cost)
    assert count_members(load_solutions.pure_equilibria(game)) == pure
    assert count_members(load_solutions.strict_equilibria(game)) == strict
    assert load_solutions.dominant_action(game) == dominant
    assert load_solutions.strictly_dominant_action(game) == strictly


@pytest.mark.clause("LOADSOL-3")
def test_a_lone_player_who_earns_nothing_has_no_dominant_action():
    assert load_solutions.dominant_action(LoadGame(1, 1, value=1, cost=1)) is None


@pytest.mark.clause("LOADSOL-1", "LOADSOL-2")
def test_astronomical_sets_are_counted_and_sampled():
    found = load_solutions.pure_equilibria(LoadGame(1000, 16, value=250_000, cost=1))
    assert found == LoadSet(1000, ((499, 500),) * 16)
    assert count_members(found) == comb(1001, 500) ** 16
    some = list_members(found, 5)
    assert some.dtype == np.int64
    assert some.tolist() == sorted(map(list, set(map(tuple, some.tolist()))))
    assert len(some) == 5
    assert np.isin([(some >> k & 1).sum(axis=1) for k in range(16)], (499, 500)).all()


@pytest.mark.clause("LOADSOL-4")
@pytest.mark.parametrize(("cost", "loads"), [(0, (1,)), (9, (0, 1)), (10, (0,)), (-3, (1, 3))])
def test_totals_can_tie(cost, loads):
    assert load_solutions.best_totals(LoadGame(3, 1, 9, cost)) == LoadSet(3, (loads,))


@pytest.mark.clause("LOADSOL-5")
@given(games())
def test_ranks_are_in_the_order_of_the_payoffs(game):
    ranks, table = load_solutions.ordinal_table(game), payoff_table(game)
    assert ranks.dtype == np.float64
    assert np.array_equal(ranks, np.unique(table, return_inverse=True)[1])


@pytest.mark.clause("LOADSOL-2", "LOADSOL-5")
@given(st.integers(1, 99), st.integers(2, 3), st.sampled_from([0.1, 0.01, 1 / 3]))
def test_the_unit_of_payoff_changes_no_solution(cost, load, unit):
    values = np.array([cost * load**2, 2 * cost * load**2])
    whole, scaled = (LoadGame(3, 2, values * each, cost * each) for each in (36, unit))
    assert scaled.equilibria(0).pure.loads == whole.equilibria(0).pure.loads
    assert scaled.equilibria(0).strict.count == 0
    assert np.array_equal(scaled.ordinal_table(), whole.ordinal_table())


@pytest.mark.clause("LOADSOL-5")
def test_ranks_keep_a_tie_that_rounding_parts():
    game = LoadGame(3, 3, value=1)
    ranks, table = load_solutions.ordinal_table(game), payoff_table(game)

    def exact(joint):
        loads = [sum(action >> k & 1 for action in joint) for k in range(3) if joint[0] >> k & 1]
        return sum(Fraction(1, load**2) - Fraction(1, 36) for load in loads)

    assert len(np.unique(ranks)) == len(set(map(exact, joints(table)))) < len(np.unique(table))


@pytest.mark.clause("LOADSOL-6")
@given(games(min_players=2), st.sampled_from([0, 0.3, 1]))
def test_two_contexts_give_the_gains_of_the_whole_table(game, optimism):
    contexts, own = load_solutions.extreme_contexts(game), payoff_table(game)[..., 0]
    everything = own.reshape(*own.shape[:2], -1)
    assert np.array_equal(contexts, everything[..., [0, -1]])
    assert exact_gains(contexts, optimism).values == pytest.approx(
        exact_gains(own, optimism).values
    )


@pytest.mark.clause("LOADSOL-4", "LOADSOL-5")
@given(games())
def test_the_ranks_have_the_game_s_optima_and_the_best_totals_are_among_them(game):
    optimal = pareto_optimal(game.ordinal_table())
    assert np.array_equal(optimal, pareto_optimal(payoff_table(game)))
    assert optimal[*list_members(load_solutions.best_totals(game), 10_000).T].all()
