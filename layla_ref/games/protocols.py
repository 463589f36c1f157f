"""What a game may offer beyond its payoffs, and what is done for a game that does not.

Each protocol lets a game answer from its structure, where a table would be slow or too large.
Those for reference lines and greedy actions are in :mod:`layla_ref.games.lines`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.games.normal_form import Game, payoff_table


@dataclass(frozen=True)
class Solutions:
    """A set of joint actions."""

    count: int
    listed: Ints
    """Its members in order, ``(members, players)``; only some if it is very large."""
    loads: tuple[tuple[int, ...], ...] | None = None
    """In a load game, the numbers of accessors that the set allows on each resource."""


@dataclass(frozen=True)
class Equilibria:
    """A game's equilibria, and each player's dominant action if it has one."""

    pure: Solutions
    strict: Solutions
    dominant_actions: tuple[int | None, ...]
    strictly_dominant_actions: tuple[int | None, ...]


@runtime_checkable
class HasEquilibria(Protocol):
    """A game that finds its equilibria without a table (:clause:`GAME-3`)."""

    def equilibria(self, limit: int) -> Equilibria:
        """The equilibria, with at most ``limit`` of each set listed."""


@runtime_checkable
class HasBestTotals(Protocol):
    """A game that finds where the sum of payoffs is highest (:clause:`GAME-3`)."""

    def best_totals(self) -> Solutions:
        """Those joint actions, counted and not listed."""


@runtime_checkable
class HasOrdinalTable(Protocol):
    """A game with few different payoffs, which it orders without rounding (:clause:`GAME-3`)."""

    def ordinal_table(self) -> Floats:
        """The payoff table with each payoff's rank in its place."""


@runtime_checkable
class HasExtremeContexts(Protocol):
    """A game of like players in which a few contexts decide the gains (:clause:`GAME-3`)."""

    def extreme_contexts(self) -> Floats:
        """Any player's payoffs against any peer, ``[own action, peer's action, context]``."""


@runtime_checkable
class HasResources(Protocol):
    """A game whose actions use shared resources. Results record the loads (:clause:`GAME-3`)."""

    @property
    def resources(self) -> int:
        """The number of resources."""

    def loads(self, joint: Ints) -> Ints:
        """The number of players on each resource, ``(..., resources)``."""


@runtime_checkable
class HasDeviations(Protocol):
    """A game with a quick way to the payoffs of other actions (:clause:`GAME-3`)."""

    def reply_payoffs(self, joint: Ints, seat: Ints) -> Floats:
        """See :func:`reply_payoffs`."""

    def pair_payoffs(self, joint: Ints, seat: Ints, peer: Ints) -> Floats:
        """See :func:`pair_payoffs`."""


def resource_count(game: Game) -> int:
    """The number of shared resources, which is 0 in most games (:clause:`GAME-3`)."""
    return game.resources if isinstance(game, HasResources) else 0


def load_function(game: Game) -> Callable[[Ints], Ints]:
    """From joint actions to the loads, ``(..., resource_count(game))`` (:clause:`GAME-3`)."""
    return game.loads if isinstance(game, HasResources) else _no_loads


def _no_loads(joint: Ints) -> Ints:
    return joint[..., :0]


def context_function(game: Game) -> Callable[[int, int], Floats]:
    """From a seat and a peer to the payoffs that decide the seat's gains (:clause:`GAME-3`).

    The payoffs are ``[own action, peer's action, context...]``, as ``exact_gains`` takes them.
    """
    if isinstance(game, HasExtremeContexts):
        contexts = game.extreme_contexts()
        return lambda seat, peer: contexts
    table = payoff_table(game)
    return lambda seat, peer: np.moveaxis(table[..., seat], (seat, peer), (0, 1))


def reply_payoffs(game: Game, joint: Ints, seat: Ints) -> Floats:
    """What a seat would get for each of its actions, if the others stayed (:clause:`GAME-3`).

    Args:
        game: Any game.
        joint: Joint actions, ``(batch, players)``.
        seat: A seat for each, ``(batch,)``. All have equally many actions.

    Returns:
        ``(batch, own actions)``
    """
    if isinstance(game, HasDeviations):
        return game.reply_payoffs(joint, seat)
    return _own_payoffs(game, _each_action(game, joint, seat), seat)


def pair_payoffs(game: Game, joint: Ints, seat: Ints, peer: Ints) -> Floats:
    """As :func:`reply_payoffs`, with each action of a peer too (:clause:`GAME-3`).

    Returns:
        ``(batch, own actions, peer's actions)``
    """
    if isinstance(game, HasDeviations):
        return game.pair_payoffs(joint, seat, peer)
    return _own_payoffs(
        game, _each_action(game, _each_action(game, joint, seat), peer[:, None]), seat
    )


def _each_action(game: Game, joint: Ints, seat: Ints) -> Ints:
    """The joint action with each action of one seat in turn, ``(..., actions, players)``."""
    is_seat = np.arange(joint.shape[-1]) == seat[..., None, None]
    actions = np.arange(game.action_counts[seat.flat[0]])
    return np.where(is_seat, actions[:, None], joint[..., None, :])


def _own_payoffs(game: Game, joints: Ints, seat: Ints) -> Floats:
    return game.payoffs(joints)[np.arange(len(seat)), ..., seat]
