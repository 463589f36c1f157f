"""Operations on games and their solutions."""

from collections.abc import Callable
from dataclasses import astuple
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.errors import require
from layla_ref.games import core, dominance, equilibria, lines, load_solutions, pareto
from layla_ref.games.load import LoadGame, accessed, greed_is_dominant
from layla_ref.games.normal_form import TableGame
from layla_ref.oracle.boundaries import scaled
from layla_ref.oracle.dice import Dice, Shape
from layla_ref.oracle.forms import Sizes
from layla_ref.oracle.operation import Operation
from layla_ref.oracle.records import Each, Maybe, Record
from layla_ref.oracle.vocabulary import JOINT, flag, integer, length_of, payoff, score

_MAX_TABLE_PAYOFFS, _MAX_TABLE_PLAYERS = 65536, 8


def _table(dice: Dice, shape: Shape, sizes: Sizes) -> Floats:
    counts = [dice.size(1, 3) for _ in range(dice.one_of([2, 2, 3, 1]))]
    return dice.reals(-2, 6, (*counts, len(counts)))


def _fix_table(table: Floats, sizes: Sizes) -> None:
    sizes.counts = TableGame(table).action_counts
    require(
        table.size <= _MAX_TABLE_PAYOFFS and len(sizes.counts) <= _MAX_TABLE_PLAYERS,
        f"table has over {_MAX_TABLE_PAYOFFS:,} payoffs or {_MAX_TABLE_PLAYERS} players",
    )
    sizes.fix("players", len(sizes.counts))


def _between(low: float, high: float) -> Callable[[Dice, Shape, Sizes], Floats]:
    """Never on the coarse grid, where a quotient too often equals a cost."""
    return lambda dice, shape, _: low + (high - low) * dice.uniform(shape)


TABLE = payoff("...", sampler=_table, fixes=_fix_table)
_SET = flag("...")
_LOAD = Record(
    {
        "players": length_of("players", 1, 1024),
        "value": payoff("resources", sampler=_between(4, 20)),
        "cost": Maybe(payoff("resources", sampler=_between(-0.5, 3))),
        "slope": score("resources", sampler=_between(0.5, 2)),
        "latency": score("resources", sampler=_between(0, 1)),
    },
    name="LoadGame",
)
_LOADS = flag("resources players+1")
_ACTION = Maybe(integer())
_LINE_CLAUSES = {"greedy": "LINES-1", "random": "LINES-2", "fair": "LINES-3", "optimum": "LINES-4"}
_LINES = dict.fromkeys(_LINE_CLAUSES, Maybe(payoff()))


def _game(game: dict[str, ArrayLike]) -> LoadGame:
    build = cast("Callable[..., LoadGame]", LoadGame)
    return build(resources=np.size(game["value"]), **game)


def _load_payoffs(game: dict[str, ArrayLike], joint: Ints) -> Floats:
    load = _game(game)
    require(joint.max() < 2**load.resources, "joint holds an action that the game does not have")
    return load.payoffs(joint)


def _mask(joints: load_solutions.LoadSet) -> Bools:
    return np.array([np.isin(np.arange(joints.players + 1), loads) for loads in joints.loads])


def _load_solutions(game: dict[str, ArrayLike]) -> tuple[object, ...]:
    load = _game(game)
    return (
        greed_is_dominant(load),
        _mask(load_solutions.pure_equilibria(load)),
        _mask(load_solutions.strict_equilibria(load)),
        load_solutions.dominant_action(load),
        load_solutions.strictly_dominant_action(load),
        _mask(load_solutions.best_totals(load)),
    )


def _equilibria(table: Floats) -> tuple[object, ...]:
    seats = range(table.shape[-1])
    return (
        np.stack([equilibria.best_replies(table, seat) for seat in seats], axis=-1),
        equilibria.pure_equilibria(table),
        equilibria.strict_equilibria(table),
        [equilibria.dominant_action(table, seat) for seat in seats],
        [equilibria.strictly_dominant_action(table, seat) for seat in seats],
    )


def _pareto(table: Floats) -> tuple[Bools, Bools]:
    optimal = pareto.pareto_optimal(table)
    return optimal, pareto.improvements(table, optimal)


def _score(mean_payoff: Floats, greedy: Floats, fair: Floats) -> float | None:
    both = lines.ReferenceLines(greedy=float(greedy), fair=float(fair))
    return lines.cooperation_score(float(mean_payoff), both)


def _nearby_costs(cost: Floats | None, band: float) -> list[Floats]:
    return [] if cost is None else scaled(cost, band)


