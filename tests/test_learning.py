"""The layers really learn. ``pytest -s`` prints the measured figures.

The Utility Engine is held to its default settings, since the claim is about those.
"""

import numpy as np
import pytest

from layla_ref.agent import Layla
from layla_ref.games.classic import chicken, prisoners_dilemma, stag_hunt
from layla_ref.games.load import LoadGame
from layla_ref.settings import Settings
from layla_ref.simulation import Simulation
from layla_ref.strategy.engine import StrategyEngine
from tests.strategy.populations import random_draws
from tests.support import seats

RUNS = 20


def errors_when_exploration_ends(game, seeds, cases=200):
    """Each agent's mean error on fresh joint actions, and that of the best constant, as shares."""
    kind = Layla(Settings(ranks=2))  # the POMs play no part here, so they are kept small
    simulation = Simulation(game, [kind] * game.players, seeds)
    (seated,) = simulation.teams
    team, members = seated.team, np.arange(len(seated.seat))
    joints = np.random.default_rng(0).integers(2**game.resources, size=(cases, game.players))
    truth = game.payoffs(joints)[:, seated.seat]
    error = np.full(len(members), np.nan)
    while np.isnan(error).any():
        simulation.step()
        ended = team.control.state.explored & np.isnan(error)
        if ended.any():
            estimates = [
                team.utility.replies(np.tile(joint, (len(members), 1)))[members, joint[seated.seat]]
                for joint in joints
            ]
            error[ended] = np.abs(estimates - truth).mean(axis=0)[ended]
    payoff_range = game.earnings(np.array(1)).sum()  # from abstaining to being alone on everything
    constant = np.abs(np.median(truth, axis=0) - truth).mean(axis=0)
    return error / payoff_range, constant / payoff_range


@pytest.mark.clause("UE-1", "EXPL-3")
@pytest.mark.parametrize("size", [(2, 2), (5, 4)], ids=["2x2", "5x4"])
def test_the_network_generalises_by_the_end_of_exploration(size):
    error, constant = errors_when_exploration_ends(LoadGame(*size), range(4))
    print(f"\n{size}: {error.mean():.2%}, worst {error.max():.2%}, constant {constant.mean():.2%}")
    assert error.max() < 0.015
    assert (error < constant / 3).all()


def tit_for_tat(joint, actions):
    return joint[:, 0]


def cyclic(joint, actions):
    return (joint[:, 1] + 1) % actions


@pytest.mark.clause("SE-1", "SE-2")
@pytest.mark.parametrize("actions", [2, 5, 8])
@pytest.mark.parametrize("opponent", [tit_for_tat, cyclic])
def test_the_strategy_engine_predicts_a_regular_opponent(opponent, actions):
    """The agent plays at random, so it has to learn the opponent in every population."""
    defaults, rng = Settings(), np.random.default_rng(0)
    team = seats((actions, actions), (0,) * RUNS)
    engine = StrategyEngine(team, defaults.population, defaults.mutation_rate)
    joint, right = np.zeros((RUNS, 2), int), []
    for _ in range(100 + 5 * actions**2):
        after = np.stack([rng.integers(actions, size=RUNS), opponent(joint, actions)], axis=1)
        right.append(engine.predict(joint)[:, 1] == after[:, 1])
        engine.learn(joint, after, np.ones(RUNS, bool), random_draws(rng, RUNS))
        joint = after
    shares = np.mean(right[-100:], axis=0)
    print(f"\n{opponent.__name__}, {actions}: mean {shares.mean():.1%}, worst {shares.min():.0%}")
    assert shares.min() >= 0.9


@pytest.mark.clause("EVID-2", "PROF-4", "VAL-4")
@pytest.mark.parametrize("game", [prisoners_dilemma, stag_hunt, chicken])
def test_the_default_agents_learn_to_cooperate_in_a_dilemma(game):
    simulation = Simulation(game(), [Layla()] * 2, range(10))
    joints = np.array([simulation.step().joint for _ in range(1500)])
    assert (joints[1000:] == 0).mean() > 0.9
