"""Which seeds are played side by side, and by how many workers. No result depends on either."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
from joblib import cpu_count

from layla_ref.batch.state import Snapshot
from layla_ref.errors import InputError, require
from layla_ref.experiments.config.experiment import MAX_HISTORY_ROWS, Experiment

BATCH_BYTES = 400_000_000
"""Seeds join a batch until it holds this much state. More spreads the cost of each numpy call."""

MEMORY_GB = 4.0
"""By default, the agents in play at one time may hold this much."""

PARALLEL_STEPS = 100_000
"""Below this many steps of learning agents, starting workers costs more than it saves."""

_DRAWS_BYTES = 32_000
"""What the Simulation Engine keeps for each agent: mostly its next draws."""


@dataclass(frozen=True)
class Batch:
    """Some seeds of one point of a sweep."""

    point: int
    seeds: tuple[int, ...]

    @property
    def name(self) -> str:
        """The stem of its files."""
        return f"{self.point}-{self.seeds[0]}-{len(self.seeds)}"

    @property
    def arrays(self) -> Snapshot:
        """What its files say of it."""
        return {"point": np.array(self.point), "seeds": np.array(self.seeds)}


@dataclass(frozen=True)
class Cost:
    """What one seed of an experiment takes."""

    memory: int
    learning_steps: int


def cost_of(experiment: Experiment, memory_gb: float) -> Cost:
    """The cost of one seed, which is refused if it would not fit."""
    counts, memory, learners = experiment.game.action_counts, 0, 0
    for seat, kind in enumerate(experiment.kinds):
        state = kind.state_bytes(counts, seat)
        memory += state + _DRAWS_BYTES + 8 * len(counts)
        learners += state > 0
        if memory > memory_gb * 1e9:
            needed = memory / (seat + 1) * len(counts) / 1e9
            raise InputError(
                f"one run needs about {needed:,.1f} GB and the limit is {memory_gb:g} GB; lower "
                "ranks (32 is usual), neighbours or the game's size, or raise --memory"
            )
    return Cost(memory, learners * experiment.rounds)


def check_history(experiments: Sequence[Experiment]) -> None:
    """Refuse a record that is too large."""
    rows = sum(len(each.seed_list) * each.windows * len(each.kinds) for each in experiments)
    require(
        rows <= MAX_HISTORY_ROWS,
        f"the history would have {rows:,} rows (seeds x history x players, over all points) and "
        f"the limit is {MAX_HISTORY_ROWS:,}; lower history or seeds",
    )


def worker_count(
    costs: Sequence[Cost], seeds: Sequence[int], jobs: int | None, memory_gb: float
) -> int:
    """As many as asked for, or all cores if that pays, but no more than fit in memory."""
    if jobs is None:
        steps = sum(cost.learning_steps * count for cost, count in zip(costs, seeds, strict=True))
        jobs = cpu_count() if steps >= PARALLEL_STEPS else 1
    largest = max(cost.memory for cost in costs)
    return max(min(jobs, sum(seeds), int(memory_gb * 1e9 // largest)), 1)


def divided(
    waiting: Sequence[Sequence[int]], costs: Sequence[Cost], workers: int, room: float
) -> list[Batch]:
    """Even batches of the waiting seeds: enough for all workers, of ``room`` bytes at most."""
    points = [point for point, seeds in enumerate(waiting) if seeds]
    batches = []
    for point in points:
        seeds, largest = waiting[point], max(int(min(BATCH_BYTES, room) // costs[point].memory), 1)
        share = ceil(workers / len(points))
        count = min(ceil(len(seeds) / largest / share) * share, len(seeds))
        batches += [Batch(point, tuple(seeds[start::count])) for start in range(count)]
    return batches
