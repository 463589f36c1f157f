"""OpenSpiel's learners in self-play on a load game, seeing the last joint action."""

from time import process_time

import numpy as np

from layla_ref.utility.encoding import Encoding


def dqn(seat, game):
    from open_spiel.python.pytorch.dqn import DQN

    return DQN(
        seat,
        Encoding(game.action_counts).length,
        game.action_counts[seat],
        hidden_layers_sizes=[64],
        batch_size=32,
        learn_every=10,
        min_buffer_size_to_learn=32,
        discount_factor=0.9,
        epsilon_start=0.1,
        epsilon_end=0.1,
        seed=seat,
    )


def q_learner(seat, game):
    from open_spiel.python.algorithms.tabular_qlearner import QLearner

    return QLearner(seat, game.action_counts[seat], discount_factor=0.9)


def steps_per_second(learner, game, steps):
    from open_spiel.python.rl_environment import StepType, TimeStep
    from pyspiel import PlayerId

    players, code = game.players, Encoding(game.action_counts)
    agents = [learner(seat, game) for seat in range(players)]
    legal = [list(range(count)) for count in game.action_counts]
    joint, rounds, start = np.zeros(players, np.int64), steps // players, process_time()
    for _ in range(rounds):
        observations = {
            "info_state": [code.encode(joint).astype(float).tolist()] * players,
            "legal_actions": legal,
            "current_player": PlayerId.SIMULTANEOUS,
        }
        rewards = (game.payoffs(joint) / game.value.sum()).tolist()
        seen = TimeStep(observations, rewards, [1.0] * players, StepType.MID)
        joint = np.array([agent.step(seen).action for agent in agents])
    return rounds * players / (process_time() - start)
