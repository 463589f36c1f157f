"""Reference lines: mean payoffs per agent and round to hold a result against."""

from dataclasses import dataclass
from math import lgamma, log
from typing import TypeVar

import numpy as np

from layla_ref.arrays import Floats
from layla_ref.choice import TIE
from layla_ref.games.equilibria import dominant_action
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import Game, TableGame

Payoff = TypeVar("Payoff", float, Floats)


@dataclass(frozen=True)
class ReferenceLines:
    """The four lines of a game, with ``None`` for a line that it does not have."""

    greedy: float | None = None
    random: float | None = None
    fair: float | None = None
    optimum: float | None = None


def greedy_actions(game: Game) -> tuple[int | None, ...]:
    """Each player's greedy action, if it has one (:clause:`LINES-1`)."""
    if isinstance(game, LoadGame):
        return tuple(count - 1 for count in game.action_counts)
    if isinstance(game, TableGame):
        return tuple(dominant_action(game.table, seat) for seat in range(game.table.shape[-1]))
    return (None,) * len(game.action_counts)


def greedy_line(game: Game) -> float | None:
    """The mean payoff when all play greedily (:clause:`LINES-1`)."""
    joint = greedy_actions(game)
    return None if None in joint else float(game.payoffs(np.array(joint)).mean())


def random_line(game: LoadGame) -> float:
    """The expected payoff of uniform play (:clause:`LINES-2`)."""
    n = game.players
    chance_of_load = np.exp(
        [lgamma(n) - lgamma(load) - lgamma(n - load + 1) - n * log(2) for load in range(1, n + 1)]
    )
    return float((chance_of_load @ game.earnings(np.arange(1, n + 1)[:, None])).sum())


def fair_line(game: LoadGame) -> float:
    """The mean payoff when the loads are as even as they can be (:clause:`LINES-3`)."""
    load, left_over = divmod(max(game.players, game.resources), game.resources)
    even, one_more = (n * game.earnings(np.array(n)) for n in (load, load + 1))
    least_losses = np.sort(even - one_more)[:left_over]
    return float((even.sum() - least_losses.sum()) / game.players)


def optimum_line(game: LoadGame) -> float:
    """The best mean payoff of any joint action (:clause:`LINES-4`)."""
    # Crowding never adds to a resource's total, but a negative cost does.
    load = np.arange(1, game.players + 1)[:, None]
    best_totals = (load * game.earnings(load)).max(axis=0, initial=0)
    return float(best_totals.sum() / game.players)


def reference_lines(game: Game) -> ReferenceLines:
    """The lines that a game has (:clause:`LINES-5`)."""
    if isinstance(game, LoadGame):
        return ReferenceLines(
            greedy_line(game), random_line(game), fair_line(game), optimum_line(game)
        )
    if isinstance(game, TableGame):
        means = game.table.mean(axis=-1)
        return ReferenceLines(greedy_line(game), float(means.mean()), None, float(means.max()))
    return ReferenceLines()


def cooperation_score(mean_payoff: Payoff, lines: ReferenceLines) -> Payoff | None:
    """0 on the greedy line and 1 on the fair line, if that is higher (:clause:`LINES-6`)."""
    if lines.greedy is None or lines.fair is None:
        return None
    room = lines.fair - lines.greedy
    return (mean_payoff - lines.greedy) / room if room > TIE * abs(lines.greedy) else None
