"""A counterexample for each entry of spec/errata.md.

Formulas and figures are taken as the sources print them.
"""

from itertools import combinations_with_replacement, permutations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from layla_ref.arrays import Entry, Grid
from layla_ref.games.core import alpha_core
from layla_ref.games.lines import reference_lines
from layla_ref.games.load import LoadGame, accessed, greed_is_dominant
from layla_ref.games.normal_form import payoff_table
from layla_ref.settings import Settings
from layla_ref.social import decide, pom
from layla_ref.social.beliefs import empty_beliefs
from layla_ref.social.gains import exact_gains
from layla_ref.social.prediction import Comparisons, nested_prediction
from layla_ref.social.profile import frequencies, is_profiled, profile_margin, spread
from layla_ref.social.soccer2 import update_poms
from layla_ref.social.soccer_n import sum_by_member
from layla_ref.social.update_unprofiled import update_unprofiled
from layla_ref.strategy.values import action_values
from layla_ref.utility.samples import target

FIGURE_1A = np.array([[25, 25, 25, 25], [40, 29, 19, 12], [12, 19, 29, 40], [25, 25, 25, 25]]) / 100
FIGURE_1B = np.array([[96, 2, 1, 1], [2, 92, 4, 2], [2, 4, 92, 2], [1, 1, 2, 96]]) / 100
FIGURE_1C = np.array([[44, 16, 14, 26], [3, 92, 4, 1], [1, 4, 92, 3], [33, 12, 11, 44]]) / 100
DILEMMA = np.array([[3.0, 0], [5, 1]])
HALVES = np.full(2, 0.5)
YES, NO = np.array(True), np.array(False)


def entry(row, column):
    return Entry(np.array(row), np.array(column))


def empty_pom():
    return pom.Pom(pom.empty_ranks((), 2, 2, 4))


def gains(payoffs, optimism=1.0):
    return exact_gains(np.array(payoffs, float), optimism).values


def feasible(values, gain, compromise):
    """Step 1 as printed."""
    return [l for l in range(len(values)) if values[l] >= max(values) - compromise * gain[l]]


@pytest.mark.clause("GAIN-3")
def test_an_action_without_risk_has_no_printed_gain():
    payoffs = payoff_table(LoadGame(2, 2))[..., 0]
    abstaining = payoffs[0].tolist()
    with pytest.raises(ZeroDivisionError):
        (abstaining[0] - min(abstaining)) / (max(abstaining) - min(abstaining))
    assert_array_equal(gains(payoffs)[0], 0)


@pytest.mark.clause("GAIN-2")
@pytest.mark.parametrize("optimism", [0, 0.25, 1])
def test_always_giving_the_top_payoff_need_not_gain_one(optimism):
    assert gains([[[1, 1], [0, 1]]], optimism)[0, 0] == optimism


@pytest.mark.clause("GAIN-1", "GAIN-4")
def test_gains_over_the_contexts_experienced_are_not_those_defined():
    payoffs = np.array([[[0, 3, 4], [0, 1, 4]]])
    assert gains(payoffs)[0, 0] == 0.5
    assert gains(payoffs[..., [0, 2]])[0, 0] == 0


@pytest.mark.clause("POM-1")
def test_rank_probabilities_as_defined_give_no_probability():
    allowed = np.ones(4)
    assert pom.precedence(allowed, allowed) == 6


@pytest.mark.clause("POM-2")
def test_the_ranking_conditions_do_not_give_the_largest_entry_rank_one():
    matrix, ranks = np.array([5.0, 5, 0, 0]), np.array([2, 2, 4, 4])
    assert_array_equal(ranks[:, None] < ranks, matrix[:, None] > matrix)
    assert_array_equal(pom.ranking(Grid(matrix.reshape(2, 2))).ravel(), [1, 1, 2, 2])


