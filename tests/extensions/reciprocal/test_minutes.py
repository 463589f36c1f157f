import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.extensions.reciprocal.agenda import tour_of
from layla_ref.extensions.reciprocal.minutes import security_of
from layla_ref.games.classic import prisoners_dilemma
from layla_ref.games.load import LoadGame
from layla_ref.games.security import maximin, security_level
from layla_ref.simulation import Noise
from tests.extensions.reciprocal.play import after_meeting, games


@pytest.mark.clause("NOTE-1")
def test_the_minutes_of_a_dilemma():
    minutes = after_meeting(prisoners_dilemma())[1].minutes
    assert minutes.outcomes[0].tolist() == [[0, 0], [0, 0], [0, 1], [1, 0], [1, 1]]
    assert minutes.payoffs[0].tolist() == [3, 3, 0, 5, 1, 1]
    assert minutes.ratings[0].T.tolist() == [[38, 38, 0, 63, 13, 13], [38, 38, 63, 0, 13, 13]]
    assert not minutes.noise.any()


@pytest.mark.clause("NOTE-1")
def test_the_repeated_rounds_measure_the_noise():
    minutes = after_meeting(prisoners_dilemma(), range(20), Noise(payoff=0.1))[1].minutes
    assert minutes.noise.mean() == pytest.approx(0.01, rel=0.1)


@pytest.mark.clause("NOTE-2")
@given(games, st.integers(0, 1))
def test_in_a_small_game_the_security_level_is_exact(game, seat):
    counts, tour = game.action_counts, tour_of(game.action_counts)
    outcomes = np.concat([tour[:1], tour])
    table = np.moveaxis(game.table[..., seat], seat, 0).reshape(counts[seat], -1)
    level = security_of(game.payoffs(outcomes)[:, seat], outcomes[:, seat], counts, seat)
    assert level == pytest.approx(security_level(maximin(table), table))


@pytest.mark.clause("NOTE-2")
@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(0, 3)), min_size=1))
def test_in_a_large_game_it_is_the_payoff_of_some_outcome(outcomes):
    payoffs, own = np.transpose(outcomes)
    assert security_of(payoffs, own, (4,) * 9, 0) in payoffs


@pytest.mark.clause("NOTE-2")
def test_in_a_load_game_it_is_the_payoff_of_greed():
    game = LoadGame(5, 2)
    levels = after_meeting(game)[1].minutes.payoffs[:, -1]
    assert levels == pytest.approx(game.payoffs(np.full(5, 3)))
