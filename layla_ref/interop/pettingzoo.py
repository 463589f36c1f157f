"""PettingZoo both ways: our games as its environments, and our agents in its environments."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, Protocol, SupportsFloat, TypeVar

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.batch.team import AgentKind
from layla_ref.errors import InputError, require
from layla_ref.games.normal_form import Game
from layla_ref.interop.player import Player
from layla_ref.interop.roles import is_action

try:
    from gymnasium.spaces import Discrete, MultiDiscrete
    from pettingzoo import ParallelEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "this module needs PettingZoo: pip install 'layla-ref[pettingzoo]'", name=error.name
    ) from error

Seen = TypeVar("Seen")
_Infos = dict[str, dict[str, object]]


class GameEnv(ParallelEnv):  # type: ignore[misc]  # PettingZoo ships no types
    """A game repeated for ``max_cycles`` rounds, played by ``player_0``, ``player_1`` and so on.

    Everyone observes the last joint action. Before the first round, each entry of it is that
    player's number of actions.
    """

    def __init__(self, game: Game, max_cycles: int = 1000) -> None:
        require(max_cycles >= 1, "max_cycles must be at least 1")
        self.metadata = {"name": "layla_game_v0", "render_modes": []}
        self.render_mode = None
        self.game = game
        self.max_cycles = max_cycles
        self.possible_agents = [f"player_{seat}" for seat in range(len(game.action_counts))]
        self.agents: list[str] = []
        self._joint = np.array(game.action_counts)
        self._rounds = 0
        self.state_space = MultiDiscrete(self._joint + 1)
        self.observation_spaces = {
            name: MultiDiscrete(self._joint + 1) for name in self.possible_agents
        }
        self.action_spaces: dict[str, Discrete[np.int64]] = dict(
            zip(self.possible_agents, map(Discrete, game.action_counts), strict=True)
        )

    def observation_space(self, agent: str) -> MultiDiscrete:
        """The joint actions, and the one that stands for none yet."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "Discrete[np.int64]":
        """The player's actions."""
        return self.action_spaces[agent]

    def state(self) -> Ints:
        """The last joint action."""
        return self._joint.copy()

    def reset(
        self, seed: int | None = None, options: Mapping[str, object] | None = None
    ) -> tuple[dict[str, Ints], _Infos]:
        """Start again. A game has no randomness, so the seed changes nothing."""
        self.agents = list(self.possible_agents)
        self._joint, self._rounds = np.array(self.game.action_counts), 0
        return {name: self.state() for name in self.agents}, {name: {} for name in self.agents}

    def step(
        self, actions: Mapping[str, int]
    ) -> tuple[dict[str, Ints], dict[str, float], dict[str, bool], dict[str, bool], _Infos]:
        """Play a round. The last one truncates the episode."""
        names = self.agents
        require(names, "no episode is under way; call reset()")
        for name, count in zip(names, self.game.action_counts, strict=True):
            if not is_action(given := actions.get(name), count):
                raise InputError(f"{name} needs an action from 0 to {count - 1}, not {given!r}")
        self._joint = np.array([actions[name] for name in names], np.int64)
        self._rounds += 1
        over = self._rounds >= self.max_cycles
        self.agents = [] if over else names
        return (
            {name: self.state() for name in names},
            dict(zip(names, self.game.payoffs(self._joint).tolist(), strict=True)),
            dict.fromkeys(names, False),
            dict.fromkeys(names, over),
            {name: {} for name in names},
        )


class Environment(Protocol, Generic[Seen]):
    """What :func:`play` uses of a ``ParallelEnv``."""

    possible_agents: list[str]
    agents: list[str]

    def action_space(self, agent: str) -> object:
        """Must be ``Discrete``."""

    def reset(self, seed: int | None = None) -> tuple[dict[str, Seen], _Infos]:
        """Start an episode."""

    def step(
        self, actions: dict[str, int]
    ) -> tuple[dict[str, Seen], Mapping[str, SupportsFloat], object, object, _Infos]:
        """Play a round."""


@dataclass(frozen=True)
class Record:
    """Every round played. The arrays are ``(rounds, players)``, in the order of ``names``."""

    names: tuple[str, ...]
    actions: Ints
    rewards: Floats


def play(
    env: Environment[Seen],
    agents: Mapping[str, AgentKind | Callable[[Seen], int]],
    rounds: int,
    seed: int = 0,
) -> Record:
    """Play a ``ParallelEnv`` as one repeated game, across as many episodes as that takes.

    Each player is a kind of agent such as ``Layla()``, which sees the joint action and its own
    reward, or a function from the environment's observation to an action.
    """
    require(not hasattr(env, "agent_iter"), "this environment takes turns; use its parallel form")
    names = tuple(env.possible_agents)
    require(set(agents) == set(names), f"give an agent for each of {names}, not {tuple(agents)}")
    require(rounds >= 1 and seed >= 0, "rounds must be at least 1, and the seed at least 0")
    starts, counts = zip(*(_actions_of(env, name) for name in names), strict=True)
    policies = {name: agent for name, agent in agents.items() if callable(agent)}
    players = {
        seat: Player(agent, counts, seat, seed)
        for seat, name in enumerate(names)
        if not callable(agent := agents[name])
    }
    record = Record(names, np.empty((rounds, len(names)), np.int64), np.empty((rounds, len(names))))
    seen, infos = env.reset(seed=seed)
    for played in range(rounds):
        if not env.agents:
            seen, infos = env.reset()
        require(set(env.agents) == set(names), f"round {played + 1}: only {env.agents} are in play")
        actions = {name: policy(seen[name]) for name, policy in policies.items()}
        actions |= {names[seat]: starts[seat] + player.act() for seat, player in players.items()}
        joint = []
        for name, start, count in zip(names, starts, counts, strict=True):
            action, masks = actions[name], (seen[name], infos.get(name))
            if not (is_action(action, count, start) and _is_allowed(action - start, *masks)):
                raise InputError(f"round {played + 1}: {name} is not allowed the action {action!r}")
            joint.append(action - start)
        seen, rewards, _, _, infos = env.step(actions)
        record.actions[played] = [actions[name] for name in names]
        record.rewards[played] = [float(rewards[name]) for name in names]
        for seat, player in players.items():
            player.observe(joint, record.rewards[played, seat])
    return record


def _actions_of(env: Environment[Seen], name: str) -> tuple[int, int]:
    """The first action and the number of actions."""
    space = env.action_space(name)
    if not isinstance(space, Discrete):
        raise InputError(f"the action space of {name} must be Discrete, not {space}")
    return int(space.start), int(space.n)


def _is_allowed(action: int, *sources: object) -> bool:
    """PettingZoo puts an action mask in the observation or in the info."""
    return all(
        source["action_mask"][action]
        for source in sources
        if isinstance(source, Mapping) and "action_mask" in source
    )
