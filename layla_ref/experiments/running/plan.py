"""Checks experiments against every limit, and has their batches played."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import TypedDict

from layla_ref.batch.state import Snapshot
from layla_ref.errors import RunError, require
from layla_ref.experiments.config import version1
from layla_ref.experiments.config.costs import MEMORY_GB, check_history, cost_of
from layla_ref.experiments.config.description import describe, plugin_versions, versions
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.results.recorder import record_rows
from layla_ref.experiments.results.results import Results
from layla_ref.experiments.running.batches import Batch, make_batches, sharing_key, worker_count
from layla_ref.experiments.running.ledger import Ledger
from layla_ref.experiments.running.playing import AGENTS, CHECKPOINT_SECONDS, Job
from layla_ref.experiments.running.pools import Pool, cluster_pool, local_pool
from layla_ref.experiments.running.provenance import (
    Origin,
    distinct_software,
    read_origin,
    user_code_digest,
)
from layla_ref.experiments.running.trained import Trained, TrainedAgents
from layla_ref.interop.custom import can_resume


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


@dataclass(frozen=True)
class Outcome:
    """What a plan gives once it has been played. The lists go by point."""

    results: list[Results]
    agents: list[TrainedAgents]
    """Empty unless they were kept."""
    software: list[dict[str, str]]


class Plan:
    """Experiments that have been checked against every limit."""

    def __init__(
        self, experiments: Sequence[Experiment], options: Options, keep_agents: bool = False
    ) -> None:
        jobs, memory_gb = options.get("jobs"), options.get("memory_gb", MEMORY_GB)
        self._seconds = options.get("checkpoint_seconds", CHECKPOINT_SECONDS)
        require(experiments, "there is no experiment to run")
        require(jobs is None or jobs >= 1, "jobs must be at least 1")
        require(0 < memory_gb < inf, "the memory limit must be a number above 0")
        require(self._seconds >= 0, "the time between checkpoints must not be negative")
        check_history(sum(map(record_rows, experiments)))
        self.experiments, self.options, self.keep_agents = experiments, options, keep_agents
        self._room = memory_gb * 1e9
        self._costs = [cost_of(each, memory_gb) for each in experiments]
        self._check_trained_agents()
        self.descriptions = [describe(each) for each in experiments]
        self.user_code = dict(enumerate(map(user_code_digest, experiments, self.descriptions)))

    def _check_trained_agents(self) -> None:
        kept = 0
        for experiment, cost in zip(self.experiments, self._costs, strict=True):
            kept += self.keep_agents * cost.memory * len(experiment.seed_list)
            for kind in experiment.all_kinds:
                if isinstance(kind, Trained):
                    kind.training_seeds(experiment.seed_list)
                require(
                    not self.keep_agents or can_resume(kind),
                    "your own class can be kept only if it has the methods save() and load()",
                )
        require(
            kept <= self._room,
            f"the agents of all seeds take about {kept / 1e9:,.1f} GB to keep, and the limit is "
            f"{self._room / 1e9:g} GB; lower seeds or ranks, or raise --memory",
        )

    def play(self, folder: Path, keep: bool) -> Outcome:
        """Play what ``folder`` does not hold yet, and keep it there if asked."""
        with ExitStack() as stack:
            stack.enter_context(_reporting_lack_of_memory())
            ledger = Ledger(self.experiments, folder, self._objection)
            if (address := self.options.get("cluster")) is None:
                pool = self._local_pool(ledger)
                room = self._room / pool.size
            else:
                pool, room = stack.enter_context(cluster_pool(address)), self._room
            waiting = [list(seeds) for seeds in ledger.waiting]
            keys = [sharing_key(each) for each in self.experiments]
            batches = ledger.resumed + make_batches(waiting, keys, self._costs, pool.size, room)
            ledger.start(batches)
            if self.options.get("progress"):
                from layla_ref.experiments.running.progress import progress_bar  # rich is slow

                stack.enter_context(progress_bar(self.experiments[0].name, ledger.share_done))
            for batch, arrays in pool.play_all([self._job(each, folder, keep) for each in batches]):
                ledger.end(batch, arrays, keep)
        plugins = plugin_versions() if any(self.user_code.values()) else {}
        return Outcome(
            list(map(Results.of, self.experiments, self.descriptions, ledger.records)),
            list(map(TrainedAgents.of, self.experiments, ledger.agents * self.keep_agents)),
            distinct_software([each | plugins for each in (*ledger.software, versions())]),
        )

    def _local_pool(self, ledger: Ledger) -> Pool:
        """No more workers than can each hold the largest batch that must be played whole."""
        left = [len(seeds) for seeds in ledger.waiting]
        for batch in ledger.resumed:
            for point, _ in batch.runs:
                left[point] += 1
        whole = [batch.memory(self._costs) for batch in ledger.resumed]
        fitting = int(self._room // max(*whole, *(cost.memory for cost in self._costs), 1))
        return local_pool(min(worker_count(self._costs, left, self.options.get("jobs")), fitting))

    def _job(self, batch: Batch, folder: Path, keep: bool) -> Job:
        experiments = {point: self.experiments[point] for point in batch.seeds_by_point}
        origin = Origin(software=[], user_code={p: self.user_code[p] for p in experiments})
        seconds = self._seconds if keep else None
        return Job(experiments, batch, origin, folder, seconds, self.keep_agents)

    def _objection(self, batch: Batch, arrays: Snapshot, has_ended: bool) -> str | None:
        """Why a stored batch cannot be used, if it cannot."""
        if (origin := read_origin(arrays)) is not None:
            is_same_code = origin.matches(self.user_code)
        else:
            is_same_code = version1.plays_as_then(self.descriptions[batch.runs[0][0]])
        if not is_same_code:
            return "the code that played them has changed, or may have"
        if has_ended and self.keep_agents and not any(n.startswith(AGENTS) for n in arrays):
            return "their agents were not kept"
        if not has_ended and batch.memory(self._costs) > self._room:
            return "they were saved in a batch that is larger than the memory limit"
        return None


@contextmanager
def _reporting_lack_of_memory() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # torch has no class of its own for this.
        if not isinstance(error, MemoryError) and "DefaultCPUAllocator" not in str(error):
            raise
        raise RunError(
            "there is too little memory; try a lower --memory or fewer --jobs"
        ) from error
