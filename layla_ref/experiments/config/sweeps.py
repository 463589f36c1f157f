"""``[sweep]`` and ``[[cases]]``: a document for each case and each combination of values."""

import json
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import product
from typing import TypeAlias

from pydantic import JsonValue

from layla_ref.errors import InputError, require
from layla_ref.experiments.config.agent_tables import keys_of, kind_name
from layla_ref.experiments.config.document import Document
from layla_ref.experiments.config.tables import (
    Table,
    at,
    build,
    check_table,
    fold_name,
    match_name,
    split,
    table_model,
)

MAX_POINTS = 1000
MAX_SWEPT_BYTES = 5_000_000
"""The most text that the tables of all points may come to."""

Parts: TypeAlias = dict[str, list[Table]]
"""The tables that a point can vary, under their names."""

_LISTS = ("agents", "changes")
"""The parts that may have several tables."""


@dataclass(frozen=True)
class Case:
    """The keys of a case that are not dotted."""

    name: str
    """What the results call it."""
    rounds: int | None = None
    """In place of the file's."""
    seeds: int | list[int] | None = None
    """In place of the file's."""


def points_of(document: Document) -> Iterator[tuple[Table, Document]]:
    """What sets each point apart, and the document as that point has it."""
    cases = _cases(document)
    with at("sweep"):
        combinations = _combinations(document.sweep or {}, len(cases))
    size = 0
    for (label, header, parts), values in product(cases, combinations):
        size += len(json.dumps([parts, values]))
        _check_size(size)
        with at("sweep"):
            tables = _apply(parts, values)
        (game,), (noise,), (lines,) = tables["game"], tables["noise"], tables["lines"]
        agents, changes = tables["agents"], tables["changes"]
        yield (
            {**label, **values},
            replace(header, game=game, noise=noise, lines=lines, agents=agents, changes=changes),
        )


def _check_size(size: int) -> None:
    require(
        size <= MAX_SWEPT_BYTES,
        f"the tables of all points may come to {MAX_SWEPT_BYTES // 10**6} MB; list fewer points",
    )


def _cases(document: Document) -> list[tuple[Table, Document, Parts]]:
    """Each case's label, top level and tables. A file without cases is one case."""
    parts: Parts = {
        "game": [document.game],
        "noise": [document.noise or {}],
        "lines": [document.lines or {}],
        "agents": [{"kind": "layla"}] if document.agents is None else document.agents,
        "changes": document.changes or [],
    }
    tables = document.cases or []
    require(len(tables) <= MAX_POINTS, f"cases are limited to {MAX_POINTS:,}")
    _check_size(len(tables) * len(json.dumps(parts)))
    cases: dict[str, tuple[Table, Document, Parts]] = {}
    for place, table in enumerate(tables):
        with at(f"cases[{place}]"):
            case, changed = _case(table, parts)
            require(case.name not in cases, f"another case is named {case.name!r}")
        header = replace(
            document,
            rounds=document.rounds if case.rounds is None else case.rounds,
            seeds=document.seeds if case.seeds is None else case.seeds,
        )
        cases[case.name] = {"case": case.name}, header, changed
    return list(cases.values()) or [({}, document, parts)]


def _case(table: Table, parts: Parts) -> tuple[Case, Parts]:
    """A case, and the file's tables as it changes them."""
    own: Table = {}
    values: Table = {}
    for key, value in table.items():
        name = (
            key if "." in key else match_name(key, [*table_model(Case).model_fields, *parts], "key")
        )
        if name in table_model(Case).model_fields:
            own[name] = value
        elif name == "game" and isinstance(value, dict) and "kind" in value:
            values[name] = value
        else:
            values |= _dotted({name: value})
    return build(Case, check_table(own, Case)), _apply(parts, values)


def _combinations(sweep: Table, cases: int) -> list[Table]:
    """Each combination's values by dotted key. The last key changes fastest."""
    axes: dict[str, list[JsonValue]] = {}
    size = cases
    for key, values in _dotted(sweep):
        require(key not in axes, f"{key!r} is given twice")
        if not (isinstance(values, list) and values):
            raise InputError(f"{key} must be a list of at least one value")
        axes[key], size = values, size * len(values)
        require(size <= MAX_POINTS, f"the limit is {MAX_POINTS:,} points: list fewer values")
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _dotted(table: Table, prefix: str = "") -> Iterator[tuple[str, JsonValue]]:
    # TOML reads an unquoted dotted key as nested tables.
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}".replace("[", ".").replace("]", ""), value


def _apply(parts: Parts, values: Table) -> Parts:
    """The tables with one point's values put in."""
    parts = deepcopy(parts)
    for key in sorted(values, key=_precedence):
        with at(f"{key:.100}"):
            (part, *path), value = key.split("."), deepcopy(values[key])
            part = match_name(part, parts, "table")
            tables = parts[part]
            if not path:
                parts[part] = _tables(value, several=part in _LISTS)
            elif part in _LISTS and path[0].isdecimal():
                number, *path = path
                place = int(match_name(number, [*map(str, range(len(tables)))], "table number"))
                if path:
                    _put(tables[place], path, value)
                else:
                    tables[place] = _in_same_seats(_tables(value, several=False)[0], tables[place])
            else:
                require(tables, f"the file has no [[{part}]] table")
                for table in _with_key(tables, path[0]) if part == "agents" else tables:
                    _put(table, path, deepcopy(value))
    return parts


def _precedence(key: str) -> tuple[bool, bool, bool]:
    """Whole tables go first and then kinds, as they decide which tables have a setting."""
    *path, last = fold_name(key).split(".")
    return bool(path), not last.isdecimal(), last != "kind"


def _tables(value: JsonValue, several: bool) -> list[Table]:
    listed = value if several and isinstance(value, list) else [value]
    tables = [each for each in listed if isinstance(each, dict)]
    require(
        tables == listed,
        f"each value should be a table{' or a list of tables' * several}; to vary one key, "
        "write it like game.players, noise.action or agents.compromise",
    )
    return tables


def _in_same_seats(new: Table, old: Table) -> Table:
    """A table that replaces another keeps its count, unless it has its own."""
    count, _ = split(old, "count")
    return new if count is None or split(new, "count")[0] is not None else {**new, "count": count}


def _with_key(agents: list[Table], key: str) -> list[Table]:
    """``agents.key`` is the key of every table whose kind has it."""
    keys = [["kind", "count", "name", *keys_of(kind_name(table))] for table in agents]
    key = match_name(key, dict.fromkeys(key for some in keys for key in some), "key")
    return [table for table, some in zip(agents, keys, strict=True) if key in some]


def _put(table: Table, path: list[str], value: JsonValue) -> None:
    key, *deeper = path
    old, rest = split(table, fold_name(key))
    if deeper:
        inner = old if isinstance(old, dict) else {}
        _put(inner, deeper, value)
        value = inner
    table.clear()
    table.update({**rest, key: value})
