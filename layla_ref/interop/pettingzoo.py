"""PettingZoo both ways: our games as its environments, and our agents in its environments."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Generic, Literal, Protocol, SupportsFloat, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from layla_ref.arrays import Floats, Ints
from layla_ref.batch.team import AgentKind
from layla_ref.errors import InputError, require
from layla_ref.formats.text import columns, number_format
from layla_ref.games.labels import action_labels
from layla_ref.games.normal_form import Game
from layla_ref.interop.player import Player
from layla_ref.interop.roles import is_action

try:
    from gymnasium.spaces import Box, Discrete, MultiDiscrete
    from pettingzoo import ParallelEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "this module needs PettingZoo: pip install 'layla-ref[pettingzoo]'", name=error.name
    ) from error

Observed = TypeVar("Observed")
Encoding = Literal["joint", "multi_discrete", "one_hot"]
_Array = Ints | NDArray[np.float32]
_Infos = dict[str, dict[str, object]]


class GameEnv(ParallelEnv):  # type: ignore[misc]  # PettingZoo ships no types
    """A repeated game as a ``ParallelEnv``, played by ``player_0``, ``player_1`` and so on.

    Args:
        game: Any game.
        max_cycles: The number of rounds in an episode.
        observation: How everyone sees the last joint action. ``"joint"`` is a ``Box`` with each
            player's action, which before the first round is that player's number of actions.
            ``"multi_discrete"`` is the same in a ``MultiDiscrete`` space. ``"one_hot"`` is a
            ``Box`` with a 0 or 1 for every action of every player, and all 0 at first.
        render_mode: With ``"human"`` every round is printed. Otherwise ``render()`` returns it.
    """

    metadata: ClassVar = {"name": "layla_game_v1", "render_modes": ["ansi", "human"]}

    def __init__(
        self,
        game: Game,
        max_cycles: int = 1000,
        *,
        observation: Encoding = "joint",
        render_mode: Literal["ansi", "human"] | None = None,
    ) -> None:
        require(max_cycles >= 1, "max_cycles must be at least 1")
        require(
            observation in get_args(Encoding),
            f"observation must be one of {', '.join(get_args(Encoding))}, not {observation!r}",
        )
        require(render_mode in {None, "ansi", "human"}, "render_mode must be ansi, human or None")
        self.game = game
        self.max_cycles = max_cycles
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(len(game.action_counts))]
        self.agents: list[str] = []
        self._encoding = observation
        self._counts = np.array(game.action_counts)
        self._joint, self._rounds = self._counts, 0
        self.state_space = self._new_space()
        self.observation_spaces = {name: self._new_space() for name in self.possible_agents}
        self.action_spaces: dict[str, Discrete[np.int64]] = dict(
            zip(self.possible_agents, map(Discrete, game.action_counts), strict=True)
        )

    def _new_space(self) -> Box | MultiDiscrete:
        if self._encoding == "one_hot":
            return Box(0, 1, (int(self._counts.sum()),), np.float32)
        if self._encoding == "multi_discrete":
            return MultiDiscrete(self._counts + 1)
        # One bound for all, since SuperSuit's agent indicator leaves the space otherwise.
        return Box(0, self._counts.max(), self._counts.shape, np.int64)

    def observation_space(self, agent: str) -> Box | MultiDiscrete:
        """The joint actions, and the one that stands for none yet."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "Discrete[np.int64]":
        """The player's actions."""
        return self.action_spaces[agent]

    def state(self) -> _Array:
        """The last joint action, as everyone observes it."""
        if self._encoding != "one_hot":
            return self._joint.copy()
        flags = np.zeros(self._counts.sum(), np.float32)
        if self._rounds:
            flags[self._counts.cumsum() - self._counts + self._joint] = 1
        return flags

    def render(self) -> str | None:
        """The last round as text: each player's action and payoff."""
        text = "No round has been played."
        if self._rounds:
            payoffs = self.game.payoffs(self._joint)
            figure, labels = number_format(payoffs), action_labels(self.game)
            rows = [(f"round {self._rounds:,}", "action", "payoff")]
            for seat, name in enumerate(self.possible_agents):
                rows.append((name, labels[seat][self._joint[seat]], figure(payoffs[seat])))
            text = columns(rows)
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def reset(
        self, seed: int | None = None, options: Mapping[str, object] | None = None
    ) -> tuple[dict[str, _Array], _Infos]:
        """Start again. A game has no randomness, so the seed changes nothing."""
        self.agents = list(self.possible_agents)
        self._joint, self._rounds = self._counts, 0
        return self._observations(), {name: {} for name in self.agents}

    def _observations(self) -> dict[str, _Array]:
        state = self.state()
        return {name: state.copy() for name in self.possible_agents}

    def step(
        self, actions: Mapping[str, int]
    ) -> tuple[dict[str, _Array], dict[str, float], dict[str, bool], dict[str, bool], _Infos]:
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
        if self.render_mode == "human":
            self.render()
        return (
            self._observations(),
            dict(zip(names, self.game.payoffs(self._joint).tolist(), strict=True)),
            dict.fromkeys(names, False),
            dict.fromkeys(names, over),
            {name: {} for name in names},
        )


class Environment(Protocol, Generic[Observed]):
    """What :func:`play` uses of a ``ParallelEnv``."""

    possible_agents: list[str]
    agents: list[str]

    def action_space(self, agent: str) -> object:
        """Must be ``Discrete``."""

    def reset(self, seed: int | None = None) -> tuple[dict[str, Observed], _Infos]:
        """Start an episode."""

    def step(
        self, actions: dict[str, int]
    ) -> tuple[dict[str, Observed], Mapping[str, SupportsFloat], object, object, _Infos]:
        """Play a round."""


@dataclass(frozen=True)
class History:
    """Every round played. The arrays are ``(rounds, players)``, in the order of ``names``."""

    names: tuple[str, ...]
    actions: Ints
    rewards: Floats


def play(
    env: Environment[Observed],
    agents: Mapping[str, AgentKind | Callable[[Observed], int]],
    rounds: int,
    seed: int = 0,
) -> History:
    """Play a ``ParallelEnv`` as one repeated game, across as many episodes as that takes.

    Args:
        env: An environment with ``Discrete`` actions.
        agents: For each of its players, a kind of agent such as ``Layla()``, which sees the joint
            action and its own reward, or a function from the observation to an action.
        rounds: How many steps to play.
        seed: For the environment and for our agents.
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
    history = History(
        names, np.empty((rounds, len(names)), np.int64), np.empty((rounds, len(names)))
    )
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
        history.actions[played] = [actions[name] for name in names]
        history.rewards[played] = [float(rewards[name]) for name in names]
        for seat, player in players.items():
            player.observe(joint, history.rewards[played, seat])
    return history


def _actions_of(env: Environment[Observed], name: str) -> tuple[int, int]:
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
