"""Games as CSV: a header, then for each joint action n action names and n payoffs."""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from io import StringIO
from itertools import compress, islice, product
from math import prod
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from layla_ref.arrays import Floats
from layla_ref.errors import InputError, require
from layla_ref.formats.numerals import parse_payoff, shown
from layla_ref.games.normal_form import MAX_TABLE_PLAYERS, LabelledGame

_SEPARATORS = "\t;|,"  # a tie goes to the earlier, since a comma may be a decimal mark
_SAMPLE = 20_000
_NUMERIC = re.compile(r"[+\-\u2212]?[.,]?\d+(?:[.,/'\u2019 \xa0\u202f]\d+)*(?:[eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,'\u2019\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


class _Row(NamedTuple):
    line: int
    cells: Sequence[str]


def parse_csv(text: str) -> LabelledGame:
    """The game in the text of a CSV file, however a spreadsheet or a person laid it out."""
    separator = _separator(text[:_SAMPLE])
    title, (header, *rows) = _table(_rows(text, separator))
    players, odd = divmod(len(header.cells), 2)
    require(
        not odd,
        f"line {header.line}: an odd number of columns ({len(header.cells)}); a game has one of "
        "actions for each player and then one of payoffs for each",
    )
    require(
        players <= MAX_TABLE_PLAYERS,
        f"line {header.line}: a table is limited to {MAX_TABLE_PLAYERS} players",
    )
    labels, joints = _numbered(rows, players, str)
    if prod(map(len, labels)) != len(rows):
        labels, joints = _numbered(rows, players, _folded)
    counts = tuple(map(len, labels))
    # Were the first line a joint action, such a game could not be complete without it.
    stands_alone = prod(counts) == len(rows) > max(counts)
    require(
        stands_alone or not all(map(_NUMERIC.fullmatch, header.cells[players:])),
        f"line {header.line}: expected a header that names all {2 * players} columns, not payoffs",
    )
    require(rows, f"line {header.line}: no joint actions follow the header")
    payoffs = _payoffs(rows, players, usual_mark="," if separator == ";" else ".")
    _check_complete(rows, labels, joints)
    table = np.empty((*counts, players))
    table[*np.transpose(joints)] = payoffs
    return LabelledGame(table, title, header.cells[:players], labels)


def _rows(text: str, separator: str) -> list[_Row]:
    """The rows that are not empty, without stray spaces."""
    reader = csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for raw in reader:
            if reader.line_num > line and any("\n" in cell and separator in cell for cell in raw):
                raise csv.Error("a cell runs on into other rows")
            if any(cells := tuple(map(str.strip, raw))):
                rows.append(_Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}; is a quote left open?") from None
    return rows


def _separator(sample: str) -> str:
    """The one under which most lines end in payoffs; if none does, the most frequent."""

    def lines_with_payoffs(separator: str) -> int:
        # Line by line, so that one open quote cannot hand the file to a wrong separator.
        rows = (row for line in sample.splitlines() for row in _rows(line, separator))
        filled = (list(filter(None, row.cells)) for row in rows)
        halves = (cells[(len(cells) + 1) // 2 :] for cells in filled)
        return sum(1 for half in halves if half and all(map(_NUMERIC.fullmatch, half)))

    best = max(_SEPARATORS, key=lines_with_payoffs)
    return best if lines_with_payoffs(best) else max(_SEPARATORS, key=sample.count)


def _header_place(rows: list[_Row]) -> int:
    """The first row of the usual width, or the one above it if that row is plainly data."""
    filled = [len(row.cells) - row.cells.count("") for row in rows]
    frequency = Counter(filled)
    place = filled.index(max(frequency, key=lambda width: (width > 1, frequency[width], width)))
    *_, last = filter(None, rows[place].cells)
    return place - bool(place and filled[place - 1] > 1 and _NUMERIC.fullmatch(last))


def _table(rows: list[_Row]) -> tuple[str, list[_Row]]:
    """The title, and the rows from the header on without their unnamed columns."""
    require(rows, "line 1: the file is empty")
    start = _header_place(rows)
    named = list(map(bool, rows[start].cells))
    width, table = sum(named), []
    skipped = 0 if named[0] else 1  # pandas and R number the rows in an unnamed first column
    for line, cells in rows[start:]:
        kept = cells if len(cells) == width == len(named) else tuple(compress(cells, named))
        count = len(cells) - skipped - cells[skipped:].count("")
        if count != width or len(kept) != width or "" in kept:
            raise InputError(
                f"line {line}: expected a value under each of the {width} headings of line "
                f"{rows[start].line} and no other, but found {count}: {shown(' | '.join(cells))}"
            )
        table.append(_Row(line, kept))
    above = (", ".join(filter(None, row.cells)) for row in rows[:start])
    return next((text for text in above if not text.startswith("sep=")), ""), table


def _folded(label: str) -> str:
    return " ".join(normalize("NFKC", label).casefold().split())


def _numbered(
    rows: list[_Row], players: int, key: Callable[[str], str]
) -> tuple[list[list[str]], list[tuple[int, ...]]]:
    """Each player's labels in order of first appearance, and each row's joint action."""
    labels, columns = [], []
    for seat in range(players):
        names = [row.cells[seat] for row in rows]
        first: dict[str, tuple[int, str]] = {}
        number = {
            name: first.setdefault(key(name), (len(first), name))[0]
            for name in dict.fromkeys(names)
        }
        labels.append([name for _, name in first.values()])
        columns.append(map(number.__getitem__, names))
    return labels, list(zip(*columns, strict=True))


def _check_complete(
    rows: list[_Row], labels: list[list[str]], joints: list[tuple[int, ...]]
) -> None:
    def named(joint: tuple[int, ...]) -> str:
        return ", ".join(shown(names[action]) for names, action in zip(labels, joint, strict=True))

    lines: dict[tuple[int, ...], int] = {}
    for joint, row in zip(joints, rows, strict=True):
        if (first := lines.setdefault(joint, row.line)) != row.line:
            raise InputError(
                f"line {row.line}: the joint action {named(joint)} repeats line {first}"
            )
    for joint in islice(product(*(range(len(names)) for names in labels)), len(rows) + 1):
        if joint not in lines:
            # A misspelt name is the likeliest cause, and is the rarest of its player's names.
            uses = [Counter(column) for column in zip(*joints, strict=True)]
            _, seat, action = min(
                (used * len(labels[seat]), seat, action)
                for seat, counter in enumerate(uses)
                for action, used in counter.items()
            )
            line = next(line for other, line in lines.items() if other[seat] == action)
            raise InputError(
                f"the joint action {named(joint)} is missing; add it, or check the spelling of "
                f"{shown(labels[seat][action])} on line {line}"
            )


def _payoffs(rows: list[_Row], players: int, usual_mark: str) -> Floats:
    """Read decimal points and commas, but refuse 1,234 unless the file shows which it is."""
    payoffs, marks = array("d"), set()
    doubtful: dict[str, tuple[int, str]] = {}
    for line, cells in rows:
        for cell in cells[players:]:
            plain = cell.replace("\u2212", "-")
            if not (grouped := _GROUPED.fullmatch(plain)):
                marks.add("," if "," in plain else "." if "." in plain else "")
            elif grouped[1] in ",." and len(plain) - grouped.end(1) == len("234"):
                doubtful.setdefault(grouped[1], (line, cell))
            else:
                plain = plain.replace(grouped[1], "")
                marks.add({",": ".", ".": ","}.get(grouped[1], ""))
            try:
                payoffs.append(parse_payoff(plain.replace(",", ".")))
            except InputError as error:
                raise InputError(f"line {line}: {error}") from None
    for mark, (line, cell) in doubtful.items():
        require(
            (marks - {""} or {usual_mark}) == {mark},
            f"line {line}: the {mark!r} in {cell} may mark thousands or decimals; "
            f"write {cell.replace(mark, '')} or {cell}0",
        )
    return np.reshape(payoffs, (-1, players))
