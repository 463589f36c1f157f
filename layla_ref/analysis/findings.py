"""All that the specification says about one game, within limits that keep it quick."""

from dataclasses import asdict, dataclass
from decimal import Decimal
from itertools import permutations
from math import prod

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.formats.labelled import LabelledGame, labelled
from layla_ref.games import equilibria, load_solutions
from layla_ref.games.core import alpha_core
from layla_ref.games.lines import ReferenceLines, reference_lines
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import Game
from layla_ref.games.pareto import improvements, pareto_optimal
from layla_ref.settings import Settings
from layla_ref.social.gains import exact_gains

MAX_PAYOFFS = 2_000_000
"""The largest table for Pareto optimality, OPT and gains, and the most actions in one list."""

MAX_LOAD_PAYOFFS = 6_000_000
"""The same limit on the table of a load game, which repeats few payoffs."""

MAX_CORE_PLAYERS = 12
MAX_CORE_CASES = 2**25
"""The most joint actions times sets of players for OPT."""

MAX_LOAD_LISTED = 10_000
"""The most equilibria of a load game that are listed."""

MAX_GAIN_RESOURCES = 10
"""The most resources for the load game's gain model, which has ``4 ** resources`` entries."""

SETS = ("pure_equilibria", "strict_equilibria", "pareto_optimal", "improvements", "opt")


@dataclass(frozen=True)
class Solutions:
    """A set of joint actions."""

    count: int
    listed: Ints
    """Its members in order, ``(members, players)``; only some if it is very large."""
    loads: load_solutions.Loads | None = None
    """In a load game, the numbers of accessors that the set allows on each resource."""


@dataclass(frozen=True)
class NotComputed:
    """A part that is past its limit."""

    reason: str


@dataclass(frozen=True)
class Analysis:
    """The solutions, reference lines and gain models of a game."""

    game: LabelledGame | LoadGame
    pure_equilibria: Solutions
    strict_equilibria: Solutions
    dominant_actions: tuple[int | None, ...]
    strictly_dominant_actions: tuple[int | None, ...]
    pareto_optimal: Solutions | NotComputed
    improvements: Solutions | NotComputed
    opt: Solutions | NotComputed
    best_totals: Solutions | None
    """Load games only: the joint actions with the highest sum of payoffs, not listed."""
    lines: ReferenceLines
    optimism: float
    gains: dict[tuple[int, int], Floats] | NotComputed
    """``gains[player, peer][own action, peer's action]``. In a load game (0, 1) stands for all."""


_Part = Solutions | NotComputed


def analyse(game: Game, optimism: float = Settings.optimism) -> Analysis:
    """Solve a load game of any size, or any other game that is small enough for a table."""
    Settings(optimism=optimism)  # refuses a value out of range
    if isinstance(game, LoadGame):
        return _of_load_game(game, optimism)
    return _of_table(labelled(game), optimism)


def _of_table(game: LabelledGame, optimism: float) -> Analysis:
    table, seats = game.table, range(len(game.action_counts))
    too_large = _past_limit(game, MAX_PAYOFFS)
    gains = too_large or {
        pair: exact_gains(np.moveaxis(table[..., pair[0]], pair, (0, 1)), optimism).values
        for pair in permutations(seats, 2)
    }
    return Analysis(
        game,
        _of_mask(equilibria.pure_equilibria(table)),
        _of_mask(equilibria.strict_equilibria(table)),
        tuple(equilibria.dominant_action(table, seat) for seat in seats),
        tuple(equilibria.strictly_dominant_action(table, seat) for seat in seats),
        *_collective(too_large or table),
        None,
        reference_lines(game),
        optimism,
        gains,
    )


def _of_load_game(game: LoadGame, optimism: float) -> Analysis:
    most_listed = min(MAX_LOAD_LISTED, MAX_PAYOFFS // game.players)
    gains: dict[tuple[int, int], Floats] | NotComputed = {}
    if game.resources > MAX_GAIN_RESOURCES:
        gains = NotComputed(f"the game has over {MAX_GAIN_RESOURCES} resources")
    elif game.players > 1:
        gains = {(0, 1): exact_gains(load_solutions.extreme_contexts(game), optimism).values}
    return Analysis(
        game,
        _of_loads(load_solutions.pure_equilibria(game), most_listed),
        _of_loads(load_solutions.strict_equilibria(game), most_listed),
        (load_solutions.dominant_action(game),) * game.players,
        (load_solutions.strictly_dominant_action(game),) * game.players,
        *_collective(_past_limit(game, MAX_LOAD_PAYOFFS) or load_solutions.ordinal_table(game)),
        _of_loads(load_solutions.best_totals(game), 0),
        reference_lines(game),
        optimism,
        gains,
    )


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


def _of_loads(joints: load_solutions.LoadSet, limit: int) -> Solutions:
    listed = load_solutions.listed(joints, limit)
    return Solutions(load_solutions.size(joints), listed, joints.loads)


def portable(count: int) -> int | str:
    """A count, as text such as ``"2.70029e+299"`` once a JSON reader might round it."""
    return count if count <= 2**53 else f"{Decimal(count):.5e}"


def as_json(analysis: Analysis) -> dict[str, object]:
    """The analysis as plain data, ready for ``json.dumps``."""
    game, gains = analysis.game, analysis.gains
    parts = {name: getattr(analysis, name) for name in (*SETS, "best_totals", "gains")}
    sets = {name: part for name, part in parts.items() if isinstance(part, Solutions)}
    listed = {name: sets[name].listed for name in SETS if name in sets}
    named = isinstance(game, LabelledGame)
    return {
        "version": 1,
        "actions": game.action_counts,
        **{
            key: getattr(game, key) if named else None
            for key in ("title", "player_names", "action_labels")
        },
        **{name: listed[name].tolist() if name in listed else None for name in SETS},
        "equilibrium_payoffs": game.payoffs(analysis.pure_equilibria.listed).tolist(),
        "dominant_actions": analysis.dominant_actions,
        "strictly_dominant_actions": analysis.strictly_dominant_actions,
        "counts": {name: portable(part.count) for name, part in sets.items()},
        "loads": {name: part.loads for name, part in sets.items() if part.loads is not None},
        "cut_short": [name for name in listed if len(listed[name]) < sets[name].count],
        "not_computed": {
            name: part.reason for name, part in parts.items() if isinstance(part, NotComputed)
        },
        "lines": asdict(analysis.lines),
        "optimism": analysis.optimism,
        "gains": None
        if isinstance(gains, NotComputed)
        else [{"player": i, "peer": j, "gain": gain.tolist()} for (i, j), gain in gains.items()],
    }
