"""Keeps count of which runs have been played, in this process and in those before it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from warnings import warn

from layla_ref.batch.state import Leaf, Snapshot, flatten
from layla_ref.errors import InputError, require
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.results.recorder import empty_record, read_record
from layla_ref.experiments.running.batches import Batch
from layla_ref.experiments.running.files import open_arrays, write_arrays
from layla_ref.experiments.running.playing import AGENTS, checkpoint_file, progress_file
from layla_ref.experiments.running.provenance import distinct_software, read_origin


class Ledger:
    """The records of all points, which start with the batches that have ended in ``folder``.

    ``objection(batch, arrays, has_ended)`` says why a stored batch cannot be used, if it cannot.
    Its runs are then played again.
    """

    def __init__(
        self,
        experiments: Sequence[Experiment],
        folder: Path,
        objection: Callable[[Batch, Snapshot, bool], str | None],
    ) -> None:
        self._experiments, self._folder, self._objection = experiments, folder, objection
        self.records = [empty_record(each, len(each.seed_list)) for each in experiments]
        self.agents: list[dict[str, Leaf]] = [{} for _ in experiments]
        """Each point's trained agents, if they are kept."""
        self.software: list[dict[str, str]] = []
        """The versions that played the batches that have ended."""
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
        self.resumed = [batch for batch, _ in self._stored("checkpoint")]
        """The batches that were saved in mid-run."""

    def _stored(self, stage: str) -> Iterator[tuple[Batch, Snapshot]]:
        for file in sorted(self._folder.glob(f"*.{stage}.npz")):
            try:
                with open_arrays(file) as arrays:
                    batch = Batch.stored_in(arrays)
                    known = all(p < len(self._rows) and s in self._rows[p] for p, s in batch.runs)
                    require(known, "it belongs to another experiment")
                    objection = self._objection(batch, arrays, stage == "ended")
                    content = dict(arrays) if stage == "ended" and not objection else {}
            except InputError as error:
                raise InputError(f"{error}; delete it to play those seeds again") from None
            if objection:
                warn(f"some saved runs are played again, because {objection}", stacklevel=1)
                file.unlink()
            elif all(seed in self.waiting[point] for point, seed in batch.runs):
                for point, seed in batch.runs:
                    del self.waiting[point][seed]
                yield batch, content

    def start(self, batches: Sequence[Batch]) -> None:
        """Follow the progress of these batches."""
        self._running = set(batches)
        for stale in self._folder.glob("*.progress"):
            stale.unlink(missing_ok=True)

    def end(self, batch: Batch, arrays: Snapshot, keep: bool) -> None:
        """Take in a batch that has ended, and keep it in place of its checkpoint if asked."""
        if keep:
            write_arrays(self._folder / f"{batch.name}.ended.npz", arrays)
            checkpoint_file(self._folder, batch).unlink(missing_ok=True)
        progress_file(self._folder, batch).unlink(missing_ok=True)
        self._running.remove(batch)
        self._enter(batch, arrays)

    def _enter(self, batch: Batch, arrays: Snapshot) -> None:
        record, start = flatten(read_record(arrays)), 0
        for point, seeds in batch.seeds_by_point.items():
            rows = [self._rows[point][seed] for seed in seeds]
            for name, whole in flatten(self.records[point]).items():
                whole[rows] = record[name][start : start + len(seeds)]
            start += len(seeds)
        for path in arrays:
            if path.startswith(f"{AGENTS}."):
                _, number, name = path.split(".", 2)
                self.agents[int(number)][name] = arrays[path]
        if origin := read_origin(arrays):
            self.software = distinct_software(self.software, origin.software)
        self._ended += self._steps(batch)

    def _steps(self, batch: Batch, rounds: int | None = None) -> int:
        experiment = self._experiments[batch.runs[0][0]]
        rounds = experiment.rounds if rounds is None else rounds
        return len(batch.runs) * rounds * len(experiment.kinds)

    def share_done(self) -> float:
        """The share of all agents' steps that have been taken. Any thread may ask."""
        steps, reporting = self._ended, set(self._folder.glob("*.progress"))
        for batch in list(self._running):
            if (file := progress_file(self._folder, batch)) in reporting:
                with suppress(OSError, ValueError):  # caught in the middle of a write
                    self._played[batch] = int(file.read_text())
            steps += self._steps(batch, self._played.get(batch, 0))
        return steps / self._work
