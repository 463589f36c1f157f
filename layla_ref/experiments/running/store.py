"""A directory of results.

``experiment.json`` is written first and ``results.json`` last, so they mark a directory as taken
and as complete. In between, ``checkpoints/`` holds the batches that have ended or been saved.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from os import PathLike
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from layla_ref.batch.state import flatten
from layla_ref.errors import InputError, require
from layla_ref.experiments.config.description import Description, describe, restored, versions
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.config.game_tables import table_file
from layla_ref.experiments.config.loading import check_version
from layla_ref.experiments.config.tables import at
from layla_ref.experiments.results import export
from layla_ref.experiments.results.recorder import Record
from layla_ref.experiments.results.results import Results
from layla_ref.experiments.running.files import reading_arrays, write_arrays
from layla_ref.formats.atomic import UNFINISHED, replacing
from layla_ref.games.lines import ReferenceLines
from layla_ref.games.normal_form import TableGame

PLAN = "experiment.json"
RESULTS = "results.json"
RECORD = "record.npz"
CHECKPOINTS = "checkpoints"
_TABLES = {
    "agents.csv": export.agent_columns,
    "history.csv": export.history_columns,
    "load.csv": export.load_columns,
}
FIGURES = ("cumulative", "score", "load", "layers", "sweep")
_NAMES = (RESULTS, RECORD, CHECKPOINTS, *_TABLES, *(f"{name}.png" for name in FIGURES))


class _Point(BaseModel):
    experiment: Description
    lines: ReferenceLines = ReferenceLines()


class _Header(BaseModel):
    version: int


class _Contents(_Header):
    points: list[_Point]


def _points(file: Path) -> list[_Point]:
    text = file.read_bytes()
    with at(file):
        try:
            check_version(_Header.model_validate_json(text).version, export.VERSION)
            return _Contents.model_validate_json(text).points
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))
            raise InputError(f"the file is damaged ({place} {fault['msg']})") from None


def is_complete(folder: Path) -> bool:
    """Whether a run has ended here."""
    return (folder / RESULTS).exists()


@contextmanager
def claimed(
    folder: Path, experiments: Sequence[Experiment], descriptions: Sequence[Description]
) -> Iterator[None]:
    """Sole use of a directory that is new, or was begun for the same experiments."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        # The system frees this lock when its process ends, however it ends.
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"{folder}: another process is running an experiment here") from None
    with lock:
        if (folder / PLAN).exists():
            _check_same(folder, descriptions)
        else:
            _begin(folder, experiments, descriptions)
        for part in (*folder.glob(UNFINISHED), *folder.glob(f"{CHECKPOINTS}/{UNFINISHED}")):
            part.unlink(missing_ok=True)
        yield


def _check_same(folder: Path, descriptions: Sequence[Description]) -> None:
    stored = [point.experiment for point in _points(folder / PLAN)]
    if stored != list(descriptions) and all(old.complete for old in stored):
        # Reading them again fills in any setting that a later release has added.
        stored = [describe(experiment) for experiment in read_experiments(folder)]
    if stored != list(descriptions):
        pairs = zip(stored, descriptions, strict=False)
        keys = {key: None for old, new in pairs for key, value in old if value != getattr(new, key)}
        raise InputError(
            f"{folder} holds another experiment (it differs in {', '.join(keys) or 'its sweep'}); "
            "choose another directory, or delete this one"
        )


def _begin(
    folder: Path, experiments: Sequence[Experiment], descriptions: Sequence[Description]
) -> None:
    for name in _NAMES:
        if (folder / name).exists():
            raise InputError(f"{folder / name} would be overwritten; choose another directory")
    for experiment, description in zip(experiments, descriptions, strict=True):
        game = experiment.game
        if (
            isinstance(game, TableGame)
            and not (file := folder / table_file(description.game)).exists()
        ):
            with replacing(file) as part, part.open("wb") as stream:
                np.save(stream, game.table)
    plan = {
        "format": "layla-experiment",
        "version": export.VERSION,
        "versions": versions(),
        "points": [{"experiment": description.model_dump()} for description in descriptions],
    }
    _write_json(folder / PLAN, plan)


def _write_json(file: Path, document: dict[str, object]) -> None:
    with replacing(file) as part:
        part.write_text(json.dumps(document, indent=1, allow_nan=False) + "\n", encoding="utf-8")


def write_results(folder: Path, points: Sequence[Results]) -> None:
    """Complete a directory."""
    write_arrays(folder / RECORD, flatten(tuple(results.record for results in points)))
    for name, columns_of in _TABLES.items():
        if name != "load.csv" or any(results.record.load.size for results in points):
            with (
                replacing(folder / name) as part,
                part.open("w", encoding="utf-8", newline="") as file,
            ):
                export.write_csv(file, points, columns_of)
    _write_json(folder / RESULTS, export.results_document(points, versions()))
    shutil.rmtree(folder / CHECKPOINTS, ignore_errors=True)


def read_results(directory: str | PathLike[str]) -> list[Results]:
    """The results in a directory: one for each point of its sweep, or just one."""
    folder = Path(directory)
    require(is_complete(folder), f"{folder} has no {RESULTS}: no run has ended there")
    points = _points(folder / RESULTS)
    with reading_arrays(folder / RECORD) as arrays:
        records = [
            Record(*(arrays[f"{place}.{each.name}"] for each in fields(Record)))  # type: ignore[arg-type]
            for place in range(len(points))
        ]
    return [
        Results(point.experiment, point.lines, record)
        for point, record in zip(points, records, strict=True)
    ]


def read_experiments(directory: str | PathLike[str]) -> list[Experiment]:
    """The experiments that were begun in a directory, exactly as they were then."""
    folder = Path(directory)
    require((folder / PLAN).exists(), f"{folder} has no {PLAN}: no run was begun there")
    points = _points(folder / PLAN)
    with at(folder / PLAN):
        return [restored(point.experiment, folder) for point in points]
