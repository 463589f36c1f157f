"""Which runs are played side by side, and by how many workers. No result depends on either."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np

from layla_ref.batch.state import Snapshot
from layla_ref.experiments.config.costs import Cost
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.interop.custom import can_resume

BATCH_BYTES = 400_000_000
"""Runs join a batch until it holds this much state. More spreads the cost of each numpy call."""

PARALLEL_STEPS = 100_000
"""Below this many steps of learning agents, starting workers costs more than it saves."""


@dataclass(frozen=True)
class Batch:
    """Some runs, which may belong to several points of a sweep."""

    runs: tuple[tuple[int, int], ...]
    """The point and the seed of each. The runs of one point stand together."""

    @classmethod
    def stored_in(cls, arrays: Snapshot) -> Self:
        """The batch of a file. In version 1 it had one point for all its seeds."""
        points, seeds = np.broadcast_arrays(arrays["point"], arrays["seeds"])
        return cls(tuple(zip(points.tolist(), seeds.tolist(), strict=True)))

    @property
    def arrays(self) -> Snapshot:
        """What its files say of it."""
        points, seeds = np.array(self.runs).T
        return {"point": points, "seeds": seeds}

    @property
    def name(self) -> str:
        """The stem of its files."""
        point, seed = self.runs[0]
        return f"{point}-{seed}-{len(self.runs)}"

    @property
    def seeds_by_point(self) -> dict[int, list[int]]:
        """Its seeds under each of its points."""
        seeds = defaultdict(list)
        for point, seed in self.runs:
            seeds[point].append(seed)
        return dict(seeds)

    def memory(self, costs: Sequence[Cost]) -> int:
        """About how many bytes its agents hold."""
        return sum(costs[point].memory for point, _ in self.runs)


def sharing_key(experiment: Experiment) -> Hashable:
    """Equal for experiments whose runs can share a simulation, a record and a checkpoint."""
    game, can_be_saved = experiment.game, all(map(can_resume, experiment.all_kinds))
    return type(game), game.action_counts, experiment.rounds, experiment.windows, can_be_saved


def worker_count(costs: Sequence[Cost], seeds: Sequence[int], jobs: int | None) -> int:
    """As many as asked for, or all cores if that pays, given how many seeds each point has left."""
    if jobs is None:
        steps = sum(cost.learning_steps * count for cost, count in zip(costs, seeds, strict=True))
        if steps < PARALLEL_STEPS:
            return 1
        from joblib import cpu_count  # a short run does not wait for it to load

        jobs = cpu_count()
    return max(min(jobs, sum(seeds)), 1)


def make_batches(
    waiting: Sequence[Sequence[int]],
    keys: Sequence[Hashable],
    costs: Sequence[Cost],
    workers: int,
    room: float,
) -> list[Batch]:
    """Even batches of the waiting seeds: enough for all workers, of ``room`` bytes at most.

    Points with equal keys share batches.
    """
    alike: defaultdict[Hashable, list[tuple[int, int]]] = defaultdict(list)
    for point, seeds in enumerate(waiting):
        for seed in seeds:
            alike[keys[point]].append((point, seed))
    batches: list[Batch] = []
    for runs in alike.values():
        sizes = [costs[point].memory for point, _ in runs]
        share, limit = ceil(workers / len(alike)), max(min(BATCH_BYTES, room), *sizes)
        usable = max(limit // min(sizes) * min(sizes), *sizes)
        count = ceil(sum(sizes) / usable / share) * share
        batches += [Batch(tuple(runs[part])) for part in _even_parts(sizes, count, limit)]
    return batches


def _even_parts(sizes: Sequence[int], count: int, limit: float) -> Iterator[slice]:
    """About ``count`` stretches of about equal size. Neighbours are alike, so stay together."""
    start, held, left = 0, 0, sum(sizes)
    for place, size in enumerate(sizes):
        if held and (held + size > limit or held * max(count, 1) >= left):
            yield slice(start, place)
            start, held, left, count = place, 0, left - held, count - 1
        held += size
    yield slice(start, len(sizes))
