"""Files that are whole or absent, and arrays that are read without running code."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np

from layla_ref.errors import InputError
from layla_ref.experiments.loading import check_version
from layla_ref.experiments.tables import at
from layla_ref.state import Snapshot

ARRAYS_VERSION = 1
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


def write_arrays(file: Path, arrays: Snapshot) -> None:
    """Write a versioned ``.npz`` file."""
    named: Mapping[str, Any] = arrays
    with replacing(file) as part, part.open("wb") as stream:
        np.savez(stream, allow_pickle=False, version=ARRAYS_VERSION, **named)


@contextmanager
def reading_arrays(file: Path) -> Iterator[Snapshot]:
    """The arrays of such a file. Each is read when it is asked for."""
    with at(file), file.open("rb") as stream:
        try:
            with np.load(stream, allow_pickle=False) as arrays:
                check_version(int(arrays["version"]), ARRAYS_VERSION)
                yield arrays
        except InputError:
            raise
        except (BadZipFile, EOFError, KeyError, ValueError) as error:
            raise InputError(f"the file is damaged ({error})") from None
