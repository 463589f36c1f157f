"""A two-player game as a grid: the first player's actions by row, the second's by column."""

import re
from itertools import chain
from math import prod
from typing import Literal, TypeAlias

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.errors import InputError, require
from layla_ref.formats.csv_cells import CsvTable
from layla_ref.formats.csv_numbers import (
    is_number,
    is_payoff_cell,
    may_mark_thousands,
    read_payoffs,
    split_pair,
)
from layla_ref.formats.numerals import excerpt
from layla_ref.games.normal_form import LabelledGame

GridPayoffs: TypeAlias = Literal["zero-sum", "symmetric", "common"]
"""How the second player's payoffs follow from a grid that holds only the first player's."""

_SAMPLE = 50
_SUMMARY = re.compile(r"(?i)((grand|row|column) )?(total|sum|mean|average|avg)s?:?")
_DECLARE = (
    "say how the column player is paid with --payoffs zero-sum, symmetric or common "
    '(payoffs = "zero-sum" under [game] in an experiment file, or payoffs="zero-sum" in read_game)'
)


def is_grid(table: CsvTable) -> bool:
    """Whether a table is a grid rather than a list of joint actions."""
    body, headings = table.body, table.headings
    if len(headings) != body.shape[1] or "\\" in headings[0]:
        return True
    numbered = not headings[0]
    actions = body[:, numbered : (len(headings) + numbered) // 2]
    if len(headings) == 2 and not numbered:
        # A player alone, unless the cells can only be pairs.
        return all(_is_surely_pair(cell, table.separator) for cell in body[:_SAMPLE, 1])
    if any(not any(map(is_payoff_cell, column)) for column in actions[:_SAMPLE, not numbered :].T):
        return False  # a column of names
    if not numbered:
        # In a list, the first player's actions come round again.
        return len(set(body[:, 0])) == len(body) or not any(map(is_number, body[0, 1:]))
    # A list as pandas and R save it has row numbers, headings in words, and every joint action.
    counts = [len(set(column)) for column in actions.T]
    is_complete = prod(counts) == len(body) > max(counts, default=len(body))
    has_list_headings = len(headings) % 2 and not all(map(is_number, headings[1:]))
    return not (is_complete and has_list_headings and all(map(str.isdigit, body[:, 0])))


def grid_game(table: CsvTable, payoffs: str | None) -> LabelledGame:
    """The game of a grid with both payoffs in each cell, or with one and a rule for the other."""
    (corner, *columns), rows = table.headings, table.body[:, 0].tolist()
    names = [name.strip() for name in re.split(r"[\\/]", corner)]
    is_caption = len(names) == 2 and all(names) and not is_payoff_cell(corner)
    require(
        columns and (not corner or is_caption or _has_labels(corner, rows, columns)),
        f"line {table.header_line}: expected a header, then rows that start with an action's "
        "name; in a grid, leave the cell above those names empty",
    )
    _check_labels(rows, table.lines.tolist(), columns)
    _check_labels(columns, [table.header_line] * len(columns), rows)
    cells = table.body[:, 1:]
    if cells.shape[1] > len(columns):
        cells = cells[:, ::2] + table.separator + cells[:, 1::2]
    flat: list[str] = cells.ravel().tolist()
    lines = np.repeat(table.lines, len(columns))
    both = _read_pairs(table, flat, lines) if payoffs is None else _read_singles(table, flat, lines)
    matrix = both.reshape(len(rows), len(columns), -1)
    if payoffs is not None:
        if payoffs == "symmetric":
            _check_same_actions(rows, columns, table.header_line)
        own = matrix[..., 0]
        # Unlike negation, subtraction makes no -0.
        other = {"zero-sum": 0 - own, "symmetric": own.T, "common": own}[payoffs]
        matrix = np.stack([own, other], axis=-1)
    players = table.players or (names if is_caption else None)
    return LabelledGame(matrix, table.title, players, [rows, columns])


def _is_surely_pair(cell: str, separator: str) -> bool:
    """Where commas separate the cells, they are not decimal marks."""
    could_be_one = may_mark_thousands(cell) or (separator != "," and is_number(cell))
    return split_pair(cell) is not None and not could_be_one


def _has_labels(corner: str, rows: list[str], columns: list[str]) -> bool:
    """Under a word in the corner, numbers along only one edge are payoffs that lack labels."""
    numeric = [all(map(is_payoff_cell, labels)) for labels in (rows, columns)]
    return not is_payoff_cell(corner) and numeric[0] == numeric[1]


def _check_labels(labels: list[str], lines: list[int], across: list[str]) -> None:
    """Refuse what is no action along one edge: a repeated name, or a sum at the end."""
    seen = set()
    for label, line in zip(labels, lines, strict=True):
        if label in seen:
            raise InputError(f"line {line}: {excerpt(label)} comes twice along an edge of the grid")
        seen.add(label)
    require(
        labels[-1] in across or not _SUMMARY.fullmatch(labels[-1]),
        f"line {lines[-1]}: {excerpt(labels[-1])} looks like a summary of the grid; remove it, "
        "or give the action another name",
    )


def _read_pairs(table: CsvTable, cells: list[str], lines: Ints) -> Floats:
    pairs = list(map(split_pair, cells))
    if None in pairs:
        place = pairs.index(None)
        where = f"line {lines[place]}: {excerpt(cells[place])}"
        require(
            not all(map(is_number, cells)),
            f"{where} is one number, so this grid does not say what both players get. Write both "
            f"payoffs in each cell, as in (3, 0), or {_DECLARE}",
        )
        raise InputError(f"{where} is not a pair of payoffs such as (3, 0)")
    require(
        not all(re.fullmatch(r"\D?\d+,\d{3}", cell) for cell in cells),
        f"line {lines[0]}: {excerpt(cells[0])} may be one number or two. Put a space after the "
        f"comma of a pair, or {_DECLARE}",
    )
    numbers = list(chain.from_iterable(filter(None, pairs)))
    between = ";" if ";" in cells[0] else "," if "," in cells[0] else table.separator
    return read_payoffs(numbers, between, lambda place: lines[place // 2])


def _read_singles(table: CsvTable, cells: list[str], lines: Ints) -> Floats:
    require(
        not all(_is_surely_pair(cell, table.separator) for cell in cells),
        f"line {lines[0]}: {excerpt(cells[0])} already gives both payoffs; leave out 'payoffs'",
    )
    return read_payoffs(cells, table.separator, lines.__getitem__)


def _check_same_actions(rows: list[str], columns: list[str], line: int) -> None:
    require(
        len(rows) == len(columns),
        f"line {line}: a symmetric game has as many rows as columns, "
        f"not {len(rows)} and {len(columns)}",
    )
    by_row, by_column = ([name.casefold() for name in names] for names in (rows, columns))
    require(
        by_row == by_column or set(by_row) != set(by_column),
        f"line {line}: a symmetric game lists its actions in the same order by row and by column",
    )