@pytest.mark.clause("POM-3")
def test_two_distributions_over_orderings_share_a_pom():
    every = np.array(list(permutations(range(4))))
    cyclic = np.array([np.roll(np.arange(4), shift) for shift in range(4)])
    for ranks, chance in (every, 1 / 2), (cyclic, 3 / 4):
        assert_allclose(np.eye(4)[ranks].mean(axis=0), empty_pom().p.reshape(4, 4))
        assert np.mean(ranks[:, 0] < ranks[:, 1]) == chance
    assert pom.precedence(*empty_pom().p[0]) == 3 / 8


@pytest.mark.clause("POM-4")
def test_add_does_not_raise_the_probability_by_delta():
    promised = pom.precedence(*empty_pom().p[0]) + 2 * 0.3
    assert promised == pytest.approx(0.975)
    assert pom.precedence(FIGURE_1A[1], FIGURE_1A[2]) == pytest.approx(0.628, abs=5e-4)


@pytest.mark.clause("POM-4")
def test_the_unchanged_rows_of_figure_1c_change():
    assert_allclose(np.abs(FIGURE_1C - FIGURE_1B)[1:3].max(axis=1), 0.01)
    model = pom.Pom(FIGURE_1B.reshape(2, 2, 4).copy())
    pom.add(model, entry(1, 1), entry(0, 0), np.array(0.3))
    assert_array_equal((model.p.reshape(4, 4) != FIGURE_1B).any(axis=1), [1, 0, 0, 1])


@pytest.mark.clause("POM-1", "POM-2")
def test_figure_1c_is_no_distribution_over_orderings():
    matrices = np.array(list(product(range(4), repeat=4)), float).reshape(-1, 2, 2)
    assert (pom.ranking(Grid(matrices)) == 1).sum(axis=(1, 2)).min() == 1
    assert FIGURE_1C[:, 0].sum() == pytest.approx(0.81)


@pytest.mark.clause("GAIN-4")
def test_extreme_payoffs_do_not_determine_the_gains():
    one, other = np.array([[[0, 3, 4], [0, 1, 4]]]), np.array([[[0, 1, 4], [0, 3, 4]]])
    for kept in np.min, np.max, np.argmin, np.argmax:
        assert_array_equal(kept(one, axis=-1), kept(other, axis=-1))
    assert_array_equal([gains(one)[0], gains(other)[0]], [[0.5, 0], [0, 0.5]])


@pytest.mark.clause("PROF-2", "PROF-3")
def test_one_round_profiles_any_peer_that_can_be_profiled():
    once, always = np.array([1, 0, 0, 0]), np.array([1000, 0, 0, 0])
    assert spread(frequencies(once)) == spread(frequencies(always)) == 0.75
    assert_array_equal(is_profiled(profile_margin(np.stack([once, always]), 0.01, 10)), [0, 1])


@pytest.mark.clause("UNPROF-1", "GAIN-2")
def test_a_rational_move_need_not_raise_the_expected_gain():
    assert_array_equal(DILEMMA @ HALVES, [1.5, 3])
    assert_array_equal(gains(DILEMMA) @ HALVES, [0.5, 0.5])


@pytest.mark.clause("UNPROF-2")
def test_the_same_operations_ignore_what_the_peer_did():
    literal, mirrored, delta = empty_pom(), empty_pom(), np.array(0.3)
    (l0, k0), (l, k) = np.array([[0, 0], [0, 1]])
    for column in range(2):
        pom.add(literal, entry(l, column), entry(l0, column), HALVES[column] * delta)
    assert_array_equal(literal.p, empty_pom().p)
    update_unprofiled(mirrored, k, k0, HALVES, delta)
    assert pom.precedence(mirrored.p[k, l], mirrored.p[k0, l]) > 3 / 8


@pytest.mark.clause("S2-2")
def test_nothing_is_learned_when_both_players_are_unprofiled():
    def models_changed(explored):
        beliefs = empty_beliefs((), 2, 2, None)
        update_poms(beliefs, entry(1, 1), entry(0, 0), NO, explored, YES, Settings())
        return [(model.p != 0.25).any() for model in (beliefs.s1, beliefs.s2, beliefs.s3)]

    assert models_changed(explored=YES) == [False, True, False]
    assert models_changed(explored=NO) == [False, False, False]


