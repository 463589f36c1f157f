"""A directory of results.

``experiment.json`` is written first and ``results.json`` last, so they mark a directory as taken
and as complete. In between, ``checkpoints/`` holds the batches that have ended or been saved.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from layla_ref.batch.state import flatten
from layla_ref.errors import InputError, require
from layla_ref.experiments.config import version1
from layla_ref.experiments.config.description import Description, restore_experiment, versions
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.config.game_tables import stored_table, table_file
from layla_ref.experiments.config.tables import at, check_version
from layla_ref.experiments.results import export
from layla_ref.experiments.results.facts import GameFacts
from layla_ref.experiments.results.recorder import read_record
from layla_ref.experiments.results.results import Results
from layla_ref.experiments.running.files import open_arrays, write_arrays
from layla_ref.experiments.running.provenance import Origin, read_origin
from layla_ref.experiments.running.trained import FILE_NAME
from layla_ref.formats.atomic import UNFINISHED, replacing
from layla_ref.games.lines import ReferenceLines

VERSION = 2
"""Of ``experiment.json`` and ``results.json``."""

PLAN = "experiment.json"
RESULTS = "results.json"
RECORD = "record.npz"
CHECKPOINTS = "checkpoints"
FIGURES = ("cumulative", "score", "load", "layers", "feasible", "actions", "sweep")
_NAMES = (
    RESULTS,
    RECORD,
    CHECKPOINTS,
    "tournament.json",
    *(f"{name}.csv" for name in export.TABLES),
    *(f"{name}.png" for name in (*FIGURES, "tournament", "ranking", "evolution")),
)


class _Point(BaseModel):
    experiment: Description
    lines: ReferenceLines = ReferenceLines()
    facts: GameFacts | None = None


class _Header(BaseModel):
    version: int


class Contents(_Header):
    """What ``experiment.json`` and ``results.json`` have in common."""

    versions: dict[str, str] = {}
    points: list[_Point] = Field(min_length=1)


def _contents(file: Path) -> Contents:
    text = file.read_bytes()
    with at(file):
        try:
            check_version(_Header.model_validate_json(text).version, VERSION)
            return Contents.model_validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))
            raise InputError(f"the file is damaged ({place} {fault['msg']})") from None


def is_complete(folder: Path) -> bool:
    """Whether a run has ended here."""
    return (folder / RESULTS).exists()


def read_plan(folder: Path) -> Contents | None:
    """What was begun in a directory, if anything."""
    return _contents(folder / PLAN) if (folder / PLAN).exists() else None


@contextmanager
def lock_directory(folder: Path) -> Iterator[None]:
    """Sole use of a directory, which is made if it is new."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        # The system frees this lock when its process ends, however it ends.
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"{folder}: another process is running an experiment here") from None
    with lock:
        yield


def remove_unfinished_files(folder: Path) -> None:
    """Delete what a killed process was writing."""
    for part in (*folder.glob(UNFINISHED), *folder.glob(f"{CHECKPOINTS}/{UNFINISHED}")):
        part.unlink(missing_ok=True)


def agents_file(folder: Path, point: int, points: int) -> Path:
    """Where the agents of a point are kept."""
    return folder / (FILE_NAME if points == 1 else f"agents-{point}.npz")


def check_unused(folder: Path) -> None:
    """Refuse a directory with files that results would replace."""
    for name in _NAMES:
        if (folder / name).exists():
            raise InputError(f"{folder / name} would be overwritten; choose another directory")


def write_plan(
    folder: Path, experiments: Sequence[Experiment], descriptions: Sequence[Description]
) -> None:
    """Mark a directory as taken by these experiments."""
    for experiment, description in zip(experiments, descriptions, strict=True):
        for game, table in zip(experiment.all_games, description.games, strict=True):
            payoffs = stored_table(game)
            if payoffs is not None and not (file := folder / table_file(table)).exists():
                with replacing(file) as part, part.open("wb") as stream:
                    np.save(stream, payoffs)
    plan = {
        "format": "layla-experiment",
        "version": VERSION,
        "versions": versions(),
        "points": [{"experiment": description.model_dump()} for description in descriptions],
    }
    _write_json(folder / PLAN, plan)


def _write_json(file: Path, document: dict[str, object]) -> None:
    with replacing(file) as part:
        part.write_text(json.dumps(document, indent=1, allow_nan=False) + "\n", encoding="utf-8")


def write_results(folder: Path, points: Sequence[Results], origin: Origin) -> None:
    """Complete a directory."""
    records = flatten(tuple(results.record for results in points))
    write_arrays(folder / RECORD, {**origin.arrays, **records})
    for name, columns_of in export.TABLES.items():
        if name != "load" or any(results.record.load.size for results in points):
            with (
                replacing(folder / f"{name}.csv") as part,
                part.open("w", encoding="utf-8", newline="") as file,
            ):
                export.write_csv(file, points, columns_of)
    document = export.results_document(points, versions())
    _write_json(folder / RESULTS, {**document, "version": VERSION, "software": origin.software})
    shutil.rmtree(folder / CHECKPOINTS, ignore_errors=True)


def origin_of_results(folder: Path) -> Origin | None:
    """The code behind a complete directory, unless release 1.0 completed it."""
    with open_arrays(folder / RECORD) as arrays:
        return read_origin(arrays)


def read_results(directory: str | PathLike[str]) -> list[Results]:
    """The results in a directory: one for each point of its sweep, or just one."""
    folder = Path(directory)
    require(is_complete(folder), f"{folder} has no {RESULTS}: no run has ended there")
    points = _contents(folder / RESULTS).points
    with open_arrays(folder / RECORD) as arrays:
        records = [read_record(arrays, f"{place}.") for place in range(len(points))]
    return [
        Results(point.experiment, point.lines, record, point.facts)
        for point, record in zip(points, records, strict=True)
    ]


def read_experiments(directory: str | PathLike[str]) -> list[Experiment]:
    """The experiments that were begun in a directory, with the settings that they had then."""
    folder = Path(directory)
    if (plan := read_plan(folder)) is None:
        raise InputError(f"{folder} has no {PLAN}: no run was begun there")
    with at(folder / PLAN):
        stored = (point.experiment for point in plan.points)
        upgraded = map(version1.upgrade, stored) if plan.version == 1 else stored
        return [restore_experiment(description, folder) for description in upgraded]
