"""Operations on games and their solutions."""

from typing import Any

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints
from layla_ref.errors import require
from layla_ref.games import core, dominance, equilibria, lines, load_solutions, pareto
from layla_ref.games.load import LoadGame, accessed, greed_is_dominant
from layla_ref.games.normal_form import TableGame
from layla_ref.oracle.forms.common import (
    JOINT,
    fine_reals,
    fix_action_counts,
    flag,
    integer,
    length_of,
    payoff,
    score,
)
from layla_ref.oracle.forms.containers import ListOf, Nullable, Object
from layla_ref.oracle.forms.form import Sizes
from layla_ref.oracle.forms.sampler import Sampler, Shape
from layla_ref.oracle.operations.operation import Operation, Values, field
from layla_ref.oracle.operations.perturbations import scale

_MAX_TABLE_PAYOFFS, _MAX_TABLE_PLAYERS = 65536, 8


def _table(sampler: Sampler, shape: Shape, sizes: Sizes) -> Floats:
    others = [sampler.size(1, 3) for _ in range(sampler.one_of([1, 1, 2, 0]))]
    counts = sampler.generator.permutation([sampler.length("rows", 1, 3), *others])
    return sampler.reals(-2, 6, (*counts, len(counts)))


def _fix_table(table: Floats, sizes: Sizes) -> None:
    fix_action_counts(np.array(TableGame(table).action_counts), sizes)
    require(
        table.size <= _MAX_TABLE_PAYOFFS and len(sizes.counts) <= _MAX_TABLE_PLAYERS,
        f"table has over {_MAX_TABLE_PAYOFFS:,} payoffs or {_MAX_TABLE_PLAYERS} players",
    )
    sizes.fix("players", len(sizes.counts))


def _load_actions(sampler: Sampler, shape: Shape, sizes: Sizes) -> Ints:
    return sampler.index(2 ** sizes.lengths["resources"], shape)


TABLE = payoff("...", random=_table, fixes=_fix_table)
LOAD_GAME: Object[Values] = Object(
    {
        "players": length_of("players"),
        "value": payoff("resources", random=fine_reals(4, 20)),
        "cost": Nullable(payoff("resources", random=fine_reals(-0.5, 3))),
        "slope": score("resources", random=fine_reals(0.5, 2)),
        "latency": score("resources", random=fine_reals(0, 1)),
    },
    dict,
    "LoadGame",
)
_TABLE, _GAME = field("table", TABLE), field("game", LOAD_GAME)
_TABLE_AXES = {"rows": (1, 33), "players": (1, 1)}
_SET, _LOADS, _ACTION = flag("..."), flag("resources players+1"), Nullable(integer.to(int))
_LINE = Nullable(payoff.to(float))
_LINES = field("greedy", _LINE).add("random", _LINE).add("fair", _LINE).add("optimum", _LINE)


def load_game(game: dict[str, Any]) -> LoadGame:
    """The game that an input describes."""
    return LoadGame(resources=len(game["value"]), **game)


def _load_payoffs(game: Values, joint: Ints) -> Floats:
    load = load_game(game)
    require(joint.max() < 2**load.resources, "joint holds an action that the game does not have")
    return load.payoffs(joint)


def _mask(joints: load_solutions.LoadSet) -> Bools:
    return np.array([np.isin(np.arange(joints.players + 1), loads) for loads in joints.loads])


def _load_solutions(game: Values) -> tuple[Bools, Bools, Bools, int | None, int | None, Bools]:
    load = load_game(game)
    return (
        np.array(greed_is_dominant(load)),
        _mask(load_solutions.pure_equilibria(load)),
        _mask(load_solutions.strict_equilibria(load)),
        load_solutions.dominant_action(load),
        load_solutions.strictly_dominant_action(load),
        _mask(load_solutions.best_totals(load)),
    )


def _equilibria(table: Floats) -> tuple[Bools, Bools, Bools, list[int | None], list[int | None]]:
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


def _four_lines(
    every: lines.ReferenceLines,
) -> tuple[float | None, float | None, float | None, float | None]:
    return every.greedy, every.random, every.fair, every.optimum


def _score(mean_payoff: float, greedy: float, fair: float) -> float | None:
    return lines.cooperation_score(mean_payoff, lines.ReferenceLines(greedy=greedy, fair=fair))


