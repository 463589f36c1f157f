"""Plays the studies into a directory, and reads what has been played there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Unpack

from layla_ref.experiments.config.description import describe
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.results.results import Results
from layla_ref.experiments.running.runner import Options, run
from layla_ref.experiments.running.store import is_complete, read_results


class NotPlayedError(LookupError):
    """A figure needs an experiment that has not been played."""


@dataclass(frozen=True)
class Point:
    """One experiment of a study, and the directory of its results."""

    study: str
    name: str
    experiment: Experiment
    folder: Path


def placed(study: str, name: str, experiment: Experiment, out: Path) -> Point:
    """Name the directory by what is played.

    Studies that share an experiment then share its results, and results of other settings or
    another length are never mistaken for it.
    """
    bare = replace(experiment, name="reproduction", note="", varied={})
    digest = sha256(describe(bare).model_dump_json().encode()).hexdigest()
    return Point(study, name, bare, out / "runs" / digest[:12])


def play(
    points: Sequence[Point], announce: Callable[[str], None], **options: Unpack[Options]
) -> None:
    """Play each experiment that has not ended yet, once."""
    waiting = {point.folder: point for point in points if not is_complete(point.folder)}
    for number, point in enumerate(waiting.values(), 1):
        announce(f"[{number}/{len(waiting)}] {point.study}: {point.name}")
        run(point.experiment, point.folder, **options)


class Evidence:
    """The results of those points that have been played, by study and name."""

    def __init__(self, points: Sequence[Point]) -> None:
        self.points = {(point.study, point.name): point for point in points}
        ended = {point.folder for point in points if is_complete(point.folder)}
        self._results = {folder: read_results(folder)[0] for folder in ended}

    def names(self, study: str) -> list[str]:
        """The points of a study that have been played, in the order of its file."""
        return [
            point.name
            for point in self.points.values()
            if point.study == study and point.folder in self._results
        ]

    def results(self, study: str, name: str) -> Results:
        """What happened at one point."""
        point = self.points.get((study, name))
        if point is None or point.folder not in self._results:
            raise NotPlayedError(f"{study}: {name}")
        return self._results[point.folder]
