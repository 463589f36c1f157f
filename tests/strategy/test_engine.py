import numpy as np
import pytest

from layla_ref.batch.state import take
from layla_ref.strategy.engine import StrategyEngine
from layla_ref.strategy.evolution import BreedingDraws
from tests.strategy.populations import genes, population, random_draws
from tests.support import assert_close, member, seats

COUNTS = (3, 2, 3)
ONE = np.array([True])
FIRST = BreedingDraws(*np.zeros((5, 1)))


def taught(active=ONE):
    """Seat 1 played 1, and the opponents went from (2, 0) to (1, 2)."""
    engine = StrategyEngine(seats(COUNTS, (1,)), 3, 0.5)
    engine.learn(np.array([[2, 1, 0]]), np.array([[1, 0, 2]]), active, FIRST)
    return engine


@pytest.mark.clause("SE-1")
def test_only_the_population_of_the_earlier_own_action_learns():
    state = taught().state
    assert state.used.shape == (1, 2, 3)
    assert not state.used[0, 0].any()
    expected = population(("0100>1001", 1, 4), ("*100>1001", 0, 0), unused=1)
    assert_close(member(state, (0, 1)), expected)


@pytest.mark.clause("SE-1", "EVO-5")
def test_a_right_forecast_is_counted_and_breeds_nothing():
    engine = taught()
    engine.learn(np.array([[2, 1, 0]]), np.array([[1, 1, 2]]), ONE, FIRST)
    expected = population(("0100>1001", 2, 8), ("*100>1001", 1, 4), unused=1)
    assert_close(member(engine.state, (0, 1)), expected)


@pytest.mark.clause("SE-1", "AGENT-3")
def test_an_inactive_member_neither_judges_nor_breeds():
    engine = taught()
    engine.learn(np.array([[2, 1, 0]]), np.array([[0, 0, 0]]), ~ONE, FIRST)
    assert_close(engine.state, taught().state)


@pytest.mark.clause("SE-2")
def test_the_prediction_depends_on_the_own_action_and_keeps_it():
    engine = taught()
    assert engine.predict(np.array([[2, 1, 0]])).tolist() == [[1, 1, 2]]
    assert engine.predict(np.array([[2, 0, 0]])).tolist() == [[2, 0, 0]]


@pytest.mark.clause("SE-2", "ENC-2")
def test_a_forecast_that_is_no_action_is_decoded_to_one():
    engine = taught()
    engine.state.genes[0, 1, 0] = genes("****>1110")
    assert engine.predict(np.array([[0, 1, 0]])).tolist() == [[2, 1, 1]]


@pytest.mark.clause("SE-1", "SE-2")
def test_a_prediction_is_not_reused_for_another_round_or_state():
    engine, joint = taught(), np.array([[2, 0, 0]])
    assert engine.predict(joint).tolist() == [[2, 0, 0]]
    joint[0, 1] = 1
    assert engine.predict(joint).tolist() == [[1, 1, 2]]
    engine.restore(taught(active=~ONE).snapshot())
    assert engine.predict(joint).tolist() == [[2, 1, 0]]
    engine.learn(joint, np.array([[1, 0, 2]]), ONE, FIRST)
    assert_close(engine.state, taught().state)
    assert engine.predict(joint).tolist() == [[1, 1, 2]]


@pytest.mark.clause("SE-1", "SIM-3")
def test_members_learn_as_each_would_alone():
    rng, places = np.random.default_rng(0), (0, 2, 2)
    team = StrategyEngine(seats(COUNTS, places), 4, 0.5)
    loners = [StrategyEngine(seats(COUNTS, (seat,)), 4, 0.5) for seat in places]
    for _ in range(20):
        before, after = rng.integers(2, size=(2, 3, 3))
        active, draws = rng.random(3) < 0.8, random_draws(rng, (3,))
        team.learn(before, after, active, draws)
        for who, loner in enumerate(loners):
            loner.learn(before[[who]], after[[who]], active[[who]], take(draws, [who]))
            assert_close(take(team.state, [who]), loner.state)
            assert_close(team.predict(after)[[who]], loner.predict(after[[who]]))
