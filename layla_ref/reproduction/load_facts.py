"""Exact figures of the load game that the papers' claims refer to."""

import numpy as np

from layla_ref.arrays import Ints
from layla_ref.choice import TIE
from layla_ref.games.lines import cooperation_score, reference_lines
from layla_ref.games.load import LoadGame, greed_is_dominant
from layla_ref.games.normal_form import payoff_table

SIZES = {f"{n}x{r}": LoadGame(n, r) for n, r in [(2, 2), (5, 4), (10, 5), (50, 5)]}
"""The games of the two sources."""


def share_dominated(cost_factor: float) -> float:
    """The share of the four games, at a multiple of their cost, in which greed is dominant."""
    games = [
        LoadGame(game.players, game.resources, cost=cost_factor * game.cost[0])
        for game in SIZES.values()
    ]
    return float(np.mean([greed_is_dominant(game) for game in games]))


def poorest_when_fair(game: LoadGame) -> float:
    """The least score when each player takes one resource, and the loads are even."""
    return _score(game, game.payoffs(_one_each(game)).min())


def count_dominating(game: LoadGame) -> float:
    """How many joint actions pay somebody more than fair play does, and nobody less."""
    gains = payoff_table(game) - game.payoffs(_one_each(game))
    return float(((gains >= -TIE).all(axis=-1) & (gains > TIE).any(axis=-1)).sum())


def midway(game: LoadGame) -> float:
    """The mean of two scores: alone greedy among fair players, and alone fair among greedy ones."""
    fair, greedy = _one_each(game), np.full(game.players, game.action_counts[0] - 1)
    is_last = np.arange(game.players) == game.players - 1
    payoffs = game.payoffs(np.where(is_last, [greedy, fair], [fair, greedy]))
    return _score(game, payoffs[:, -1].mean())


def _one_each(game: LoadGame) -> Ints:
    return np.asarray(1 << np.arange(game.players) % game.resources)


def _score(game: LoadGame, payoff: float) -> float:
    score = cooperation_score(float(payoff), reference_lines(game))
    assert score is not None
    return score