OPERATIONS = (
    Operation(
        name="table.payoffs",
        summary="The payoffs of a joint action in `table[action of each player]...[player]`.",
        clauses=("GAME-2", "GAME-1"),
        takes={"table": TABLE, "joint": JOINT},
        gives={"payoffs": payoff("players")},
        reference=lambda table, joint: TableGame(table).payoffs(joint),
    ),
    Operation(
        name="table.equilibria",
        summary="Best replies (shaped like the table), equilibria and dominant actions.",
        clauses=("NASH-1", "NASH-2", "NASH-3", "NASH-4"),
        takes={"table": TABLE},
        gives={
            "best_replies": _SET,
            "pure": _SET,
            "strict": _SET,
            "dominant": Each(_ACTION, "players"),
            "strictly_dominant": Each(_ACTION, "players"),
        },
        reference=_equilibria,
        blame={"pure": "NASH-2", "dominant": "NASH-4", "strictly": "NASH-4", "strict": "NASH-3"},
    ),
    Operation(
        name="vectors.reached",
        summary="Which payoff vectors some offer reaches, and which it exceeds.",
        clauses=("PARETO-1",),
        takes={"goals": score("rows players"), "offers": score("count players")},
        gives={"reached": flag("rows"), "exceeded": flag("rows")},
        reference=lambda **both: (dominance.reached(**both), dominance.exceeded(**both)),
    ),
    Operation(
        name="table.pareto",
        summary="The Pareto-optimal joint actions, and those that improve on an equilibrium.",
        clauses=("PARETO-2", "PARETO-3"),
        takes={"table": TABLE},
        gives={"optimal": _SET, "improvements": _SET},
        reference=_pareto,
        blame={"improvements": "PARETO-3"},
    ),
    Operation(
        name="table.core",
        summary="OPT: the joint actions that no coalition blocks.",
        clauses=("CORE-2", "CORE-1"),
        takes={"table": TABLE},
        gives={"core": _SET},
        reference=core.alpha_core,
    ),
    Operation(
        name="table.lines",
        summary="The reference lines of a table; null for those that it lacks.",
        clauses=("LINES-5", "LINES-1", "LINES-4"),
        takes={"table": TABLE},
        gives=_LINES,
        reference=lambda table: astuple(lines.reference_lines(TableGame(table))),
        blame={"greedy": "LINES-1", "optimum": "LINES-4"},
    ),
    Operation(
        name="load.access",
        summary="1 for each resource that an action accesses.",
        clauses=("LOAD-1",),
        takes={
            "resources": length_of("resources", 1, 16),
            "action": integer(sampler=lambda dice, _, s: dice.below(2 ** s.lengths["resources"])),
        },
        gives={"access": integer("resources")},
        reference=accessed,
    ),
    Operation(
        name="load.payoffs",
        summary="The payoffs of a joint action in the load game. A null cost is the default.",
        clauses=("LOAD-2", "LOAD-3"),
        takes={
            "game": _LOAD,
            "joint": integer(
                "players", sampler=lambda dice, n, s: dice.below(2 ** s.lengths["resources"], n)
            ),
        },
        gives={"payoffs": payoff("players")},
        reference=_load_payoffs,
        blame={"": lambda game, **_: "LOAD-3" if game["cost"] is None else "LOAD-2"},
    ),
    Operation(
        name="load.solutions",
        summary="The load game's solutions. A set is true at `[resource][load]` for its loads.",
        clauses=("LOADSOL-2", "LOADSOL-3", "LOADSOL-4", "LOAD-4"),
        takes={"game": _LOAD},
        gives={
            "greed_is_strict": flag(),
            "pure": _LOADS,
            "strict": _LOADS,
            "dominant": _ACTION,
            "strictly_dominant": _ACTION,
            "best_totals": _LOADS,
        },
        reference=_load_solutions,
        blame={
            "greed": "LOAD-4",
            "dominant": "LOADSOL-3",
            "strictly": "LOADSOL-3",
            "best": "LOADSOL-4",
        },
        boundaries={"game.cost": _nearby_costs},
    ),
    Operation(
        name="load.lines",
        summary="The reference lines of the load game.",
        clauses=tuple(_LINE_CLAUSES.values()),
        takes={"game": _LOAD},
        gives=_LINES,
        reference=lambda game: astuple(lines.reference_lines(_game(game))),
        blame=_LINE_CLAUSES,
    ),
    Operation(
        name="lines.score",
        summary="The cooperation score, or null.",
        clauses=("LINES-6",),
        takes={"mean_payoff": payoff(), "greedy": payoff(), "fair": payoff()},
        gives={"score": Maybe(score())},
        reference=_score,
    ),
)
