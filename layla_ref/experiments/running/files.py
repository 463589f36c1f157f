"""Versioned files of arrays, which are read without running code."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile

from layla_ref.batch.state import Snapshot
from layla_ref.errors import InputError
from layla_ref.experiments.config.tables import at, check_version
from layla_ref.formats.atomic import replacing

ARRAYS_VERSION = 2


def write_arrays(file: Path, arrays: Snapshot, *, overwrite: bool = True) -> None:
    """Write a versioned ``.npz`` file."""
    named: Mapping[str, Any] = arrays
    with replacing(file, overwrite=overwrite) as part, part.open("wb") as stream:
        np.savez(stream, allow_pickle=False, version=ARRAYS_VERSION, **named)


@contextmanager
def open_arrays(file: Path) -> Iterator[Snapshot]:
    """The arrays of such a file. Each is read when it is asked for."""
    with at(file), file.open("rb") as stream:
        try:
            with NpzFile(stream, allow_pickle=False) as arrays:
                check_version(int(arrays["version"]), ARRAYS_VERSION)
                yield arrays
        except InputError:
            raise
        except (BadZipFile, EOFError, KeyError, ValueError) as error:
            raise InputError(f"the file is damaged ({error!s:.200})") from None
