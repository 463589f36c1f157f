"""All that the specification says about one game, within limits that keep it quick."""

from itertools import permutations
from math import prod

import numpy as np

from layla_ref.analysis.result import Analysis
from layla_ref.analysis.sets import NotComputed
from layla_ref.arrays import Bools, Floats
from layla_ref.games import equilibria
from layla_ref.games.core import alpha_core
from layla_ref.games.lines import reference_lines
from layla_ref.games.normal_form import Game, labelled_table, payoff_table
from layla_ref.games.pareto import improvements, pareto_optimal
from layla_ref.games.protocols import (
    Equilibria,
    HasBestTotals,
    HasEquilibria,
    HasExtremeContexts,
    HasOrdinalTable,
    Solutions,
    context_function,
)
from layla_ref.games.rounding import restore_ties
from layla_ref.settings import Settings
from layla_ref.social.gains import exact_gains

MAX_PAYOFFS = 2_000_000
"""The largest table for Pareto optimality, OPT and gains, and the most actions in one list."""

MAX_ORDINAL_PAYOFFS = 6_000_000
"""The same limit on the table of a load game, which repeats few payoffs."""

MAX_CORE_PLAYERS = 12
MAX_CORE_CASES = 2**25
"""The most joint actions times sets of players for OPT."""

MAX_FORMULA_LISTED = 10_000
"""The most equilibria of a game with a formula that are listed."""

MAX_GAIN_ACTIONS = 1024
"""The most actions for the gain model of a game with a formula."""

_Part = Solutions | NotComputed
_Gains = dict[tuple[int, int], Floats] | NotComputed


def analyse(game: Game, optimism: float = Settings.optimism) -> Analysis:
    """Solve a game. Payoffs that differ only by rounding count as equal.

    Args:
        game: A game with a formula, of any size, or any other that is small enough for a table.
        optimism: The weight of the best gain against the worst in the gain models, from 0 to 1.
    """
    Settings(optimism=optimism)  # refuses a value out of range
    players = len(game.action_counts)
    if isinstance(game, HasEquilibria):
        found = game.equilibria(min(MAX_FORMULA_LISTED, MAX_PAYOFFS // players))
        ordered = _ordered_table(game)
    else:
        game = labelled_table(game)
        table = restore_ties(game.table)
        found, ordered = _table_equilibria(table), _past_limit(game, MAX_PAYOFFS) or table
    return Analysis(
        game,
        found.pure,
        found.strict,
        found.dominant_actions,
        found.strictly_dominant_actions,
        *_collective(ordered),
        game.best_totals() if isinstance(game, HasBestTotals) else None,
        reference_lines(game),
        optimism,
        _gains(game, optimism),
    )


def _table_equilibria(table: Floats) -> Equilibria:
    seats = range(table.shape[-1])
    return Equilibria(
        _of_mask(equilibria.pure_equilibria(table)),
        _of_mask(equilibria.strict_equilibria(table)),
        tuple(equilibria.dominant_action(table, seat) for seat in seats),
        tuple(equilibria.strictly_dominant_action(table, seat) for seat in seats),
    )


def _ordered_table(game: Game) -> Floats | NotComputed:
    """A table whose entries are in the order of the payoffs."""
    if isinstance(game, HasOrdinalTable):
        return _past_limit(game, MAX_ORDINAL_PAYOFFS) or game.ordinal_table()
    return _past_limit(game, MAX_PAYOFFS) or restore_ties(payoff_table(game))


def _gains(game: Game, optimism: float) -> _Gains:
    seats = range(len(game.action_counts))
    if len(seats) == 1:
        return {}
    if isinstance(game, HasExtremeContexts):
        if game.action_counts[0] > MAX_GAIN_ACTIONS:
            return NotComputed(f"a player has over {MAX_GAIN_ACTIONS:,} actions")
        pairs = [(0, 1)]
    elif too_large := _past_limit(game, MAX_PAYOFFS):
        return too_large
    else:
        pairs = list(permutations(seats, 2))
    contexts = context_function(game)
    return {pair: exact_gains(contexts(*pair), optimism).values for pair in pairs}


def _past_limit(game: Game, payoffs: int) -> NotComputed | None:
    fits = prod(game.action_counts) * len(game.action_counts) <= payoffs
    return None if fits else NotComputed(f"the table has over {payoffs:,} payoffs")


def _collective(table: Floats | NotComputed) -> tuple[_Part, _Part, _Part]:
    """The Pareto-optimal joint actions, the improvements and OPT."""
    if isinstance(table, NotComputed):
        return table, table, table
    optimal, players = pareto_optimal(table), table.shape[-1]
    core: _Part
    if players > MAX_CORE_PLAYERS:
        core = NotComputed(f"the game has over {MAX_CORE_PLAYERS} players")
    elif optimal.size * 2**players > MAX_CORE_CASES:
        core = NotComputed(f"joint actions times sets of players is over {MAX_CORE_CASES:,}")
    else:
        core = _of_mask(alpha_core(table))
    return _of_mask(optimal), _of_mask(improvements(table, optimal)), core


def _of_mask(mask: Bools) -> Solutions:
    places = np.flatnonzero(mask)
    listed = np.unravel_index(places[: MAX_PAYOFFS // mask.ndim], mask.shape)
    return Solutions(len(places), np.stack(listed, axis=-1))