@pytest.mark.clause("PRED-1")
def test_the_printed_prediction_is_no_probability():
    above = pom.comparisons(pom.Pom(pom.empty_ranks((), 4, 4, 16)), entry(0, 0))
    s1 = s2 = s3 = above.values
    frequency, k = np.full(4, 0.25), 0
    printed = sum(
        s1[k, l1] * s2[l1, k1] * s3[k, l1] * frequency[l2]
        for l1, k1, l2 in product(range(4), repeat=3)
    )
    assert printed == pytest.approx(1.648, abs=5e-4)
    assert_allclose(nested_prediction(Comparisons(above, above, above), frequency).values, 0.25)


@pytest.mark.clause("DEC-1")
def test_the_readings_of_the_gain_term_disagree():
    def expected_gain_under(reading):
        terms = decide.gain_terms(Grid(np.array([[1, 0.4], [1, 0]])), entry(0, 1), reading)
        return decide.expected_gain(Grid(HALVES[None]), terms)[0]

    readings = [expected_gain_under(name) for name in ("level", "difference", "indicator")]
    assert readings == pytest.approx([0.7, 0.3, 0.5])


@pytest.mark.clause("DEC-3", "DEC-4")
def test_lowering_the_compromise_factor_shrinks_the_feasible_set():
    sets = [feasible([0.2, 0.3, 0.5], [0.5, 0.5, 0.5], gamma) for gamma in (1, 0.5, 0)]
    assert sets == [[0, 1, 2], [1, 2], [2]]


@pytest.mark.clause("DEC-4", "DEC-5")
def test_step_3_is_reached_only_by_the_strict_inequality():
    values, gain = np.array([0.25, 0.75]), np.array([-1.0, -1])
    assert feasible(values, gain, 0) == [1]
    assert not decide.feasible_slides(decide.slack(values, gain, 0)).any()


@pytest.mark.clause("DEC-3", "DEC-6", "DEC-7")
@pytest.mark.parametrize("reading", ["level", "difference", "indicator"])
def test_the_agent_compromises_where_both_lose_by_it(reading):
    deadlock = np.array([[4.0, 3], [6, 5]])
    played, s0 = entry(1, 1), Grid(gains(deadlock))
    assert_array_equal(s0.values, gains(DILEMMA))
    # The game is symmetric, so this POM is the truth about the peer, and about the agent.
    above = pom.comparisons(pom.Pom(np.eye(4)[pom.ranking(s0) - 1]), played)
    prediction = nested_prediction(Comparisons(above, above, above), HALVES)
    values = action_values(deadlock[:, 1])
    gain = decide.expected_gain(prediction, decide.gain_terms(s0, played, reading))
    allowed = decide.feasible_paper(decide.slack(values, gain, 1), values)
    assert_array_equal(decide.finalists(allowed, decide.desirability(above), values), [1, 0])


@pytest.mark.clause("SN-2")
def test_the_highest_sum_is_not_the_wish_of_most_neighbours():
    scores = np.array([[0.6, 0.5], [0.6, 0.5], [0, 1]])
    assert_array_equal(scores.argmax(axis=1), [0, 0, 1])
    assert sum_by_member(scores, np.zeros(3, int), np.ones(3, bool), 1).argmax() == 1


@pytest.mark.clause("LOAD-1")
@pytest.mark.parametrize(("resources", "printed", "needed"), [(4, 17, 16), (8, 65, 256)])
def test_the_printed_actions_are_not_the_sets_of_resources(resources, printed, needed):
    assert len(range(resources**2 + 1)) == printed
    actions = np.arange(LoadGame(2, resources).action_counts[0])
    assert len(np.unique(accessed(actions, resources), axis=0)) == len(actions) == needed


