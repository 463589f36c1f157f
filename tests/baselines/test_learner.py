"""What holds for every rival learner."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layla_ref.baselines import FictitiousPlay, MQubed, QLearning, Satisficing, WolfPhc
from layla_ref.baselines.deceiver import Deceiver
from layla_ref.baselines.learner import (
    PayoffScale,
    decay_factor,
    mix_with_uniform,
    top_actions,
    uniform_over,
    update_scale,
)
from layla_ref.batch.state import flatten
from layla_ref.fixed import UniformRandom
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import TableGame
from layla_ref.simulation import Noise, Simulation
from tests.baselines.play import UNEVEN, games, played

pytestmark = pytest.mark.clause("RIVAL-2")

LEARNERS = [kind(warmup=10) for kind in (Satisficing, MQubed, QLearning, WolfPhc, FictitiousPlay)]
each_learner = pytest.mark.parametrize("kind", LEARNERS, ids=lambda kind: type(kind).__name__)


def test_the_origin_is_fixed_by_the_warm_up_and_the_range_is_not():
    scale = PayoffScale(np.array(0), *np.zeros((3, 1)))
    for payoff in (-4.0, -2.0, 6.0):
        scale = update_scale(scale, np.array([payoff]), Satisficing(warmup=2, optimism=1.5))
    assert (scale.rounds, scale.origin, scale.span) == (3, -1, 10)


@pytest.mark.clause("RIVAL-3")
def test_ties_are_judged_on_the_scale_of_the_payoffs():
    values = np.array([[0, -1e-6, -1.0]] * 2)
    policy = uniform_over(top_actions(values, np.array([1.0, 1e4])))
    assert policy.tolist() == [[1, 0, 0], [0.5, 0.5, 0]]
    assert mix_with_uniform(policy, 0.6 * decay_factor(np.array(7), 7))[0] == pytest.approx(
        [0.8, 0.1, 0.1]
    )


@each_learner
def test_the_warm_up_is_uniform_play_and_ends_on_time(kind):
    own, uniform = (played(UNEVEN, [k] * 3, 40, range(20))[0] for k in (kind, UniformRandom()))
    assert kind.exploration_rounds(UNEVEN.action_counts, 0) == 10
    assert np.array_equal(own[:10], uniform[:10])
    assert not np.array_equal(own[10:], uniform[10:])


@each_learner
@settings(max_examples=8)
@given(games, st.integers(-660, 480), st.integers(-1000, 1000))
def test_the_unit_and_the_zero_of_payoffs_do_not_matter(kind, game, exponent, zero):
    moved = TableGame((game.table + zero) * 2.0**exponent)
    kinds = [kind] * len(game.action_counts)
    assert np.array_equal(played(moved, kinds, 60)[0], played(game, kinds, 60)[0])


@pytest.mark.clause("RIVAL-5")
@each_learner
@settings(max_examples=8)
@given(st.integers(0, 40), st.integers(0, 99))
def test_a_frozen_agent_learns_nothing_and_leaves_the_rest_of_its_team_alone(kind, rounds, seed):
    frozen, free = (Simulation(UNEVEN, [kind] * 3, [seed, 100]) for _ in range(2))
    for _ in range(rounds):
        frozen.step(), free.step()
    team = frozen.teams[1].team
    team.freeze(np.array([True, False]))

    def learned():
        leaves = flatten((team.knowledge, team.scale))
        running = ("state", "recent_until", "earned", "rounds")
        return {path: leaf[0].copy() for path, leaf in leaves.items() if not path.endswith(running)}

    before = learned()
    for _ in range(25):
        assert np.array_equal(frozen.step().joint[1], free.step().joint[1])
    np.testing.assert_equal(learned(), before)


@pytest.mark.clause("RIVAL-5")
def test_a_frozen_agent_stops_exploring():
    simulation = Simulation(LoadGame(1, 2), [QLearning(exploration=1, discount=0)], [0])
    for _ in range(300):
        simulation.step()
    simulation.teams[0].team.freeze(np.array([True]))
    assert {simulation.step().joint.item() for _ in range(20)} == {3}


@each_learner
@pytest.mark.parametrize("counts", [(1,), (3,), (1, 2)])
@pytest.mark.parametrize("payoff", [0, -0.3])
def test_games_with_nothing_to_learn_can_be_played(kind, counts, payoff):
    game = TableGame(np.full((*counts, len(counts)), payoff))
    joint, _ = played(game, [kind] * len(counts), 20)
    assert ((joint >= 0) & (joint < counts)).all()


@each_learner
@pytest.mark.parametrize("game", [UNEVEN, LoadGame(3, 3)])
def test_a_run_does_not_depend_on_the_runs_beside_it(kind, game):
    alone, among = (played(game, [kind] * 3, 120, seeds)[0] for seeds in ([5], [3, 4, 5]))
    assert np.array_equal(alone[:, 0], among[:, 2])


@pytest.mark.parametrize("kind", [*LEARNERS, Deceiver(QLearning(warmup=10), 70, 1)])
@pytest.mark.parametrize("stop", [5, 60])
def test_a_restored_run_goes_on_exactly(kind, stop):
    first, second = (Simulation(UNEVEN, [kind] * 3, [0, 1], Noise(0.1, 0.1)) for _ in range(2))
    for _ in range(stop):
        first.step()
    second.restore(first.snapshot())
    for _ in range(60):
        assert np.array_equal(first.step().joint, second.step().joint)
    np.testing.assert_equal(first.snapshot(), second.snapshot())


@each_learner
@pytest.mark.parametrize("size", [(2, 2), (5, 4), (10, 5), (50, 5)])
def test_the_defaults_play_each_load_game_in_the_memory_that_they_claim(kind, size):
    game = LoadGame(*size)
    simulation = Simulation(game, [kind] * game.players, [0])
    for _ in range(12):
        simulation.step()
    held = sum(leaf.nbytes for leaf in simulation.teams[0].team.snapshot().values())
    assert held / game.players == pytest.approx(kind.state_bytes(game.action_counts, 0), rel=0.25)
