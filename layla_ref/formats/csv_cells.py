"""The cells of a CSV file, however a spreadsheet or a person laid them out."""

import csv
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from layla_ref.arrays import Ints
from layla_ref.errors import InputError, require
from layla_ref.formats.csv_numbers import is_payoff_cell
from layla_ref.formats.numerals import excerpt

Texts: TypeAlias = NDArray[np.object_]

_SEPARATORS = "\t;|,"  # a tie goes to the earlier, since a comma may be a decimal mark
_SAMPLE_SIZE, _SAMPLE_LINES, _SAMPLE_WIDTH = 1_000_000, 50, 2000


@dataclass(frozen=True)
class CsvTable:
    """A header and the rectangle of cells below it."""

    separator: str
    title: str
    header_line: int
    headings: list[str]
    """One for each column, with ``""`` over row names; fewer if pairs fill two columns each."""
    body: Texts
    """``(rows, columns)``"""
    lines: Ints
    """The line of each row of the body."""
    players: tuple[str, str] | None = None
    """The names that stand to the left of a grid and above it."""


class _Rows:
    """The rows that are not empty. Only filled cells are kept, without stray spaces."""

    def __init__(self, text: str, separator: str) -> None:
        reader = csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        cells: list[str] = []
        ends, lines, line = [0], [], 1
        try:
            for row in reader:
                if reader.line_num > line and any(
                    "\n" in cell and separator in cell for cell in row
                ):
                    raise csv.Error("a cell runs on into other rows")
                if any(row):
                    cells += row
                    ends.append(len(cells))
                    lines.append(line)
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"line {line}: {error}; is a quote left open?") from None
        starts = np.array(ends)
        texts = np.fromiter(map(str.strip, cells), object, len(cells))
        places = np.flatnonzero(texts)
        row_of = np.repeat(np.arange(len(lines)), np.diff(starts))[places]
        widths = np.bincount(row_of, minlength=len(lines))
        self.texts, self.columns = texts[places], places - starts[row_of]
        self.widths, self.lines = widths[widths > 0], np.array(lines)[widths > 0]
        self.starts = np.append(0, np.cumsum(self.widths))

    def __getitem__(self, row: int) -> dict[int, str]:
        """A row's cells by their columns."""
        cells = slice(self.starts[row], self.starts[row + 1])
        return dict(zip(self.columns[cells].tolist(), self.texts[cells], strict=True))

    def first_of_usual_width(self, start: int) -> int:
        counts = np.bincount(self.widths[start:])
        usual = max(np.flatnonzero(counts), key=lambda width: (width > 1, counts[width], width))
        return start + int(np.argmax(self.widths[start:] == usual))

    def ends_in_payoff(self, row: int) -> bool:
        return is_payoff_cell(self.texts[self.starts[row + 1] - 1])


def read_table(text: str) -> CsvTable:
    """The table in a file, below any title."""
    separator = _find_separator(text)
    rows = _Rows(text, separator)
    require(len(rows.lines), "line 1: the file is empty")
    top = _find_header(rows)
    line = int(rows.lines[top])
    require(top + 1 < len(rows.lines), f"line {line}: no joint actions follow the header")
    players = _take_player_names(rows, top)
    above = (", ".join(rows[row].values()) for row in range(top - bool(players)))
    title = next((each for each in above if not each.startswith("sep=")), "")
    headings, columns = _match_headings(rows, top)
    body = _rectangle(rows, top, columns)
    return CsvTable(separator, title, line, headings, body, rows.lines[top + 1 :], players)


