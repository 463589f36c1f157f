"""Finds an experiment file, and reads its top level."""

import json
import re
import tomllib
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from pydantic import JsonValue

from layla_ref.errors import InputError, require
from layla_ref.experiments.config.experiment import SEEDS
from layla_ref.experiments.config.presets import PRESETS
from layla_ref.experiments.config.tables import (
    Table,
    build,
    check_table,
    check_version,
    match_name,
    split,
)

VERSION = 1
MAX_FILE_BYTES = 1_000_000
MAX_DEPTH = 32
"""The most parts of a dotted key, and the most tables and lists inside one another."""

_SPREADSHEETS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers"}

# tomllib takes time and memory in proportion to the square of the number of a key's parts.
_KEY_PART = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+(?:{_KEY_PART})[ \t]*+){{{MAX_DEPTH}}}")


@dataclass(frozen=True, kw_only=True)
class Document:
    """The top level of an experiment file."""

    version: int = VERSION
    """The version of this format."""
    name: str | None = None
    """Names the results; by default the file's name."""
    note: str = ""
    """Shown with the results."""
    rounds: int | None = None
    """The length of each run; by default long enough for the agents to finish exploring."""
    seeds: int | list[int] = SEEDS
    """The seeds, or how many to take from 0 up."""
    history: int | None = None
    """Into how many windows the rounds are divided for the record; by default 100."""
    game: dict[str, JsonValue]
    """The game."""
    agents: list[dict[str, JsonValue]] | None = None
    """The agents, in the order of the seats; by default LAYLA in every seat."""
    noise: dict[str, JsonValue] | None = None
    """Disturbances."""
    lines: dict[str, JsonValue] | None = None
    """Reference payoffs to use in place of those that are worked out from the game."""
    changes: list[dict[str, JsonValue]] | None = None
    """What changes during a run."""
    sweep: dict[str, JsonValue] | None = None
    """Lists of values for keys such as agents.compromise. Every combination is played."""
    cases: list[dict[str, JsonValue]] | None = None
    """Named variants of the file. Each is played, with every combination of the sweep."""


def locate(source: str | PathLike[str]) -> Path:
    """The file that a path or the name of a preset stands for."""
    file = Path(source)
    if file.is_file() and str(source) not in PRESETS:
        return file
    require(not file.is_dir() or str(source) in PRESETS, f"{file} is a directory, not a file")
    require(not file.suffix and len(file.parts) < 2, f"{file}: no such file")
    return PRESETS[match_name(str(source), PRESETS, "preset")]


def read_document(file: Path) -> Document:
    """The top level of a file. The tables in it are not checked yet."""
    require(
        file.suffix.lower() not in _SPREADSHEETS,
        "a spreadsheet cannot be read; save the sheet with the game as a .csv file",
    )
    require(
        file.stat().st_size <= MAX_FILE_BYTES,
        f"an experiment file is limited to {MAX_FILE_BYTES // 10**6} MB",
    )
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("not UTF-8 text; an experiment file is TOML, saved as UTF-8") from None
    require(not _LONG_KEY.search(text), f"a dotted key is limited to {MAX_DEPTH} parts")
    try:
        parsed = tomllib.loads(text, parse_float=_number)
        table: Table = json.loads(json.dumps(parsed, default=str))  # dates become text
    except ValueError as error:
        raise InputError(f"not valid TOML: {error!s:.200}") from None
    except RecursionError:
        raise InputError("the values are nested too deeply") from None
    _check_depth(table, MAX_DEPTH)
    version, _ = split(table, "version")
    if isinstance(version, int):
        check_version(version, VERSION)
    return build(Document, check_table(table, Document))


def _check_depth(value: JsonValue, room: int) -> None:
    if isinstance(value, dict | list):
        require(room, "the values are nested too deeply")
        for part in value.values() if isinstance(value, dict) else value:
            _check_depth(part, room - 1)


def _number(text: str) -> float:
    """A decimal, which counts as a whole number if it is one: ``rounds = 1e4``."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value
