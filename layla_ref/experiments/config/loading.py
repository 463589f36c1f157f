"""Experiment files and presets."""

import json
import tomllib
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import product
from os import PathLike
from pathlib import Path

from pydantic import JsonValue

from layla_ref.batch.team import AgentKind
from layla_ref.errors import InputError, require
from layla_ref.experiments.config.agent_tables import kind_from
from layla_ref.experiments.config.experiment import HISTORY, ROUNDS, SEEDS, Experiment, Source
from layla_ref.experiments.config.game_tables import game_from
from layla_ref.experiments.config.presets import PRESETS
from layla_ref.experiments.config.sweeps import MAX_POINTS, Parts, case_from, combinations, varied
from layla_ref.experiments.config.tables import Table, at, built, checked, matched, split
from layla_ref.experiments.results.summary import point_text
from layla_ref.formats.files import SUFFIXES, read_game
from layla_ref.games.normal_form import MAX_TABLE_PAYOFFS, Game, TableGame
from layla_ref.simulation import Noise

VERSION = 1
MAX_FILE_BYTES = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Document:
    """The top level of an experiment file."""

    version: int = VERSION
    """The version of this format."""
    name: str | None = None
    """Names the results; by default the file's name."""
    note: str = ""
    """Shown with the results."""
    rounds: int = ROUNDS
    """The length of each run."""
    seeds: int | list[int] = SEEDS
    """The seeds, or how many to take from 0 up."""
    history: int = HISTORY
    """Into how many windows the rounds are divided for the record."""
    game: dict[str, JsonValue]
    """The game."""
    agents: list[dict[str, JsonValue]] | None = None
    """The agents, in the order of the seats; by default LAYLA in every seat."""
    noise: dict[str, JsonValue] | None = None
    """Disturbances."""
    sweep: dict[str, JsonValue] | None = None
    """Lists of values for keys such as agents.compromise. Every combination is played."""
    cases: list[dict[str, JsonValue]] | None = None
    """Named sets of changes to the file. Each is played, with every combination of the sweep."""


def load_sweep(source: str | PathLike[str]) -> list[Experiment]:
    """Every point of a preset, an experiment file, or a game file for LAYLA to play."""
    file = located(source)
    if file.suffix.lower() in SUFFIXES:
        return [Experiment(read_game(file), name=file.stem)]
    with at(source):
        document = _document(file)
        name, cases = document.name or file.stem, _cases(document)
        with at("sweep"):
            points = combinations(document.sweep or {}, len(cases))
        games: dict[str, Game] = {}
        experiments = []
        for (label, header, parts), values in product(cases, points):
            with at("sweep"):
                tables = varied(parts, values)
            point, key = {**label, **values}, json.dumps(tables["game"])
            with at(f"where {point_text(point)}") if point else nullcontext():
                if key not in games:
                    with at("game"):
                        games[key] = game_from(tables["game"][0], file.parent)
                    _check_tables(games.values())
                agents, noise = tables["agents"], tables["noise"][0]
                experiments.append(experiment_from(header, name, games[key], agents, noise, point))
        return experiments


def _check_tables(games: Iterable[Game]) -> None:
    require(
        sum(game.table.size for game in games if isinstance(game, TableGame)) <= MAX_TABLE_PAYOFFS,
        f"the games of all points may hold {MAX_TABLE_PAYOFFS:,} payoffs together; list fewer",
    )


def _cases(document: Document) -> list[tuple[Table, Document, Parts]]:
    """Each case's label, top level and tables. A file without cases is one case."""
    parts: Parts = {
        "game": [document.game],
        "noise": [document.noise or {}],
        "agents": [{"kind": "layla"}] if document.agents is None else document.agents,
    }
    require(len(document.cases or ()) <= MAX_POINTS, f"cases are limited to {MAX_POINTS:,}")
    cases: dict[str, tuple[Table, Document, Parts]] = {}
    for place, table in enumerate(document.cases or ()):
        with at(f"cases[{place}]"):
            case, changed = case_from(table, parts)
            require(case.name not in cases, f"another case is named {case.name!r}")
        header = replace(
            document,
            rounds=document.rounds if case.rounds is None else case.rounds,
            seeds=document.seeds if case.seeds is None else case.seeds,
        )
        cases[case.name] = {"case": case.name}, header, changed
    return list(cases.values()) or [({}, document, parts)]