def _find_separator(text: str) -> str:
    """The one under which most lines end in payoffs; if none does, the most frequent."""
    head = islice(filter(str.strip, StringIO(text[:_SAMPLE_SIZE], newline=None)), _SAMPLE_LINES)
    sample = [line[:_SAMPLE_WIDTH] for line in head]

    def fit(separator: str) -> tuple[int, bool]:
        # Line by line, so that one open quote cannot hand the file to a wrong separator.
        rows = (
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in sample
        )
        filled = [row for row in rows if any(map(str.strip, row))]
        paid = list(map(_ends_in_payoffs, filled))
        splits_header = any(paid[1:]) and len(filled[paid.index(True, 1) - 1]) > 1
        return sum(paid), splits_header

    best = max(_SEPARATORS, key=fit)
    return best if fit(best)[0] else max(_SEPARATORS, key="".join(sample).count)


def _ends_in_payoffs(row: list[str]) -> bool:
    cells = [*filter(None, map(str.strip, row))]
    half = cells[(len(cells) + 1) // 2 :]
    return bool(half) and all(map(is_payoff_cell, half[:20]))  # a long line was cut in a cell


def _find_header(rows: _Rows) -> int:
    """The first row of the usual width, or the one above it if that row is plainly data."""
    top = rows.first_of_usual_width(0)
    if top > 1 and rows.widths[top - 1] == rows.widths[top] + 1 and rows.ends_in_payoff(top - 1):
        top -= 1  # the first row of a grid, with a player's name beside it
    is_data = rows.ends_in_payoff(top) and "\\" not in rows.texts[rows.starts[top]]
    if top and is_data and (rows.widths[top - 1] > 1 or min(rows[top - 1]) == max(rows[top])):
        return top - 1
    return top


def _take_player_names(rows: _Rows, top: int) -> tuple[str, str] | None:
    """Remove a name that stands alone left of a grid's row names, if another is above the grid."""
    left, first = min(rows[top]), rows.starts[top + 1]
    beside = first + np.flatnonzero(rows.columns[first:] < left - 1)
    if not top or len(beside) != 1 or min(rows[top - 1]) < left:
        return None
    row = int(np.searchsorted(rows.starts, beside[0]))
    if rows.widths[row] == 1:
        return None
    names = rows.texts[beside[0]], " ".join(rows[top - 1].values())
    rows.texts, rows.columns = np.delete(rows.texts, beside), np.delete(rows.columns, beside)
    rows.widths[row] -= 1
    rows.starts[row + 1 :] -= 1
    return names


def _match_headings(rows: _Rows, top: int) -> tuple[list[str], list[int]]:
    """The headings, with one for any row names, and the columns that every row must fill."""
    header, usual = rows[top], rows[rows.first_of_usual_width(top + 1)]
    headings, columns = list(header.values()), list(usual)
    if columns[1:] == list(header):
        return ["", *headings], columns
    row_names = rows.texts[rows.starts[top + 1 : -1]]
    if len(columns) > len(header) and len(set(row_names)) == len(row_names):
        if columns[:-1] == list(header):  # R writes no cell over its row names
            return ["", *headings], columns
        pairs, odd = divmod(len(columns) - 1, 2)
        corner = [""] * (min(header) > columns[0])
        fits = not odd and pairs == len(corner + headings) - 1
        if fits and all(map(is_payoff_cell, list(usual.values())[1:])):
            return corner + headings, columns
    return headings, list(header)


def _rectangle(rows: _Rows, top: int, columns: list[int]) -> Texts:
    """The rows below the header, each of which must fill these columns and no others."""
    first, widths = rows.starts[top + 1], rows.widths[top + 1 :]
    good = np.append(widths != len(columns), True).argmax()
    found = rows.columns[first : first + good * len(columns)].reshape(-1, len(columns))
    good = np.append((found != columns).any(axis=1), True).argmax()
    if good < len(widths):
        bad = top + 1 + int(good)
        raise InputError(
            f"line {rows.lines[bad]}: expected a value under each of the {rows.widths[top]} "
            f"headings of line {rows.lines[top]} and no other, but found "
            + excerpt(" | ".join(rows[bad].values()))
        )
    return rows.texts[first:].reshape(-1, len(columns))
