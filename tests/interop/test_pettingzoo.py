import runpy
import sys

import numpy as np
import pytest
import supersuit
from gymnasium.spaces import Box, Discrete
from pettingzoo.classic.rps import rps
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

from layla_ref.agent import Layla
from layla_ref.errors import InputError
from layla_ref.fixed import Constant, UniformRandom
from layla_ref.games.classic import prisoners_dilemma
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import FunctionGame
from layla_ref.interop import pettingzoo
from layla_ref.interop.pettingzoo import GameEnv, play
from layla_ref.settings import Settings
from layla_ref.simulation import Simulation

UNEVEN = FunctionGame((3, 1, 2), lambda joint: (joint[0], -1.5, joint[0] * joint[2]))
BOTH_ZERO = {"player_0": Constant(0), "player_1": Constant(0)}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", [prisoners_dilemma(), LoadGame(12, 5), UNEVEN])
@pytest.mark.parametrize("observation", ["joint", "multi_discrete", "one_hot"])
def test_games_pass_pettingzoos_own_tests(game, observation):
    parallel_api_test(GameEnv(game, observation=observation), num_cycles=10)
    parallel_seed_test(lambda: GameEnv(game, max_cycles=10, observation=observation))


@pytest.mark.parametrize("options", [{}, {"observation": "one_hot"}])
@pytest.mark.parametrize(
    "wrap",
    [
        lambda env: supersuit.frame_stack_v1(env, 3),
        lambda env: supersuit.dtype_v0(env, np.float32),
        supersuit.agent_indicator_v0,
        supersuit.flatten_v0,
        supersuit.pad_observations_v0,
        supersuit.pad_action_space_v0,
    ],
)
def test_supersuit_s_wrappers_give_observations_within_their_spaces(wrap, options):
    env = wrap(GameEnv(UNEVEN, **options))
    first, _ = env.reset()
    later, rewards, *_ = env.step({"player_0": 2, "player_1": 0, "player_2": 1})
    assert list(rewards.values()) == [2, -1.5, 2]
    for name in env.agents:
        assert env.observation_space(name).contains(first[name])
        assert env.observation_space(name).contains(later[name])


def test_one_hot_observations_become_a_vector_environment():
    env = supersuit.pettingzoo_env_to_vec_env_v1(
        GameEnv(prisoners_dilemma(), observation="one_hot")
    )
    assert env.reset()[0].tolist() == [[0, 0, 0, 0]] * 2
    assert env.step(np.array([1, 0]))[0].tolist() == [[0, 1, 1, 0]] * 2


@pytest.mark.parametrize("mode", [None, "ansi", "human"])
def test_a_round_renders_as_text(mode, capsys):
    env = GameEnv(prisoners_dilemma(), render_mode=mode)
    env.reset()
    assert (env.render() or capsys.readouterr().out).strip() == "No round has been played."
    env.step({"player_0": 1, "player_1": 0})
    text = capsys.readouterr().out if mode == "human" else env.render()
    assert " ".join(text.split()) == "round 1 action payoff player_0 defect 5 player_1 cooperate 0"


@pytest.mark.parametrize("options", [{"observation": "pixels"}, {"render_mode": "rgb_array"}])
def test_an_unknown_option_is_refused(options):
    with pytest.raises(InputError, match="must be"):
        GameEnv(UNEVEN, **options)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_game_can_be_played_in_turns():
    api_test(parallel_to_aec(GameEnv(UNEVEN, max_cycles=5)), num_cycles=10)


def test_an_episode():
    env = GameEnv(prisoners_dilemma(), max_cycles=2)
    for _ in range(2):
        seen, _ = env.reset()
        assert seen["player_1"].tolist() == [2, 2]
        for over in (False, True):
            seen, rewards, ended, truncated, _ = env.step({"player_1": 0, "player_0": np.array(1)})
            assert seen["player_0"].tolist() == seen["player_1"].tolist() == [1, 0]
            assert rewards == {"player_0": 5, "player_1": 0}
            assert (set(ended.values()), set(truncated.values())) == ({False}, {over})
        with pytest.raises(InputError, match=r"call reset\(\)"):
            env.step({})


@pytest.mark.parametrize("actions", [{}, {"player_1": -1}, {"player_1": 2}, {"player_1": 0.5}])
def test_a_bad_action_is_refused(actions):
    env = GameEnv(prisoners_dilemma())
    env.reset()
    with pytest.raises(InputError, match="player_1 needs an action from 0 to 1"):
        env.step({"player_0": 0, **actions})


def test_playing_through_pettingzoo_equals_the_simulation():
    kinds = [Layla(Settings(min_exploration=5, max_exploration=5)), Constant(0), UniformRandom()]
    env, simulation = GameEnv(UNEVEN, max_cycles=7), Simulation(UNEVEN, kinds, [3])
    record = play(env, dict(zip(env.possible_agents, kinds, strict=True)), rounds=30, seed=3)
    rounds = [simulation.step() for _ in range(30)]
    assert record.actions.tolist() == [each.joint[0].tolist() for each in rounds]
    assert record.rewards.tolist() == [each.payoffs[0].tolist() for each in rounds]


def test_layla_learns_to_beat_a_cycle_at_rock_paper_scissors():
    moves = iter(range(600))
    agents = {"player_0": lambda seen: next(moves) % 3, "player_1": Layla()}
    assert play(rps.parallel_env(), agents, rounds=600).rewards[-100:, 1].mean() > 0.8


class Shifted(GameEnv):
    """Its actions are 5 and 6, and it forbids the first player 6."""

    def action_space(self, agent):
        return Discrete(2, start=5)

    def step(self, actions):
        *results, infos = super().step({name: action - 5 for name, action in actions.items()})
        return *results, {**infos, "player_0": {"action_mask": np.array([1, 0])}}


def test_actions_need_not_start_at_zero():
    agents = {"player_0": Constant(0), "player_1": lambda seen: 6}
    record = play(Shifted(prisoners_dilemma()), agents, rounds=2)
    assert (record.actions.tolist(), record.rewards.tolist()) == ([[5, 6]] * 2, [[0, 5]] * 2)


class Leaving(GameEnv):
    def step(self, actions):
        results = super().step(actions)
        self.agents = self.agents[:1]
        return results


class Continuous(GameEnv):
    def action_space(self, agent):
        return Box(0, 1)


@pytest.mark.parametrize(
    ("make", "agents", "message"),
    [
        (lambda game: parallel_to_aec(GameEnv(game)), BOTH_ZERO, "takes turns"),
        (GameEnv, {"player_0": Constant(0)}, "give an agent for each"),
        (Continuous, BOTH_ZERO, "must be Discrete"),
        (Leaving, BOTH_ZERO, r"round 2: only \['player_0'\] are in play"),
        (Shifted, {**BOTH_ZERO, "player_0": Constant(1)}, "round 2: player_0 is not allowed"),
        (GameEnv, {**BOTH_ZERO, "player_1": lambda seen: None}, "not allowed the action None"),
    ],
)
def test_what_is_not_a_repeated_game_is_refused(make, agents, message):
    with pytest.raises(InputError, match=message):
        play(make(prisoners_dilemma()), agents, rounds=3)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(ImportError, match=r"pip install 'layla-ref\[pettingzoo\]'"):
        runpy.run_path(pettingzoo.__file__)
