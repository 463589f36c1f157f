import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from layla_ref.baselines import TitForTat
from layla_ref.batch.team import Observation
from layla_ref.extensions.reciprocal import Reciprocal, alone
from layla_ref.fixed import Constant
from layla_ref.games.classic import prisoners_dilemma
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import TableGame
from tests.extensions.reciprocal.play import AGENT, final_payoffs
from tests.support import seats


@pytest.mark.clause("ALONE-1")
@pytest.mark.parametrize(("counts", "cell", "estimate"), [((2, 3), 5, 8 / 5), ((2, 300), 1, 2)])
def test_a_large_game_has_a_cell_for_each_own_action_and_forgets_sooner(counts, cell, estimate):
    known = alone.no_experience(1, alone.cell_count(counts, 2), 2)
    for payoff in 0, 0, 0, 0, 8:
        seen = Observation(np.array([[1, 2]]), np.array([payoff]))
        alone.Alone(seats(counts), 300).record(known, np.array([0]), seen)
    assert np.flatnonzero(known.visits).tolist() == [cell]
    assert known.payoffs[0, cell] == estimate


@pytest.mark.clause("ALONE-2")
@given(arrays(float, st.tuples(st.integers(1, 60), st.integers(1, 4)), elements=st.floats(0, 1)))
def test_no_fixed_action_would_have_earned_much_more(payoffs):
    regret, earned = np.zeros(payoffs.shape[1]), 0
    for row in payoffs:
        earned += alone.regret_policy(regret) @ row
        regret = alone.update_regret(regret, row)
    assert payoffs.sum(axis=0).max() - earned <= np.sqrt(payoffs.size)


@pytest.mark.clause("ALONE-2")
def test_among_the_greedy_it_is_greedy():
    game = LoadGame(6, 2)
    payoffs = final_payoffs(game, [AGENT] + [Constant(3)] * 5, 400)
    assert payoffs == pytest.approx(game.payoffs(np.full((3, 6), 3)))


@pytest.mark.clause("ALONE-3")
def test_it_cooperates_with_tit_for_tat():
    assert final_payoffs(prisoners_dilemma(), [AGENT, TitForTat()], 1400).min() > 2.6


@pytest.mark.clause("ALONE-3")
@pytest.mark.parametrize(("patience", "least", "most"), [(300, 2.7, 3), (0, 2, 2.1)])
def test_leading_beats_its_dominant_action_against_a_follower(patience, least, most):
    game = TableGame([[(2, 1), (4, 0)], [(1, 0), (3, 1)]])
    kinds = [Reciprocal(patience=patience), TitForTat()]
    assert least <= final_payoffs(game, kinds, 1500)[:, 0].mean() <= most
