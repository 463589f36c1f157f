"""Evolution, against closed forms and against the Markov chain written out in full."""

from math import comb, exp

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from layla_ref import InputError
from layla_ref.experiments.tournaments.evolution import (
    log_fixation,
    replicator_dynamics,
    stationary_distribution,
)


def pairwise(matrix):
    matrix = np.array(matrix, float)
    return np.stack([matrix, np.broadcast_to(matrix.diagonal()[:, None], matrix.shape)], axis=-1)


def public_goods(players, multiplier):
    """Entrant 0 contributes and entrant 1 keeps its unit."""
    alike = np.arange(players)
    gives, keeps = multiplier * (alike + 1) / players, 1 + multiplier * alike[::-1] / players
    return np.array([[np.full(players, gives[-1]), gives], [keeps, np.full(players, keeps[-1])]])


@st.composite
def tables(draw, most=4):
    count = draw(st.integers(2, most))
    shape = (count, count, draw(st.integers(2, 4)))
    table = np.random.default_rng(draw(st.integers(0, 999))).random(shape)
    table[..., -1] = table[range(count), range(count), -1][:, None]
    table[range(count), range(count)] = table[range(count), range(count), -1][:, None]
    return table


@pytest.mark.parametrize("players", [2, 5])
def test_a_constant_lead_gives_the_logistic_curve(players):
    times, shares = replicator_dynamics(public_goods(players, 1.5), [9, 1], duration=12)
    lead = 1 - 1.5 / players
    np.testing.assert_allclose(shares[:, 1], expit(lead * times - np.log(9)), atol=1e-7)


def test_chicken_settles_at_its_mixed_equilibrium_and_an_absent_entrant_stays_absent():
    payoffs = pairwise([[3, 1, 0], [5, 0, 0], [9, 9, 9]])
    shares = replicator_dynamics(payoffs, [1, 9, 0], duration=60)[1]
    np.testing.assert_allclose(shares[-1], [1 / 3, 2 / 3, 0], atol=1e-6)


def test_rock_paper_scissors_keeps_the_product_of_the_shares():
    shares = replicator_dynamics(pairwise([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]), [6, 3, 1])[1]
    np.testing.assert_allclose(shares.prod(axis=-1), 0.6 * 0.3 * 0.1, rtol=1e-5)
    assert np.ptp(shares[:, 0]) > 0.4


@pytest.mark.parametrize(("players", "size"), [(2, 10), (5, 100)])
def test_a_free_rider_fixes_as_the_closed_form_says(players, size):
    lead = 0.3 * (1 - 1.5 / players * (size - players) / (size - 1))
    chances = np.exp(log_fixation(public_goods(players, 1.5), size, 0.3))
    for mutant, advantage in [(1, lead), (0, -lead)]:
        expected = (1 - exp(-advantage)) / (1 - exp(-size * advantage))
        assert chances[mutant, 1 - mutant] == pytest.approx(expected, rel=1e-9, abs=0)


@given(tables(most=2), st.integers(4, 9), st.floats(0, 5))
def test_fixation_is_absorption_in_the_chain_of_imitation(table, size, selection):
    others = table.shape[-1] - 1

    def earned(own, count):
        ways = [comb(count - 1, k) * comb(size - count, others - k) for k in range(others + 1)]
        return ways @ table[own, 1 - own] / comb(size - 1, others)

    equations = np.eye(size + 1)
    for mutants in range(1, size):
        up = expit(selection * (earned(0, mutants) - earned(1, size - mutants)))
        equations[mutants, [mutants - 1, mutants + 1]] = up - 1, -up
    absorbed = np.linalg.solve(equations, np.eye(size + 1)[-1])
    assert exp(log_fixation(table, size, selection)[0, 1]) == pytest.approx(absorbed[1], rel=1e-6)


@given(tables(), st.floats(0, 2))
def test_the_stationary_distribution_balances_the_flows(table, selection):
    logs = log_fixation(table, 12, selection)
    shares, flows = stationary_distribution(logs), np.exp(logs).T
    np.testing.assert_allclose(shares @ flows, shares * flows.sum(axis=1))
    assert shares.sum() == pytest.approx(1)


def test_entrants_that_earn_the_same_are_neutral_at_any_scale():
    payoffs = pairwise([[3, 3, 0], [3, 3, 1], [5, 1, 1]]) * 1e9
    assert np.exp(log_fixation(payoffs, 5000, 1)[:2, :2]) == pytest.approx(
        1 / 5000, rel=1e-12, abs=0
    )


def test_strong_selection_and_large_payoffs_do_not_underflow():
    """Neither strict equilibrium is ever left in floating point, yet the safer one is chosen."""
    logs = log_fixation(pairwise([[4, 0], [3, 2]]) + 1e9, 1000, 1000)
    assert np.exp(logs[[0, 1], [1, 0]]).tolist() == [0, 0]
    assert stationary_distribution(logs).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda table: log_fixation(table, 4, 1), "from 5 to 10,000"),
        (lambda table: log_fixation(table, 10**9, 1), "from 5 to 10,000"),
        (lambda table: log_fixation(table, 10, np.nan), "selection"),
        (lambda table: replicator_dynamics(table, [1, 1, 1]), "2 shares"),
        (lambda table: replicator_dynamics(table, [0, 0]), "not all 0"),
        (lambda table: replicator_dynamics(table, duration=1e9), "duration"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call(public_goods(5, 3))