OPERATIONS = (
    Operation(
        name="table.payoffs",
        summary="The payoffs of a joint action in `table[action of each player]...[player]`.",
        clauses=("GAME-2", "GAME-1"),
        takes=_TABLE.add("joint", JOINT),
        gives=field("payoffs", payoff("players")),
        reference=lambda table, joint: TableGame(table).payoffs(joint),
        axes=_TABLE_AXES | {"rows": (1, 1024)},
    ),
    Operation(
        name="table.equilibria",
        summary="Best replies (shaped like the table), equilibria and dominant actions.",
        clauses=("NASH-1", "NASH-2", "NASH-3", "NASH-4"),
        takes=_TABLE,
        gives=field("best_replies", _SET)
        .add("pure", _SET)
        .add("strict", _SET)
        .add("dominant", ListOf(_ACTION, "players"))
        .add("strictly_dominant", ListOf(_ACTION, "players")),
        reference=_equilibria,
        blame={"pure": "NASH-2", "dominant": "NASH-4", "strictly": "NASH-4", "strict": "NASH-3"},
        axes=_TABLE_AXES,
    ),
    Operation(
        name="vectors.reached",
        summary="Which payoff vectors some offer reaches, and which it exceeds.",
        clauses=("PARETO-1",),
        takes=field("goals", score("rows players")).add("offers", score("count players")),
        gives=field("reached", flag("rows")).add("exceeded", flag("rows")),
        reference=lambda *both: (dominance.reached(*both), dominance.exceeded(*both)),
        axes={"players": (1, 9)},
    ),
    Operation(
        name="table.pareto",
        summary="The Pareto-optimal joint actions, and those that improve on an equilibrium.",
        clauses=("PARETO-2", "PARETO-3"),
        takes=_TABLE,
        gives=field("optimal", _SET).add("improvements", _SET),
        reference=_pareto,
        blame={"improvements": "PARETO-3"},
        axes={"rows": (1, 17)},
    ),
    Operation(
        name="table.core",
        summary="OPT: the joint actions that no coalition blocks.",
        clauses=("CORE-2", "CORE-1"),
        takes=_TABLE,
        gives=field("core", _SET),
        reference=core.alpha_core,
        axes={"rows": (1, 17)},
    ),
    Operation(
        name="table.lines",
        summary="The reference lines of a table; null for those that it lacks.",
        clauses=("LINES-5", "LINES-1", "LINES-4"),
        takes=_TABLE,
        gives=_LINES,
        reference=lambda table: _four_lines(lines.table_lines(table)),
        blame={"greedy": "LINES-1", "optimum": "LINES-4"},
        axes=_TABLE_AXES,
    ),
    Operation(
        name="load.access",
        summary="1 for each resource that an action accesses.",
        clauses=("LOAD-1",),
        takes=field("resources", length_of("resources")).add(
            "action", integer(random=_load_actions)
        ),
        gives=field("access", integer("resources")),
        reference=lambda resources, action: accessed(action, resources),
    ),
    Operation(
        name="load.payoffs",
        summary="The payoffs of a joint action in the load game. A null cost is the default.",
        clauses=("LOAD-2", "LOAD-3"),
        takes=_GAME.add("joint", integer("players", random=_load_actions)),
        gives=field("payoffs", payoff("players")),
        reference=_load_payoffs,
        blame={"": lambda game, **_: "LOAD-3" if game["cost"] is None else "LOAD-2"},
    ),
    Operation(
        name="load.solutions",
        summary="The load game's solutions. A set is true at `[resource][load]` for its loads.",
        clauses=("LOADSOL-2", "LOADSOL-3", "LOADSOL-4", "LOAD-4"),
        takes=_GAME,
        gives=field("greed_is_strict", flag)
        .add("pure", _LOADS)
        .add("strict", _LOADS)
        .add("dominant", _ACTION)
        .add("strictly_dominant", _ACTION)
        .add("best_totals", _LOADS),
        reference=_load_solutions,
        blame={
            "greed": "LOAD-4",
            "dominant": "LOADSOL-3",
            "strictly": "LOADSOL-3",
            "best": "LOADSOL-4",
        },
        boundaries={"game.cost": lambda cost, band: [] if cost is None else scale(cost, band)},
        axes={"players": (1, 65)},
    ),
    Operation(
        name="load.lines",
        summary="The reference lines of the load game.",
        clauses=("LINES-1", "LINES-2", "LINES-3", "LINES-4"),
        takes=_GAME,
        gives=_LINES,
        reference=lambda game: _four_lines(lines.reference_lines(load_game(game))),
        blame={"random": "LINES-2", "fair": "LINES-3", "optimum": "LINES-4"},
        axes={"players": (1, 65)},
    ),
    Operation(
        name="lines.score",
        summary="The cooperation score, or null.",
        clauses=("LINES-6",),
        takes=field("mean_payoff", payoff.to(float))
        .add("greedy", payoff.to(float))
        .add("fair", payoff.to(float)),
        gives=field("score", Nullable(score.to(float))),
        reference=_score,
    ),
)
