"""Games as CSV: a grid, or a list with n action names and n payoffs for each joint action."""

from collections.abc import Callable
from itertools import product
from math import prod
from unicodedata import normalize

import numpy as np

from layla_ref.arrays import Ints
from layla_ref.errors import InputError, require
from layla_ref.formats.csv_cells import CsvTable, Texts, read_table
from layla_ref.formats.csv_grid import grid_game, is_grid
from layla_ref.formats.csv_numbers import is_payoff_cell, read_payoffs
from layla_ref.formats.numerals import excerpt
from layla_ref.games.normal_form import MAX_TABLE_PLAYERS, LabelledGame


def parse_csv(text: str, payoffs: str | None = None) -> LabelledGame:
    """The game in the text of a CSV file. ``payoffs`` is for a grid with one number in a cell."""
    table = read_table(text)
    return grid_game(table, payoffs) if payoffs or is_grid(table) else _list_game(table)


def _list_game(table: CsvTable) -> LabelledGame:
    row_names = not table.headings[0]
    headings, body = table.headings[row_names:], table.body[:, row_names:]
    players, odd = divmod(len(headings), 2)
    header = f"line {table.header_line}"
    require(
        not odd,
        f"{header}: an odd number of columns ({len(headings)}); a game has one of actions for "
        "each player and then one of payoffs for each",
    )
    require(
        players <= MAX_TABLE_PLAYERS, f"{header}: a table is limited to {MAX_TABLE_PLAYERS} players"
    )
    labels, joints = _number_actions(body[:, :players], str)
    if prod(map(len, labels)) != len(body):
        labels, joints = _number_actions(body[:, :players], _fold_name)
    counts = tuple(map(len, labels))
    # Were the first line a joint action, such a game could not be complete without it.
    stands_alone = prod(counts) == len(body) > max(counts)
    require(
        stands_alone or not all(map(is_payoff_cell, headings[players:])),
        f"{header}: expected a header that names all {2 * players} columns, not payoffs",
    )
    cells = body[:, players:].ravel().tolist()
    payoffs = read_payoffs(cells, table.separator, lambda place: table.lines[place // players])
    if prod(counts) == len(body):
        filled = np.full((*counts, players), np.nan)
        filled[*joints] = payoffs.reshape(-1, players)
        if not np.isnan(filled).any():
            return LabelledGame(filled, table.title, headings[:players], labels)
    raise InputError(_incompleteness(labels, joints, table.lines))


def _fold_name(label: str) -> str:
    return " ".join(normalize("NFKC", label).casefold().split())


def _number_actions(names: Texts, key: Callable[[str], str]) -> tuple[list[list[str]], Ints]:
    """Each player's labels in order of first appearance, and the actions, ``(players, rows)``."""
    labels, actions = [], []
    for column in names.T.tolist():
        first: dict[str, tuple[int, str]] = {}
        number = {
            name: first.setdefault(key(name), (len(first), name))[0]
            for name in dict.fromkeys(column)
        }
        labels.append([name for _, name in first.values()])
        actions.append(np.fromiter(map(number.__getitem__, column), np.int64, len(column)))
    return labels, np.array(actions)


def _incompleteness(labels: list[list[str]], joints: Ints, lines: Ints) -> str:
    """Which joint action is repeated, or else which is missing."""

    def name(joint: tuple[int, ...]) -> str:
        return ", ".join(excerpt(own[action]) for own, action in zip(labels, joint, strict=True))

    seen: dict[tuple[int, ...], int] = {}
    for joint, line in zip(map(tuple, joints.T.tolist()), lines.tolist(), strict=True):
        if (first := seen.setdefault(joint, line)) != line:
            return f"line {line}: the joint action {name(joint)} repeats line {first}"
    every = product(*(range(len(own)) for own in labels))
    missing = next(joint for joint in every if joint not in seen)
    # A misspelt name is the likeliest cause, and is the rarest of its player's names.
    _, seat, action = min(
        (uses.min() * len(uses), seat, int(uses.argmin()))
        for seat, uses in enumerate(map(np.bincount, joints))
    )
    return (
        f"the joint action {name(missing)} is missing; add it, or check the spelling of "
        f"{excerpt(labels[seat][action])} on line {lines[np.argmax(joints[seat] == action)]}"
    )