def load(source: str | PathLike[str]) -> Experiment:
    """The experiment of a preset or a file without a sweep."""
    first, *others = load_sweep(source)
    require(not others, f"{source} is a sweep: use load_sweep and run_sweep")
    return first


def load_game(source: str | PathLike[str]) -> Game:
    """The game of a preset, an experiment file or a game file."""
    file = located(source)
    if file.suffix.lower() in SUFFIXES:
        return read_game(file)
    with at(source):
        document = _document(file)
        with at("game"):
            return game_from(document.game, file.parent)


def located(source: str | PathLike[str]) -> Path:
    """The file that a path or the name of a preset stands for."""
    file = Path(source)
    if file.is_file() and str(source) not in PRESETS:
        return file
    require(not file.suffix and len(file.parts) < 2, f"{file}: no such file")
    return PRESETS[matched(str(source), PRESETS, "preset")]


def experiment_from(
    document: Document, name: str, game: Game, agents: list[Table], noise: Table, point: Table
) -> Experiment:
    """One point of a document, given its game and its own tables."""
    kinds: list[AgentKind] = []
    tables: list[Table] = []
    for place, seats in enumerate(_seats(agents, len(game.action_counts))):
        with at(f"agents[{place}]"):
            seated, filled = kind_from(split(agents[place], "count")[1], game, seats)
            if seated:  # the runner checks the other seats, once it knows that they fit in memory
                seated[0].state_bytes(game.action_counts, seats.start)
        kinds += seated
        tables += [filled] * len(seated)
    with at("noise"):
        disturbances = built(Noise, checked(noise, Noise))
    return Experiment(
        game,
        kinds,
        rounds=document.rounds,
        seeds=document.seeds,
        noise=disturbances,
        history=document.history,
        name=name,
        note=document.note,
        varied=point,
        source=Source(game, tuple(kinds), tables),
    )


def _seats(agents: Sequence[Table], players: int) -> list[range]:
    """One table without a count takes the seats that are left; several take one each."""
    counts: list[int | None] = []
    for place, table in enumerate(agents):
        with at(f"agents[{place}]"):
            count, _ = split(table, "count")
            if not (count is None or (type(count) is int and count >= 0)):
                raise InputError(f"count should be a whole number from 0 up, not {count!r:.60}")
        counts.append(count)
    left = max(players - sum(filter(None, counts)), 1) if counts.count(None) == 1 else 1
    seats = [range(0)]
    for count in counts:
        seats.append(range(seats[-1].stop, seats[-1].stop + (left if count is None else count)))
    require(
        seats[-1].stop == players,
        f"agents: the counts fill {seats[-1].stop} seats, but the game has {players} players",
    )
    return seats[1:]


def _document(file: Path) -> Document:
    require(
        file.stat().st_size <= MAX_FILE_BYTES,
        f"an experiment file is limited to {MAX_FILE_BYTES // 10**6} MB",
    )
    try:
        parsed = tomllib.loads(file.read_text(encoding="utf-8-sig"), parse_float=_number)
        table: Table = json.loads(json.dumps(parsed, default=str))  # dates become text
    except UnicodeDecodeError:
        raise InputError("not UTF-8 text; save the file as UTF-8") from None
    except ValueError as error:
        raise InputError(f"not valid TOML: {error}") from None
    except RecursionError:
        raise InputError("the values are nested too deeply") from None
    version, _ = split(table, "version")
    if isinstance(version, int):
        check_version(version, VERSION)
    return built(Document, checked(table, Document))


def _number(text: str) -> float:
    """A decimal, which counts as a whole number if it is one: ``rounds = 1e4``."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def check_version(found: int, known: int) -> None:
    """Refuse a format from a later release."""
    require(
        1 <= found <= known,
        f"this is version {found} of the format, and this release reads up to version {known}; "
        "upgrade layla-ref",
    )
