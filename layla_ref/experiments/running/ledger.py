"""Keeps count of which seeds have been played, in this process and in those before it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from layla_ref.batch.state import Snapshot, flatten
from layla_ref.errors import InputError
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.results.recorder import Record, empty_record
from layla_ref.experiments.running.batches import Batch
from layla_ref.experiments.running.files import reading_arrays, write_arrays
from layla_ref.experiments.running.playing import checkpoint_file, progress_file


class Ledger:
    """The records of all points, which start with the batches that have ended in ``folder``."""

    def __init__(self, experiments: Sequence[Experiment], folder: Path) -> None:
        self._experiments, self._folder = experiments, folder
        self.records = [empty_record(each, len(each.seed_list)) for each in experiments]
        self._rows = [
            {seed: row for row, seed in enumerate(each.seed_list)} for each in experiments
        ]
        self.waiting = [dict(rows) for rows in self._rows]
        """Each point's seeds that are in no batch yet."""
        self._work = sum(
            len(each.seed_list) * each.rounds * len(each.kinds) for each in experiments
        )
        self._ended = 0
        self._running: set[Batch] = set()
        self._played: dict[Batch, int] = {}
        for batch, arrays in self._stored("ended"):
            self._enter(batch, arrays)

    def resumed(self) -> list[Batch]:
        """Take the batches that were saved in mid-run off the waiting list."""
        return [batch for batch, _ in self._stored("checkpoint")]

    def _stored(self, stage: str) -> Iterator[tuple[Batch, Snapshot]]:
        for file in sorted(self._folder.glob(f"*.{stage}.npz")):
            try:
                with reading_arrays(file) as arrays:
                    batch = Batch(int(arrays["point"]), tuple(arrays["seeds"].tolist()))
                    content = dict(arrays) if stage == "ended" else {}
            except InputError as error:
                raise InputError(f"{error}; delete it to play those seeds again") from None
            waiting = self.waiting[batch.point]
            if all(seed in waiting for seed in batch.seeds):
                for seed in batch.seeds:
                    del waiting[seed]
                yield batch, content

    def start(self, batches: Sequence[Batch]) -> None:
        """Follow the progress of these batches."""
        self._running = set(batches)
        for stale in self._folder.glob("*.progress"):
            stale.unlink(missing_ok=True)

    def end(self, batch: Batch, record: Record, keep: bool) -> None:
        """Take in a batch that has ended, and keep it in place of its checkpoint if asked."""
        arrays = flatten(record)
        if keep:
            write_arrays(self._folder / f"{batch.name}.ended.npz", {**batch.arrays, **arrays})
            checkpoint_file(self._folder, batch).unlink(missing_ok=True)
        progress_file(self._folder, batch).unlink(missing_ok=True)
        self._running.remove(batch)
        self._enter(batch, arrays)

    def _enter(self, batch: Batch, arrays: Snapshot) -> None:
        rows = [self._rows[batch.point][seed] for seed in batch.seeds]
        for name, whole in flatten(self.records[batch.point]).items():
            whole[rows] = arrays[name]
        self._ended += self._steps(batch, self._experiments[batch.point].rounds)

    def _steps(self, batch: Batch, rounds: int) -> int:
        return len(batch.seeds) * rounds * len(self._experiments[batch.point].kinds)

    def share_done(self) -> float:
        """The share of all agents' steps that have been taken. Any thread may ask."""
        steps, reporting = self._ended, set(self._folder.glob("*.progress"))
        for batch in list(self._running):
            if (file := progress_file(self._folder, batch)) in reporting:
                with suppress(OSError, ValueError):  # caught in the middle of a write
                    self._played[batch] = int(file.read_text())
            steps += self._steps(batch, self._played.get(batch, 0))
        return steps / self._work
