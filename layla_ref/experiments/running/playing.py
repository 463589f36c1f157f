"""Plays one batch, in whichever process it is given to."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path
from time import monotonic

from layla_ref.batch.state import Snapshot, Stateful, restore_parts, snapshot_parts
from layla_ref.batch.threads import one_thread
from layla_ref.errors import require
from layla_ref.experiments.config.description import versions
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.results.recorder import Recorder
from layla_ref.experiments.running.batches import Batch
from layla_ref.experiments.running.files import open_arrays, write_arrays
from layla_ref.experiments.running.provenance import SOURCE, Origin, distinct_software, read_origin
from layla_ref.experiments.running.trained import agent_arrays
from layla_ref.interop.custom import can_resume
from layla_ref.simulation import Simulation

AGENTS = "agents"
"""Kept agents are among the arrays of a batch, under this name and their point."""

CHECKPOINT_SECONDS = 10.0
_PLAY_PER_SAVE = 20
"""Play lasts at least this many times as long as the last checkpoint took to write."""
_REPORT_SECONDS = 0.2


@dataclass(frozen=True)
class Job:
    """All that a worker is told."""

    experiments: Mapping[int, Experiment]
    """Those of the batch, by point."""
    batch: Batch
    origin: Origin
    """The code that is meant to play."""
    folder: Path
    """For the batch's progress and checkpoint. A worker that cannot see it does without."""
    checkpoint_seconds: float | None = None
    keep_agents: bool = False


def checkpoint_file(folder: Path, batch: Batch) -> Path:
    """Where a batch is saved in mid-run."""
    return folder / f"{batch.name}.checkpoint.npz"


def progress_file(folder: Path, batch: Batch) -> Path:
    """Where a batch says how many rounds it has played."""
    return folder / f"{batch.name}.progress"


def play(job: Job, wanted: Callable[[], bool] = lambda: True) -> tuple[Batch, Snapshot]:
    """Play a batch to its end, from its checkpoint if it has one, for as long as it is wanted.

    Returns the batch, and the arrays that are stored for a batch that has ended.
    """
    require(
        job.origin.source == SOURCE,
        "a worker has other code than this command; install the same layla-ref everywhere",
    )
    batch, experiments = job.batch, job.experiments
    first = experiments[batch.runs[0][0]]
    simulation = Simulation.of([experiments[p].runs(s) for p, s in batch.seeds_by_point.items()])
    recorder, software = Recorder(first, len(batch.runs)), [versions()]
    parts: dict[str, Stateful] = {"simulation": simulation, "record": recorder}
    checkpoint, interval = checkpoint_file(job.folder, batch), job.checkpoint_seconds
    if not (job.folder.is_dir() and all(map(can_resume, first.all_kinds))):
        interval = None
    elif checkpoint.exists():
        with open_arrays(checkpoint) as saved:
            if Batch.stored_in(saved) == batch:
                restore_parts(parts, saved)
                if earlier := read_origin(saved):
                    software = distinct_software(earlier.software, software)
    heading = {**batch.arrays, **job.origin.model_copy(update={"software": software}).arrays}
    report_at, save_at = 0.0, monotonic() + (inf if interval is None else interval)
    with one_thread():
        for played in range(simulation.rounds_played, first.rounds):
            now = monotonic()
            if now >= report_at:
                if not wanted():
                    raise InterruptedError("nobody is waiting for this batch")
                with suppress(OSError):
                    progress_file(job.folder, batch).write_text(str(played))
                report_at = now + _REPORT_SECONDS
            if interval is not None and now >= save_at:
                write_arrays(checkpoint, {**heading, **snapshot_parts(parts)})
                save_at = monotonic() + max(interval, _PLAY_PER_SAVE * (monotonic() - now))
            recorder.add(simulation.step(), simulation.teams)
    labels = [f"{AGENTS}.{point}.{seed}" for point, seed in batch.runs]
    agents = agent_arrays(simulation, labels) if job.keep_agents else {}
    return batch, {**heading, **recorder.snapshot(), **agents}
