"""Builds one experiment from the tables of a file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import JsonValue

from layla_ref.errors import InputError, require
from layla_ref.experiments.config.agent_tables import kind_from, knows_payoffs
from layla_ref.experiments.config.document import Document
from layla_ref.experiments.config.experiment import HISTORY, ROUNDS, Experiment, Source, SourceAgent
from layla_ref.experiments.config.game_tables import game_from
from layla_ref.experiments.config.tables import Table, at, build, check_table, split
from layla_ref.games.lines import ReferenceLines
from layla_ref.games.normal_form import Game
from layla_ref.simulation import Change, Noise, check_changes

MAX_CHANGES = 1000


@dataclass(frozen=True)
class ChangeKeys:
    """The keys of a ``[[changes]]`` table."""

    round: int
    """The first round in which it applies, counted from 1."""
    game: dict[str, JsonValue] | None = None
    """Another game, in which every player has as many actions as before."""
    noise: dict[str, JsonValue] | None = None
    """Replaces all earlier noise."""
    agents: list[dict[str, JsonValue]] | dict[str, JsonValue] | None = None
    """New agents. Each table says which seats it takes over, as in seats = [0, 1] or seat = 0."""
    actions: list[dict[str, JsonValue]] | None = None
    """Actions that are forced in this one round, as in [{ seat = 0, action = 1 }]."""


def forced_action(seat: int, action: int) -> dict[int, int]:
    """One table of a change's ``actions``."""
    return {seat: action}


def experiment_from(
    document: Document,
    name: str,
    game: Game,
    agents: Sequence[Table],
    noise: Table,
    point: Table,
    read_game: Callable[[Table], Game] = partial(game_from, folder=Path()),  # noqa: B008
) -> Experiment:
    """One point of a document, given its game and its own tables.

    ``read_game`` builds the games that the document's changes switch to.
    """
    seated: dict[tuple[int, int], SourceAgent] = {}
    for place, seats in enumerate(_seats(agents, len(game.action_counts))):
        with at(f"agents[{place}]"):
            found = _agents(split(agents[place], "count")[1], game, seats)
        seated |= {(0, seat): agent for seat, agent in zip(seats, found, strict=True)}
    first = list(seated.values())
    changes = _changes(document.changes or [], game, read_game, seated)
    with at("noise"):
        disturbances = build(Noise, check_table(noise, Noise))
    with at("lines"):
        lines = build(ReferenceLines, check_table(document.lines or {}, ReferenceLines))
    names = [agent.name for agent in first]
    return Experiment(
        game,
        [agent.kind for agent in first],
        rounds=ROUNDS if document.rounds is None else document.rounds,
        seeds=document.seeds,
        noise=disturbances,
        changes=changes,
        history=HISTORY if document.history is None else document.history,
        names=names if any(names) else None,
        lines=lines if document.lines else None,
        name=name,
        note=document.note,
        varied=point,
        source=Source(game, seated),
    )


def _agents(table: Table, game: Game, seats: Sequence[int]) -> list[SourceAgent]:
    name, _ = split(table, "name")
    if not (name is None or (isinstance(name, str) and name.strip())):
        raise InputError(f"name should be some text, not {name!r:.60}")
    kinds, filled = kind_from(table, game, seats)
    if kinds:  # the runner checks the other seats, once it knows that they fit in memory
        kinds[0].state_bytes(game.action_counts, seats[0])
    return [SourceAgent(kind, name, filled, table) for kind in kinds]


def _seats(agents: Sequence[Table], players: int) -> list[range]:
    """One table without a count takes the seats that are left, if any; several take one each."""
    counts: list[int | None] = []
    for place, table in enumerate(agents):
        with at(f"agents[{place}]"):
            count, _ = split(table, "count")
            if not (count is None or (type(count) is int and count >= 0)):
                raise InputError(f"count should be a whole number from 0 up, not {count!r:.60}")
        counts.append(count)
    left = max(players - sum(filter(None, counts)), 0) if counts.count(None) == 1 else 1
    seats = [range(0)]
    for count in counts:
        seats.append(range(seats[-1].stop, seats[-1].stop + (left if count is None else count)))
    require(
        seats[-1].stop == players,
        f"agents: the counts fill {seats[-1].stop} seats, but the game has {players} players",
    )
    return seats[1:]


def _changes(
    tables: Sequence[Table],
    game: Game,
    read_game: Callable[[Table], Game],
    seated: dict[tuple[int, int], SourceAgent],
) -> list[Change]:
    """The changes in the order of their rounds. Their new agents are added to ``seated``."""
    require(len(tables) <= MAX_CHANGES, f"changes are limited to {MAX_CHANGES:,}")
    listed, changes, counts = [], [], game.action_counts
    informed = {
        seat for (_, seat), agent in seated.items() if tables and knows_payoffs(agent.table)
    }
    for place, table in enumerate(tables):
        with at(f"changes[{place}]"):
            listed.append((place, build(ChangeKeys, check_table(table, ChangeKeys))))
    for place, keys in sorted(listed, key=lambda pair: pair[1].round):
        with at(f"changes[{place}]"):
            with at("game"):
                new_game = None if keys.game is None else read_game(keys.game)
            check_changes([Change(keys.round, game=new_game)], counts)
            game = game if new_game is None else new_game
            with at("noise"):
                noise = None if keys.noise is None else build(Noise, check_table(keys.noise, Noise))
            with at("agents"):
                new = _newcomers(keys.agents or [], game)
            actions: dict[int, int] = {}
            for table in keys.actions or ():
                with at("actions"):
                    actions |= build(forced_action, check_table(table, forced_action))
            require(
                new_game is not None or noise or new or actions,
                "nothing changes; give game, noise, agents or actions",
            )
            informed -= new.keys()
            require(
                new_game is None or not informed,
                "an exact or true-s1 model would go on reading the old game's payoffs; use learned "
                "models, or seat new agents in this change",
            )
        informed |= {seat for seat, agent in new.items() if knows_payoffs(agent.table)}
        seated |= {(keys.round, seat): agent for seat, agent in new.items()}
        kinds = {seat: agent.kind for seat, agent in new.items()}
        changes.append(
            Change(keys.round, game=new_game, noise=noise, agents=kinds, actions=actions)
        )
    return changes


def _newcomers(tables: Sequence[Table] | Table, game: Game) -> dict[int, SourceAgent]:
    new: dict[int, SourceAgent] = {}
    for table in [tables] if isinstance(tables, dict) else tables:
        one, rest = split(table, "seat")
        several, rest = split(rest, "seats")
        require(
            (one is None) != (several is None),
            "say which seats a new agent takes over, as in seat = 0 or seats = [0, 1]",
        )
        given, seats = several if one is None else one, []
        for seat in given if isinstance(given, list) else [given]:
            if not (type(seat) is int and 0 <= seat < len(game.action_counts)):
                raise InputError(f"the game has no seat {seat!r:.60}")
            seats.append(seat)
        count = len(new) + len(seats)
        new.update(zip(seats, _agents(rest, game, seats), strict=True))
        require(len(new) == count, "a seat is given twice")
    return new
