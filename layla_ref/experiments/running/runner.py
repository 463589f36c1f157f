"""Runs experiments."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from math import inf
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict, Unpack

from layla_ref.errors import InputError, require
from layla_ref.experiments.config.description import describe
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.results.results import Results
from layla_ref.experiments.results.statistics import lines_of
from layla_ref.experiments.running import store
from layla_ref.experiments.running.batches import (
    MEMORY_GB,
    check_history,
    cost_of,
    divided,
    worker_count,
)
from layla_ref.experiments.running.ledger import Ledger
from layla_ref.experiments.running.playing import CHECKPOINT_SECONDS, Job
from layla_ref.experiments.running.pools import cluster_pool, local_pool
from layla_ref.experiments.running.progress import progress_bar


class Options(TypedDict, total=False):
    """How to run. None of these changes a result."""

    jobs: int | None
    """The most worker processes; by default all cores, if the work is long enough to pay."""
    cluster: str | None
    """The address of a Dask scheduler, whose workers then play instead."""
    progress: bool
    """Whether to show a progress bar on standard error; by default not."""
    memory_gb: float
    """How much the agents in play may hold at one time; by default 4."""
    checkpoint_seconds: float
    """The least time between two checkpoints of a batch; by default 10."""


def run(
    experiment: Experiment, out: str | PathLike[str] | None = None, **options: Unpack[Options]
) -> Results:
    """Play an experiment.

    With ``out``, the results are also written to that directory. Calling again carries on an
    interrupted run, or reads a complete one. A directory with other results is refused.
    """
    return run_sweep([experiment], out, **options)[0]


def run_sweep(
    experiments: Sequence[Experiment],
    out: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> list[Results]:
    """Like :func:`run`, for any experiments, which share the workers and the directory."""
    plan = Plan(experiments, options)
    if out is None:
        with TemporaryDirectory() as scratch:
            return plan.play(Path(scratch), keep=False)
    with plan.directory(Path(out)) as folder:
        return plan.finish(folder)


class Plan:
    """Experiments that have been checked against every limit."""

    def __init__(self, experiments: Sequence[Experiment], options: Options) -> None:
        jobs, self._memory_gb = options.get("jobs"), options.get("memory_gb", MEMORY_GB)
        self._seconds = options.get("checkpoint_seconds", CHECKPOINT_SECONDS)
        require(experiments, "there is no experiment to run")
        require(jobs is None or jobs >= 1, "jobs must be at least 1")
        require(0 < self._memory_gb < inf, "the memory limit must be a number above 0")
        require(self._seconds >= 0, "the time between checkpoints must not be negative")
        check_history(experiments)
        self.experiments, self._options = experiments, options
        self._costs = [cost_of(each, self._memory_gb) for each in experiments]
        self.descriptions = [describe(each) for each in experiments]

    @contextmanager
    def directory(self, folder: Path) -> Iterator[Path]:
        """Claim a directory."""
        with store.claimed(folder, self.experiments, self.descriptions):
            yield folder

    @contextmanager
    def directory_in(self, parent: Path) -> Iterator[Path]:
        """Claim the first of ``name``, ``name-2``, ... that is new or where this broke off."""
        name = re.sub(r"[^\w-]+", "-", self.experiments[0].name)[:100].strip("-") or "experiment"
        with ExitStack() as stack:
            for number in count(1):
                folder = parent / (name if number == 1 else f"{name}-{number}")
                if not (store.is_complete(folder) or folder.is_file()):
                    with suppress(InputError):
                        stack.enter_context(self.directory(folder))
                        break
            yield folder

    def finish(self, folder: Path) -> list[Results]:
        """Do whatever is left to do in a claimed directory."""
        if store.is_complete(folder):
            require(
                all(description.complete for description in self.descriptions),
                f"{folder} holds results of Python objects that may have changed since; "
                "open it with read_results, or choose another directory",
            )
            return store.read_results(folder)
        (folder / store.CHECKPOINTS).mkdir(exist_ok=True)
        points = self.play((folder / store.CHECKPOINTS).resolve(), keep=True)
        store.write_results(folder, points)
        return points

    def play(self, folder: Path, keep: bool) -> list[Results]:
        """Play what ``folder`` does not hold yet, and keep it there if asked."""
        ledger = Ledger(self.experiments, folder)
        with ExitStack() as stack:
            address, room = self._options.get("cluster"), self._memory_gb * 1e9
            if address is None:
                left = [len(seeds) for seeds in ledger.waiting]
                workers = worker_count(
                    self._costs, left, self._options.get("jobs"), self._memory_gb
                )
                pool, room = local_pool(workers), room / workers
            else:
                pool = stack.enter_context(cluster_pool(address))
            batches = ledger.resumed()
            batches += divided(
                [list(seeds) for seeds in ledger.waiting], self._costs, pool.size, room
            )
            ledger.start(batches)
            if self._options.get("progress"):
                stack.enter_context(progress_bar(self.experiments[0].name, ledger.share_done))
            seconds = self._seconds if keep else None
            jobs = [Job(self.experiments[batch.point], batch, folder, seconds) for batch in batches]
            for batch, record in pool.play_all(jobs):
                ledger.end(batch, record, keep)
        return [
            Results(description, lines_of(experiment.game), record)
            for experiment, description, record in zip(
                self.experiments, self.descriptions, ledger.records, strict=True
            )
        ]
