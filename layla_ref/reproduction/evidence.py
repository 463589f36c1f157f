"""Plays the studies into a directory, and reads what has been played there."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Unpack

from layla_ref.experiments.config.description import describe
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.results.results import Results
from layla_ref.experiments.running import store
from layla_ref.experiments.running.batches import sharing_key
from layla_ref.experiments.running.runner import Options, run_sweep, train
from layla_ref.reproduction.studies import Study


class NotPlayedError(LookupError):
    """A figure needs an experiment that has not been played."""


@dataclass(frozen=True)
class Point:
    """One experiment of a study, and the directory of its results."""

    study: Study
    name: str
    experiment: Experiment
    folder: Path


def points_of(study: Study, quick: bool, out: Path) -> list[Point]:
    """A study's points, each with a directory that is named by what is played.

    Studies that share an experiment then share its results, and results of other settings or
    another length are never mistaken for it.
    """
    points = []
    for name, experiment in study.points(quick).items():
        bare = replace(experiment, name="reproduction", note="", varied={}, names=None)
        stem = _digest(describe(bare).model_dump_json()) + "-agents" * study.keeps_agents
        points.append(Point(study, name, bare, out / "runs" / stem))
    return points


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:12]


def play(
    points: Sequence[Point], announce: Callable[[str], None], **options: Unpack[Options]
) -> None:
    """Play each experiment that has not ended yet once, beside those that can share its batch."""
    groups: defaultdict[Hashable, dict[Path, Point]] = defaultdict(dict)
    for point in points:
        if not store.is_complete(point.folder):
            key = point.folder if point.study.keeps_agents else sharing_key(point.experiment)
            groups[key].setdefault(point.folder, point)
    for number, group in enumerate(groups.values(), 1):
        first, *others = group.values()
        more = f", and {len(others)} more beside it" * bool(others)
        announce(f"[{number}/{len(groups)}] {first.study.name}: {first.name}{more}")
        if first.study.keeps_agents:
            train(first.experiment, first.folder, **options)
        else:
            _play_together([first, *others], options)


def _play_together(points: Sequence[Point], options: Options) -> None:
    """Play them as one sweep, which can be resumed, and then give each its own directory."""
    shared = points[0].folder.with_name(f"{_digest(str([p.folder.name for p in points]))}-sweep")
    played = run_sweep([point.experiment for point in points], shared, **options)
    origin = store.origin_of_results(shared)
    assert origin is not None, "only release 1.0 stored no origin, and it made no such sweep"
    origin = origin.model_copy(update={"user_code": {0: ""}})
    for point, results in zip(points, played, strict=True):
        with store.lock_directory(point.folder):
            store.write_plan(point.folder, [point.experiment], [results.experiment])
            store.write_results(point.folder, [results], origin)
    shutil.rmtree(shared)


class Evidence:
    """The results of those points that have been played, by study and name."""

    def __init__(self, points: Sequence[Point]) -> None:
        self.points = {(point.study.name, point.name): point for point in points}
        ended = {point.folder for point in points if store.is_complete(point.folder)}
        self._results = {folder: store.read_results(folder)[0] for folder in ended}

    def played(self, study: str) -> dict[str, Point]:
        """The points of a study that have been played, by name and in the order of its file."""
        return {
            name: point
            for (owner, name), point in self.points.items()
            if owner == study and point.folder in self._results
        }

    def point(self, study: str, name: str) -> Point:
        """One point that has been played."""
        if (point := self.played(study).get(name)) is None:
            raise NotPlayedError(f"{study}: {name}")
        return point

    def results(self, study: str, name: str) -> Results:
        """What happened at one point."""
        return self._results[self.point(study, name).folder]

    def study(self, study: str) -> dict[str, Results]:
        """What happened at each point of a study that has been played."""
        return {name: self._results[point.folder] for name, point in self.played(study).items()}
