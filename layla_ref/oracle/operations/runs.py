"""Operations on whole runs."""

from copy import deepcopy
from typing import TypeVar

import numpy as np

from layla_ref.agent import Layla, LaylaTeam, memory_needed
from layla_ref.arrays import Floats, Ints
from layla_ref.batch.team import Observation
from layla_ref.errors import require
from layla_ref.games.normal_form import Game, TableGame
from layla_ref.oracle.forms.common import ActionCounts, draw, fix_action_counts, fix_seat, integer
from layla_ref.oracle.forms.containers import ListOf, Nullable, Object
from layla_ref.oracle.forms.form import MAX_NUMBERS, Sizes
from layla_ref.oracle.forms.settings import SETTINGS
from layla_ref.oracle.operations.agent import start_team
from layla_ref.oracle.operations.games import LOAD_GAME, TABLE, load_game
from layla_ref.oracle.operations.operation import Operation, Values, field
from layla_ref.oracle.operations.state import MAX_BYTES, STATE, State, state_of
from layla_ref.settings import Settings
from layla_ref.simulation import Simulation

Value = TypeVar("Value")


class _PerSeat(ListOf[Value]):
    """An item for each seat, whose sizes are as that seat sees the game."""

    def item_sizes(self, sizes: Sizes, place: int) -> Sizes:
        scope = sizes.scope()
        fix_seat(np.array(place), scope)
        return scope


class _LoadGame(Object[Values]):
    """A load game, which fixes the players' numbers of actions."""

    def load(self, value: object, sizes: Sizes, path: str) -> Values:
        game = super().load(value, sizes, path)
        fix_action_counts(np.array(load_game(game).action_counts), sizes)
        return game


def game_of(table: Floats | None, game: Values | None) -> Game:
    """The one game that an input describes."""
    if table is not None and game is None:
        return TableGame(table)
    require(table is None and game is not None, "exactly one of table and game must be null")
    return load_game(game or {})


def seats_by_actions(action_counts: ActionCounts) -> list[Ints]:
    """The seats that can share a team."""
    return [np.flatnonzero(np.equal(action_counts, count)) for count in sorted(set(action_counts))]


def _check_size(settings: Settings, action_counts: ActionCounts, copies: int, actions: int) -> None:
    each = sum(memory_needed(settings, action_counts, seat) for seat in range(len(action_counts)))
    require(
        copies * each <= MAX_BYTES and actions <= MAX_NUMBERS,
        f"the runs would be over the limit of {MAX_BYTES:,} bytes or {MAX_NUMBERS:,} actions",
    )


def _run(table: Floats, settings: Settings, rounds: int, seeds: Ints) -> Ints:
    game, players = TableGame(table), table.shape[-1]
    _check_size(settings, game.action_counts, len(seeds), len(seeds) * rounds * players)
    simulation = Simulation(game, [Layla(settings)] * players, seeds.tolist())
    return np.stack([simulation.step().joint for _ in range(rounds)], axis=1)


def _play(
    table: Floats | None,
    load: Values | None,
    settings: Settings,
    network_draws: list[Floats],
    neighbourhood_draws: Floats,
    draws: Floats,
    checkpoints: Ints,
) -> tuple[Ints, list[list[State]]]:
    game = game_of(table, load)
    counts, joint = game.action_counts, np.zeros(draws.shape[:2], np.int64)
    is_rising = (np.diff(checkpoints, append=len(draws) + 1) > 0).all()
    require(is_rising, "checkpoints must rise, and must not pass the number of rounds")
    _check_size(settings, counts, max(len(checkpoints), 1), joint.size)
    teams = [
        start_team(
            counts,
            seats,
            settings,
            np.array([network_draws[seat] for seat in seats]),
            neighbourhood_draws[seats],
        )
        for seats in seats_by_actions(counts)
    ]
    states = []
    for played, round_draws in enumerate(draws):
        payoffs = game.payoffs(joint[played - 1])
        for team in teams:
            seats = team.seats.seat
            seen = Observation(np.tile(joint[played - 1], (len(seats), 1)), payoffs[seats])
            joint[played, seats] = team.step(seen if played else None, round_draws[seats])
        if played + 1 in checkpoints:
            states.append(_copy_states(teams))
    return joint, states


def _copy_states(teams: list[LaylaTeam]) -> list[State]:
    states = {
        seat: deepcopy(state_of(team, place))
        for team in teams
        for place, seat in enumerate(team.seats.seat.tolist())
    }
    return [states[seat] for seat in sorted(states)]


RUN = Operation(
    name="simulation.run",
    summary="Free runs of agents with equal settings in all seats, with draws of the port's own.",
    clauses=("SIM-1", "SIM-2", "SIM-3"),
    takes=field("table", TABLE)
    .add("settings", SETTINGS)
    .add("rounds", integer(low=1, high=10_000, fixes=lambda n, s: s.fix("rounds", int(n))).to(int))
    .add("seeds", integer("runs", high=2**63 - 1)),
    gives=field("joint", integer("runs rounds players", below="counts")),
    reference=_run,
)
PLAY = Operation(
    name="simulation.play",
    summary="One run in the port's own loop, with the oracle's draws ({clause}`PROTO-7`).",
    clauses=("SIM-1", "SIM-2"),
    takes=field("table", Nullable(TABLE))
    .add("game", Nullable(_LoadGame(LOAD_GAME.fields, dict, LOAD_GAME.name)))
    .add("settings", SETTINGS)
    .add("network_draws", _PerSeat(draw("units inputs"), "players"))
    .add("neighbourhood_draws", draw("players players"))
    .add("draws", draw(f"rounds players {LaylaTeam.draws_per_round}"))
    .add("checkpoints", integer("checkpoints", low=1)),
    gives=field("joint", integer("rounds players", below="counts")).add(
        "states", ListOf(_PerSeat(STATE, "players"), "checkpoints")
    ),
    reference=_play,
)
