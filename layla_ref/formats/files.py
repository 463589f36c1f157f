"""Game files."""

from os import PathLike
from pathlib import Path

from layla_ref.errors import InputError, require
from layla_ref.formats.atomic import replacing
from layla_ref.formats.csv_table import parse_csv
from layla_ref.formats.nfg import nfg_lines, parse_nfg
from layla_ref.games.normal_form import Game, LabelledGame, labelled_table

MAX_FILE_BYTES = 100_000_000
"""The largest game file that is read."""

SUFFIXES = (".nfg", ".csv", ".tsv")


def read_game(path: str | PathLike[str]) -> LabelledGame:
    """The game in a Gambit ``.nfg`` file, or in a ``.csv`` or ``.tsv`` table."""
    file = Path(path)
    suffix = file.suffix.lower()
    try:
        require(suffix in SUFFIXES, f"the name of a game file ends in {' or '.join(SUFFIXES)}")
        require(
            file.stat().st_size <= MAX_FILE_BYTES,
            f"a game file is limited to {MAX_FILE_BYTES // 10**6} MB",
        )
        text = file.read_text(encoding="utf-8-sig")
        return parse_nfg(text) if suffix == ".nfg" else parse_csv(text)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{file}: line {line}: not UTF-8 text; save the file as UTF-8") from None


def write_nfg(game: Game, path: str | PathLike[str], *, overwrite: bool = False) -> None:
    """Save any game that is small enough for a table as a Gambit ``.nfg`` file."""
    file = Path(path)
    require(file.suffix.lower() == ".nfg", f"{file}: the name must end in .nfg")
    with (
        replacing(file, overwrite=overwrite) as part,
        part.open("w", encoding="utf-8", newline="\n") as stream,
    ):
        stream.writelines(nfg_lines(labelled_table(game)))
