"""Plays one batch, in whichever process it is given to."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

import numpy as np
from threadpoolctl import threadpool_limits

from layla_ref.batch.state import Stateful, restore_parts, snapshot_parts
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.results.recorder import Record, Recorder
from layla_ref.experiments.running.batches import Batch
from layla_ref.experiments.running.files import reading_arrays, write_arrays
from layla_ref.interop.custom import can_resume
from layla_ref.simulation import Simulation

CHECKPOINT_SECONDS = 10.0
_PLAY_PER_SAVE = 20
"""Play lasts at least this many times as long as the last checkpoint took to write."""
_REPORT_SECONDS = 0.2


@dataclass(frozen=True)
class Job:
    """All that a worker is told."""

    experiment: Experiment
    batch: Batch
    folder: Path
    """For the batch's progress and checkpoint. A worker that cannot see it does without."""
    checkpoint_seconds: float | None


def checkpoint_file(folder: Path, batch: Batch) -> Path:
    """Where a batch is saved in mid-run."""
    return folder / f"{batch.name}.checkpoint.npz"


def progress_file(folder: Path, batch: Batch) -> Path:
    """Where a batch says how many rounds it has played."""
    return folder / f"{batch.name}.progress"


@contextmanager
def one_thread() -> Iterator[None]:
    """Small arrays gain nothing from threads, and a sum must not depend on their number."""
    with ExitStack() as stack:
        if torch := sys.modules.get("torch"):
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        stack.enter_context(threadpool_limits(1))
        yield


def play(job: Job, wanted: Callable[[], bool] = lambda: True) -> tuple[Batch, Record]:
    """Play a batch to its end, from its checkpoint if it has one, for as long as it is wanted."""
    experiment, batch = job.experiment, job.batch
    simulation = Simulation(experiment.game, experiment.kinds, batch.seeds, experiment.noise)
    recorder = Recorder(experiment, len(batch.seeds))
    parts: dict[str, Stateful] = {"simulation": simulation, "record": recorder}
    checkpoint, interval = checkpoint_file(job.folder, batch), job.checkpoint_seconds
    if not (job.folder.is_dir() and all(map(can_resume, set(experiment.kinds)))):
        interval = None
    elif checkpoint.exists():
        with reading_arrays(checkpoint) as saved:
            if tuple(saved["seeds"].tolist()) == batch.seeds:
                restore_parts(parts, saved)
    report_at, save_at = 0.0, monotonic() + (np.inf if interval is None else interval)
    with one_thread():
        while simulation.rounds_played < experiment.rounds:
            now = monotonic()
            if now >= report_at:
                if not wanted():
                    raise InterruptedError("nobody is waiting for this batch")
                with suppress(OSError):
                    progress_file(job.folder, batch).write_text(str(simulation.rounds_played))
                report_at = now + _REPORT_SECONDS
            if interval is not None and now >= save_at:
                write_arrays(checkpoint, {**batch.arrays, **snapshot_parts(parts)})
                save_at = monotonic() + max(interval, _PLAY_PER_SAVE * (monotonic() - now))
            recorder.add(simulation.step(), simulation.teams)
    return batch, recorder.state
