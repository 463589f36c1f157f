"""The load game's solutions, from its structure and so at any size."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, combinations, islice, product
from math import comb, prod
from typing import Protocol, TypeAlias

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.games.normal_form import joint_actions
from layla_ref.games.protocols import Solutions
from layla_ref.games.rounding import restore_ties

Loads: TypeAlias = tuple[tuple[int, ...], ...]


class _LoadGame(Protocol):
    players: int
    resources: int
    action_counts: tuple[int, ...]

    def earnings(self, load: Ints) -> Floats: ...

    def access_table(self) -> Ints: ...


@dataclass(frozen=True)
class LoadSet:
    """All joint actions in which each resource has one of its listed numbers of accessors."""

    players: int
    loads: Loads


def count_members(joints: LoadSet) -> int:
    """The number of joint actions in the set (:clause:`LOADSOL-1`)."""
    return prod(sum(comb(joints.players, load) for load in loads) for loads in joints.loads)


def list_members(joints: LoadSet, limit: int) -> Ints:
    """The set in order, ``(count, players)``; ``limit`` of it if larger (:clause:`LOADSOL-1`)."""
    seats = range(joints.players)
    crowds = [
        islice(chain.from_iterable(combinations(seats, load) for load in loads), limit)
        for loads in joints.loads
    ]
    chosen = list(islice(product(*crowds), limit))
    actions = np.zeros((len(chosen), joints.players), np.int64)
    for joint, crowd_of in zip(actions, chosen, strict=True):
        for resource, crowd in enumerate(crowd_of):
            joint[list(crowd)] += 1 << resource
    return actions[np.lexsort(actions.T[::-1])]


def as_solutions(joints: LoadSet, limit: int) -> Solutions:
    """The set with its size, and at most ``limit`` members listed (:clause:`LOADSOL-1`)."""
    return Solutions(count_members(joints), list_members(joints, limit), joints.loads)


def pure_equilibria(game: _LoadGame) -> LoadSet:
    """No accessor loses by a resource, and no newcomer would gain (:clause:`LOADSOL-2`)."""
    earnings = _earnings(game)
    return _stable_loads(stays=earnings >= 0, keeps_off=earnings <= 0)


def strict_equilibria(game: _LoadGame) -> LoadSet:
    """Every accessor gains by a resource, and a newcomer would lose (:clause:`LOADSOL-2`)."""
    earnings = _earnings(game)
    return _stable_loads(stays=earnings > 0, keeps_off=earnings < 0)


def _stable_loads(stays: Bools, keeps_off: Bools) -> LoadSet:
    nobody = np.ones_like(stays[0])
    stable = np.vstack([nobody, stays]) & np.vstack([keeps_off, nobody])
    return LoadSet(len(stays), tuple(tuple(np.flatnonzero(each).tolist()) for each in stable.T))


def dominant_action(game: _LoadGame) -> int | None:
    """Every player's only action that is always a best reply, if any (:clause:`LOADSOL-3`)."""
    earnings = _earnings(game)
    return _sole_action(stays=earnings >= 0, keeps_off=earnings <= 0)


def strictly_dominant_action(game: _LoadGame) -> int | None:
    """Every player's action that is always a strict best reply, if any (:clause:`LOADSOL-3`)."""
    earnings = _earnings(game)
    return _sole_action(stays=earnings > 0, keeps_off=earnings < 0)


def _sole_action(stays: Bools, keeps_off: Bools) -> int | None:
    use, leave = stays.all(axis=0), keeps_off.all(axis=0)
    return int((1 << np.flatnonzero(use)).sum()) if (use != leave).all() else None


def best_totals(game: _LoadGame) -> LoadSet:
    """The joint actions with the highest sum of payoffs (:clause:`LOADSOL-4`)."""
    best = []
    for earnings in _earnings(game).T:
        totals = {0: Fraction()} | {n: n * Fraction(earnings[n - 1]) for n in (1, game.players)}
        best.append(tuple(load for load in totals if totals[load] == max(totals.values())))
    return LoadSet(game.players, tuple(best))


def ordinal_table(game: _LoadGame) -> Floats:
    """The table with each payoff's rank in its place, free of rounding (:clause:`LOADSOL-5`)."""
    access = game.access_table()
    joints = joint_actions(game.action_counts)
    # What a player earns depends only on the load of each resource, taken as 0 where it is absent.
    sums, case = np.zeros(1), np.zeros_like(joints)
    for uses, earnings in zip(access.T, _earnings(game).T, strict=True):
        sums = np.add.outer(sums, np.append(0, earnings)).ravel()
        present = uses[joints]
        case = case * (game.players + 1) + present * present.sum(axis=-1, keepdims=True)
    _, ranks = np.unique(restore_ties(sums[:, None]).ravel(), return_inverse=True)
    return np.asarray(ranks.astype(np.float64)[case])


def extreme_contexts(game: _LoadGame) -> Floats:
    """Payoffs ``[own, peer, context]``: all others idle, or all greedy (:clause:`LOADSOL-6`)."""
    access = game.access_table()
    others = np.array([0, game.players - 2])[:, None]
    return np.asarray(np.einsum("lr,kcr->lkc", access, game.earnings(1 + access[:, None] + others)))


def _earnings(game: _LoadGame) -> Floats:
    """``(load - 1, resource)``"""
    return game.earnings(np.arange(game.players)[:, None] + 1)
