"""What holds for every rival learner."""

import numpy as np
import pytest

from layla_ref.baselines import FictitiousPlay, MQubed, QLearning, Satisficing, WolfPhc
from layla_ref.baselines.deceiver import Deceiver
from layla_ref.baselines.learner import Gauge, evenly, exploring, fading, gauged, greedy
from layla_ref.fixed import UniformRandom
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import TableGame
from layla_ref.simulation import Noise, Simulation
from tests.baselines.play import UNEVEN, played

pytestmark = pytest.mark.clause("RIVAL-2")

LEARNERS = [kind(warmup=10) for kind in (Satisficing, MQubed, QLearning, WolfPhc, FictitiousPlay)]
each_learner = pytest.mark.parametrize("kind", LEARNERS, ids=lambda kind: type(kind).__name__)


def test_the_origin_is_fixed_by_the_warm_up_and_the_range_is_not():
    gauge = Gauge(np.array(0), *np.zeros((3, 1)))
    for payoff in (-4.0, -2.0, 6.0):
        gauge = gauged(gauge, np.array([payoff]), warmup=2, optimism=1.5)
    assert (gauge.rounds, gauge.origin, gauge.span) == (3, -1, 10)


@pytest.mark.clause("RIVAL-3")
def test_ties_are_judged_on_the_scale_of_the_payoffs():
    values = np.array([[0, -1e-6, -1.0]] * 2)
    policy = evenly(greedy(values, np.array([1.0, 1e4])))
    assert policy.tolist() == [[1, 0, 0], [0.5, 0.5, 0]]
    assert exploring(policy, 0.6 * fading(np.array(7), 7))[0] == pytest.approx([0.8, 0.1, 0.1])


@each_learner
def test_the_warm_up_is_uniform_play_and_ends_on_time(kind):
    own, uniform = (played(UNEVEN, [k] * 3, 40, range(20))[0] for k in (kind, UniformRandom()))
    assert np.array_equal(own[:10], uniform[:10])
    assert not np.array_equal(own[10:], uniform[10:])


@each_learner
def test_the_unit_and_the_zero_of_payoffs_do_not_matter(kind):
    plain = played(UNEVEN, [kind] * 3, 120)[0]
    for unit, zero in [(1e-200, 0), (1e149, 0), (1, -1000)]:
        game = TableGame(UNEVEN.table * unit + zero)
        assert np.array_equal(played(game, [kind] * 3, 120)[0], plain)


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
