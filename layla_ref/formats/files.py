"""Game files."""

import warnings
from os import PathLike
from pathlib import Path
from typing import get_args

from layla_ref.errors import InputError, require
from layla_ref.formats.atomic import replacing
from layla_ref.formats.csv_games import parse_csv
from layla_ref.formats.csv_grid import GridPayoffs
from layla_ref.formats.nfg import parse_nfg
from layla_ref.formats.nfg_writer import gambit_names, nfg_lines
from layla_ref.formats.numerals import excerpt
from layla_ref.games.labels import title
from layla_ref.games.normal_form import Game, LabelledGame, labelled_table, payoff_table

MAX_FILE_BYTES = 100_000_000
"""The largest game file that is read."""

SUFFIXES = (".nfg", ".csv", ".tsv", ".tab", ".txt")


def read_game(path: str | PathLike[str], payoffs: str | None = None) -> LabelledGame:
    """The game in a Gambit ``.nfg`` file, or in a CSV list or grid.

    Args:
        path: A name that ends in ``.nfg``, ``.csv``, ``.tsv``, ``.tab`` or ``.txt``.
        payoffs: For a grid with only the row player's payoff in each cell, what the column player
            gets: its negative (``"zero-sum"``), the same (``"common"``), or the entry with row and
            column swapped (``"symmetric"``).
    """
    file = Path(path)
    suffix = file.suffix.lower()
    try:
        require(
            not payoffs or suffix in SUFFIXES[1:],
            "'payoffs' is only for a CSV grid, named directly or under [game]; leave it out here",
        )
        require(
            suffix in SUFFIXES,
            f"the name of a game file ends in {' or '.join(SUFFIXES)}; save a spreadsheet as CSV",
        )
        require(
            payoffs in {None, *get_args(GridPayoffs)},
            f"payoffs must be one of {', '.join(get_args(GridPayoffs))}, not {payoffs!r:.60}",
        )
        require(
            file.stat().st_size <= MAX_FILE_BYTES,
            f"a game file is limited to {MAX_FILE_BYTES // 10**6} MB",
        )
        text = file.read_text(encoding="utf-8-sig")
        return parse_nfg(text) if suffix == ".nfg" else parse_csv(text, payoffs)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{file}: line {line}: not UTF-8 text; save the file as UTF-8") from None


def write_nfg(
    game: Game, path: str | PathLike[str], *, overwrite: bool = False, labels: bool | None = None
) -> None:
    """Save a game as a Gambit ``.nfg`` file. A warning lists names that Gambit needs respelt.

    Args:
        game: Any game that is small enough for a table.
        path: A name that ends in ``.nfg``.
        overwrite: Whether to replace a file that exists.
        labels: Whether to write names. OpenSpiel reads only files without labels for actions. By
            default a :class:`LabelledGame`, such as one from a file, has them, and no other.
    """
    file = Path(path)
    require(file.suffix.lower() == ".nfg", f"{file}: the name must end in .nfg")
    with (
        replacing(file, overwrite=overwrite) as part,
        part.open("w", encoding="utf-8", newline="\n") as stream,
    ):
        if labels or (labels is None and isinstance(game, LabelledGame)):
            table = labelled_table(game)
        else:
            table = LabelledGame(payoff_table(game), title(game).replace('"', "'"))
        table, changes = gambit_names(table)
        stream.writelines(nfg_lines(table))
    if changes:
        listed = [f"{excerpt(old)} became {excerpt(new)}" for old, new in changes.items()]
        more = f", and {len(listed) - 10:,} more" if len(listed) > 10 else ""
        message = f"{file}: Gambit cannot read some names, so {', '.join(listed[:10])}{more}"
        warnings.warn(message, stacklevel=2)
