"""Files that are whole or absent."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

UNFINISHED = ".*.layla-part"
"""The names of files that are being written, or were when their process was killed."""


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A path to write to, which becomes ``file`` in one step once it is safely on disk."""
    part = file.with_name(UNFINISHED.replace("*", uuid4().hex))
    try:
        yield part
        with part.open("r+b") as written:
            os.fsync(written.fileno())
        part.replace(file)
    finally:
        part.unlink(missing_ok=True)
