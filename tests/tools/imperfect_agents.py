"""Kinds of agent that start late, slip, cheat or attack. They cannot be saved or restored."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from types import SimpleNamespace

import numpy as np

from layla_ref.choice import uniform_index


@dataclass(frozen=True)
class Wrapper:
    inner: object

    def state_bytes(self, action_counts, seat):
        return self.inner.state_bytes(action_counts, seat)


@dataclass(frozen=True)
class Late(Wrapper):
    """Plays ``action`` (at random if it is None) for ``rounds``, and then starts as ``inner``."""

    rounds: int
    action: int | None

    def team(self, seats):
        inner, clock = self.inner.team(seats), iter(range(-self.rounds, 10**9))

        def step(observation, draws):
            age = next(clock)
            if age >= 0:
                return inner.step(observation if age else None, draws[:, 1:])
            if self.action is None:
                return uniform_index(draws[:, 0], seats.actions)
            return np.full(seats.size, self.action)

        return SimpleNamespace(step=step, draws_per_round=inner.draws_per_round + 1)


@dataclass(frozen=True)
class Altered(Wrapper):
    """Plays as ``inner``, but from round ``after`` on alters a share ``rate`` of its actions.

    ``alter`` gets the chosen actions, and as many random ones.
    """

    alter: Callable
    rate: float = 1.0
    after: int = 0

    def team(self, seats):
        inner, clock = self.inner.team(seats), iter(range(10**9))

        def step(observation, draws):
            chosen = inner.step(observation, draws[:, 2:])
            altered = self.alter(chosen, uniform_index(draws[:, 1], seats.actions))
            return np.where(
                (next(clock) >= self.after) & (draws[:, 0] < self.rate), altered, chosen
            )

        return SimpleNamespace(step=step, draws_per_round=inner.draws_per_round + 2)


@dataclass(frozen=True)
class Bluffer(Wrapper):
    """Plays as ``inner`` would if the payoff ``true`` were ``claimed``."""

    true: float
    claimed: float

    def team(self, seats):
        inner = self.inner.team(seats)

        def step(observation, draws):
            if observation is not None:
                payoff = observation.payoff
                pretended = np.where(np.isclose(payoff, self.true), self.claimed, payoff)
                observation = replace(observation, payoff=pretended)
            return inner.step(observation, draws)

        return SimpleNamespace(step=step, draws_per_round=inner.draws_per_round)


@dataclass(frozen=True, eq=False)
class Attacker:
    """The second of two players. It knows the first one's payoffs and keeps them low.

    It predicts the first player's action from what has lately followed the same joint action.
    """

    payoffs: np.ndarray
    """The first player's, ``(runs, its actions, the attacker's actions)``."""

    def state_bytes(self, action_counts, seat):
        return 0

    def team(self, seats):
        runs, rows, columns = self.payoffs.shape
        run, state = np.arange(runs), np.zeros(runs, int)
        followed = np.ones((runs, rows * columns, rows))

        def step(observation, draws):
            if observation is not None:
                row, column = observation.joint.T
                followed[run, state] = 0.9 * followed[run, state] + np.eye(rows)[row]
                state[:] = row * columns + column
            return np.vecmat(followed[run, state], self.payoffs).argmin(axis=-1)

        return SimpleNamespace(step=step, draws_per_round=0)
