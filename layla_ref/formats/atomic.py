"""Files that are whole or absent."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from layla_ref.errors import require

UNFINISHED = ".*.layla-part"
"""The names of files that are being written, or were when their process was killed."""


def check_target(file: Path, *, overwrite: bool) -> None:
    """Refuse a file that has no directory, or that exists and may not be replaced."""
    require(file.parent.is_dir(), f"{file}: there is no directory {file.parent}")
    require(
        overwrite or not os.path.lexists(file),
        f"{file} exists; choose another name, or replace it with --overwrite (overwrite=True)",
    )


@contextmanager
def replacing(file: Path, *, overwrite: bool = True) -> Iterator[Path]:
    """A path to write to, which becomes ``file`` in one step once it is safely on disk.

    Args:
        file: The final name. An ``OSError`` from the write carries it as its ``filename``.
        overwrite: If false, an existing file is left alone and ``InputError`` is raised.
    """
    part = file.with_name(UNFINISHED.replace("*", uuid4().hex))
    check_target(file, overwrite=overwrite)
    try:
        yield part
        with part.open("r+b") as written:
            os.fsync(written.fileno())
        check_target(file, overwrite=overwrite)  # it may have appeared during a long write
        part.replace(file)
    except OSError as error:
        if error.filename not in {None, part, str(part)}:
            raise
        raise OSError(error.errno, error.strerror or str(error), str(file)) from error
    finally:
        with suppress(OSError):  # a failure to tidy up must not hide the first one
            part.unlink()