@pytest.mark.clause("LOAD-2")
def test_the_printed_payoff_pays_a_player_who_abstains():
    def printed(joint):
        loads = [sum(action >> k & 1 for action in joint) for k in range(2)]
        return sum(100 / (load * load) - 6.25 for load in loads)

    assert printed([3, 0]) == 187.5
    assert_array_equal(LoadGame(2, 2).payoffs(np.array([3, 0])), [187.5, 0])
    with pytest.raises(ZeroDivisionError):
        printed([1, 1])


@pytest.mark.clause("LOAD-4")
@pytest.mark.parametrize(("cost", "equilibria"), [(1, 1), (2.5, 9), (3, 4)])
def test_greed_is_the_single_equilibrium_only_at_low_cost(cost, equilibria):
    game = LoadGame(2, 2, value=10, cost=cost)
    own = payoff_table(game)[..., 0]
    is_best_reply = own == own.max(axis=0)
    assert (is_best_reply & is_best_reply.T).sum() == equilibria
    assert greed_is_dominant(game) == (equilibria == 1)


@pytest.mark.clause("LINES-3")
def test_no_equal_shares_are_pareto_optimal_in_the_papers_game():
    # The game is symmetric, so the order of the players does not matter.
    payoffs = LoadGame(5, 4).payoffs(np.array(list(combinations_with_replacement(range(16), 5))))
    best_equal_share = payoffs[np.ptp(payoffs, axis=1) < 1e-9].max()
    assert best_equal_share == pytest.approx(12)
    assert_array_equal(LoadGame(5, 4).payoffs(np.array([1, 2, 4, 8, 8])), [99, 99, 99, 24, 24])


@pytest.mark.clause("LINES-2")
def test_random_play_beats_the_greedy_line():
    lines = reference_lines(LoadGame(5, 4))
    assert (lines.greedy, lines.random, lines.fair) == pytest.approx((12, 34.958, 69), abs=1e-3)
    exploiting, exploited = LoadGame(5, 4).payoffs(np.array([[1, 2, 4, 8, 15], [15] * 4 + [1]]))
    assert lines.random < (exploiting[-1] + exploited[-1]) / 2


@pytest.mark.clause("CORE-2")
def test_no_joint_action_pays_the_kernel():
    table = np.array([[[2.0, 1], [0, 0]], [[0, 0], [1, 2]]])
    alone = np.array([table[..., 0].min(axis=1).max(), table[..., 1].min(axis=0).max()])
    # For two players, the kernel is the equal split of what they gain by joining.
    kernel = alone + (table.sum(axis=-1).max() - alone.sum()) / 2
    assert_array_equal(kernel, [1.5, 1.5])
    assert not (table == kernel).all(axis=-1).any()
    assert_array_equal(alpha_core(table), np.eye(2))


@pytest.mark.clause("SAMPLE-3")
def test_the_printed_target_reverses_negative_payoffs():
    def printed(payoffs):
        return [payoff / max(payoffs[: t + 1]) for t, payoff in enumerate(payoffs)]

    assert printed([-1, -2]) == [1, 2]
    assert printed([1, 2, 1]) == [1, 1, 0.5]
    with pytest.raises(ZeroDivisionError):
        printed([0])
    assert_array_equal(target(np.array([-1.0, -2]), np.array(-2.0), np.array(0.0)), [0.5, 0])


@pytest.mark.clause("VAL-1")
def test_the_printed_action_values_can_favour_the_worst_reply():
    def printed(replies):
        return [reply / sum(replies) for reply in replies]

    assert printed([-1, -3]) == [0.25, 0.75]
    assert printed([2, -1]) == [2, -1]
    with pytest.raises(ZeroDivisionError):
        printed([1, -1])
    assert_array_equal(action_values(np.array([[-1.0, -3], [2, -1], [1, -1]])), [[1, 0]] * 3)


@pytest.mark.clause("VAL-1")
def test_values_against_the_previous_action_miss_the_best_reply():
    chicken, previous, predicted = np.array([[3.0, 1], [4, 0]]), 0, 1
    assert action_values(chicken[:, previous]).argmax() == 1
    assert action_values(chicken[:, predicted]).argmax() == chicken[:, predicted].argmax() == 0
