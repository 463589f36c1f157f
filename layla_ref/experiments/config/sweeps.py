"""``[sweep]`` and ``[[cases]]``: an experiment for each case and each combination of values."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import TypeAlias

from pydantic import JsonValue

from layla_ref.errors import InputError, require
from layla_ref.experiments.config.agent_tables import keys_of, kind_name
from layla_ref.experiments.config.tables import (
    Table,
    at,
    built,
    checked,
    folded,
    form,
    matched,
    split,
)

MAX_POINTS = 1000

Parts: TypeAlias = dict[str, list[Table]]
"""The tables of ``game``, ``noise`` and ``agents``."""


@dataclass(frozen=True)
class Case:
    """The keys of a case that are not dotted."""

    name: str
    """What the results call it."""
    rounds: int | None = None
    """In place of the file's."""
    seeds: int | list[int] | None = None
    """In place of the file's."""


def case_from(table: Table, parts: Parts) -> tuple[Case, Parts]:
    """A case, and the file's tables as it changes them."""
    own, changes, parts = {}, {}, dict(parts)
    for key, value in table.items():
        name = key if "." in key else matched(key, [*form(Case).model_fields, *parts], "key")
        if name == "game" and isinstance(value, dict) and "kind" in value:
            parts[name] = [value]
        elif name == "agents" and isinstance(value, list):
            parts[name] = [each for each in value if isinstance(each, dict)]
            require(parts[name] == value, "agents should be a list of tables")
        elif name in form(Case).model_fields:
            own[name] = value
        else:
            changes[name] = value
    return built(Case, checked(own, Case)), varied(parts, dict(_dotted(changes)))


def combinations(sweep: Table, cases: int) -> list[Table]:
    """Each combination's values by dotted key. The last key changes fastest."""
    axes: dict[str, list[JsonValue]] = {}
    for key, values in _dotted(sweep):
        require(key not in axes, f"{key!r} is given twice")
        if not (isinstance(values, list) and values):
            raise InputError(f"{key} must be a list of at least one value")
        axes[key] = values
    size = cases * prod(map(len, axes.values()))
    require(
        size <= MAX_POINTS, f"the limit is {MAX_POINTS:,} points, not {size:,}: list fewer values"
    )
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _dotted(table: Table, prefix: str = "") -> Iterator[tuple[str, JsonValue]]:
    # TOML reads an unquoted dotted key as nested tables.
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}".replace("[", ".").replace("]", ""), value


def varied(parts: Parts, point: Table) -> Parts:
    """The tables with one point's values put in."""
    parts = deepcopy(parts)
    # A kind decides which tables have a setting, so it goes first.
    for key in sorted(point, key=lambda key: not folded(key).endswith(".kind")):
        with at(key):
            part, *path = key.split(".")
            require(path, "a key here looks like game.players, noise.action or agents.compromise")
            part = matched(part, parts, "table")
            tables = parts[part]
            if part == "agents":
                tables, path = _chosen(tables, path)
            for table in tables:
                _put(table, path, point[key])
    return parts


def _chosen(tables: list[Table], path: list[str]) -> tuple[list[Table], list[str]]:
    """``agents.1.key`` is one table's key; ``agents.key`` is that of every kind that has it."""
    if path[0].isdecimal() and len(path) > 1:
        place = matched(path[0], [str(place) for place in range(len(tables))], "table number")
        return [tables[int(place)]], path[1:]
    keys = [["kind", "count", *keys_of(kind_name(table))] for table in tables]
    key = matched(path[0], dict.fromkeys(key for some in keys for key in some), "key")
    return [table for table, some in zip(tables, keys, strict=True) if key in some], path


def _put(table: Table, path: list[str], value: JsonValue) -> None:
    key, *deeper = path
    old, rest = split(table, folded(key))
    if deeper:
        inner = old if isinstance(old, dict) else {}
        _put(inner, deeper, value)
        value = inner
    table.clear()
    table.update({**rest, key: value})
