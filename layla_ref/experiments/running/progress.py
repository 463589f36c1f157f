"""A progress bar on standard error, fed by the files in which workers count their rounds."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from layla_ref.formats.text import printable


@contextmanager
def progress_bar(name: str, share_done: Callable[[], float]) -> Iterator[None]:
    """Show the share of the work that is done, for as long as the block runs."""
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        redirect_stdout=False,
    )
    task, ended = bar.add_task(printable(name), total=1), Event()

    def follow() -> None:
        while not ended.wait(0.25):
            bar.update(task, completed=share_done(), refresh=True)

    follower = Thread(target=follow, daemon=True)
    with bar:
        follower.start()
        try:
            yield
        finally:
            ended.set()
            follower.join()
            bar.update(task, completed=share_done())
