"""Where batches are played: in this process, in worker processes, or on a Dask cluster."""

import logging
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib import import_module
from threading import Thread
from time import sleep

from layla_ref.batch.state import Snapshot
from layla_ref.errors import InputError, RunError
from layla_ref.experiments.running.batches import Batch
from layla_ref.experiments.running.playing import Job, play

_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Pool:
    """Some workers."""

    size: int
    play_all: Callable[[Sequence[Job]], Iterator[tuple[Batch, Snapshot]]]
    """Gives each batch as it ends."""


def local_pool(workers: int) -> Pool:
    """Processes on this machine; for one worker, this process."""

    def play_all(jobs: Sequence[Job]) -> Iterator[tuple[Batch, Snapshot]]:
        if min(workers, len(jobs)) <= 1:
            yield from map(play, jobs)
            return
        from joblib import Parallel, delayed  # a short run does not wait for it to load

        parallel = Parallel(
            workers,
            backend="loky",
            return_as="generator_unordered",
            batch_size=1,
            max_nbytes=None,
            initializer=_follow,
            initargs=(
                os.getpid(),
                {code for job in jobs for code in job.origin.user_code.values()},
            ),
        )
        try:
            yield from parallel(map(delayed(play), jobs))
        except BrokenExecutor as error:
            if "terminated" not in str(error):
                raise
            raise RunError(
                "a worker process died; the system kills one when memory runs out, so try a lower "
                "--memory or fewer --jobs"
            ) from error

    return Pool(workers, play_all)


def _follow(parent: int, user_code: set[str]) -> None:
    """Make a worker end with its parent, even one that is killed, and leave Ctrl-C to it.

    joblib keeps workers while these arguments stay equal, so none outlives the user's old code.
    """

    def watch() -> None:
        while os.getppid() == parent:
            sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere a process keeps the id of a parent that has ended
        Thread(target=watch, daemon=True).start()


@contextmanager
def cluster_pool(address: str) -> Iterator[Pool]:
    """The workers of a running Dask scheduler."""
    try:
        dask = import_module("distributed")
    except ImportError:
        raise InputError("a cluster needs Dask: pip install 'layla-ref[dask]'") from None
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None

    def play_all(jobs: Sequence[Job]) -> Iterator[tuple[Batch, Snapshot]]:
        try:
            # Only as_completed holds the futures, so the cluster forgets each batch that is in.
            for future in dask.as_completed(
                client.map(_play_on_cluster, jobs, pure=False), loop=client.loop
            ):
                yield future.result()
        except dask.KilledWorker as error:
            raise RunError(
                "the Dask workers that took one batch all died, perhaps for lack of memory; "
                "try a lower --memory"
            ) from error
        except Exception as error:
            # Which error it is depends on the moment, and on the version of Dask.
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            log.disabled = True  # or closing the client logs a traceback of its try to reconnect
            raise RunError(f"the Dask scheduler at {address} was lost") from error

    log = logging.getLogger("distributed.client")
    with ExitStack() as stack:
        stack.callback(setattr, log, "disabled", log.disabled)
        stack.enter_context(client)
        # A cluster that grows on demand has no workers yet.
        yield Pool(max(sum(client.nthreads().values()), 1), play_all)


def _play_on_cluster(job: Job) -> tuple[Batch, Snapshot]:
    """Dask cannot stop a running task whose client has gone, so the task looks for itself."""
    worker = import_module("distributed").get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    return play(job, wanted=lambda: task.state != "cancelled")
