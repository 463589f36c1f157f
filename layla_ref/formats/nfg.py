"""Reads Gambit's ``.nfg`` format, in which the first player's action varies fastest."""

import re
from array import array
from collections.abc import Callable
from math import prod

import numpy as np

from layla_ref.arrays import Floats
from layla_ref.errors import InputError, require
from layla_ref.formats.numerals import excerpt, parse_payoff
from layla_ref.games.normal_form import (
    MAX_TABLE_PLAYERS,
    LabelledGame,
    check_action_counts,
    check_table_size,
)

_QUOTED = r'"((?:[^"\\]++|\\.)*+)"'
_TEXT = re.compile(_QUOTED, re.DOTALL)
_OUTCOME = re.compile(rf'\{{\s*+{_QUOTED}([^{{}}"]*+)\}}', re.DOTALL)
_WORD = re.compile(r'[^\s{}"]+')
_NOT_SPACE = re.compile(r"\S+")
_SPACE = re.compile(r"\s*")
_OPEN, _CLOSE = re.compile(r"\{"), re.compile(r"\}")


class _Reader:
    """A place in the text. ``start`` is that of the last thing looked at, for messages."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.start = self.end = 0

    def accept(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        space = _SPACE.match(self.text, self.end)
        self.start = space.end() if space else self.end
        match = pattern.match(self.text, self.start)
        if match:
            self.end = match.end()
        return match

    def expect(self, pattern: re.Pattern[str], wanted: str) -> re.Match[str]:
        if match := self.accept(pattern):
            return match
        found = _NOT_SPACE.match(self.text, self.start)
        raise InputError(f"expected {wanted}, not {excerpt(found[0]) if found else 'the end'}")

    def names(self, of_what: str) -> list[str]:
        """Quoted texts up to a closing brace."""
        names = []
        while match := self.accept(_TEXT):
            names.append(_unquote(match))
        self.expect(_CLOSE, f"a quoted name of {of_what} or '}}'")
        return names

    def rest(self, count: int, what: str, parse: Callable[[str], float]) -> Floats:
        """Exactly so many numbers, up to the end of the text."""
        numbers = array("d")
        for word in _NOT_SPACE.finditer(self.text, self.end):
            self.start = word.start()
            if len(numbers) == count:
                raise InputError(f"{excerpt(word[0])} follows all {count:,} {what} of this game")
            numbers.append(parse(word[0]))
        require(len(numbers) == count, f"only {len(numbers):,} of this game's {count:,} {what}")
        return np.array(numbers)


def parse_nfg(text: str) -> LabelledGame:
    """The game in the text of an ``.nfg`` file, in payoff or outcome form."""
    reader = _Reader(text.rstrip())
    try:
        return _game(reader)
    except InputError as error:
        line = text.count("\n", 0, reader.start) + 1
        raise InputError(f"line {line}: {error}") from None


def _game(reader: _Reader) -> LabelledGame:
    reader.expect(re.compile(r"(?i)NFG\b"), "the header 'NFG 1 R'")
    reader.expect(re.compile(r"1(?!\S)"), "format version 1")
    reader.expect(re.compile(r"(?i)[RD]\b"), "'R' or 'D'")
    title = _unquote(reader.expect(_TEXT, "a quoted title"))
    reader.expect(_OPEN, "'{' and the players' names")
    names = reader.names("a player")
    require(len(names) <= MAX_TABLE_PLAYERS, f"a table is limited to {MAX_TABLE_PLAYERS} players")
    counts, labels = _actions(reader, len(names))
    comment = _unquote(match) if (match := reader.accept(_TEXT)) else ""
    if reader.accept(_OPEN):
        payoffs = _outcome_body(reader, counts)
    else:
        payoffs = reader.rest(prod(counts) * len(counts), "payoffs", parse_payoff)
    table = reverse_players(payoffs.reshape(*reversed(counts), -1))
    return LabelledGame(table, title, names, labels, comment)


def _actions(reader: _Reader, players: int) -> tuple[tuple[int, ...], list[list[str]] | None]:
    reader.expect(_OPEN, "'{' and the players' actions")
    labels: list[list[str]] = []
    sizes: list[int] = []
    while len(sizes) <= players and reader.accept(_OPEN):
        labels.append(reader.names("an action"))
        sizes.append(len(labels[-1]))
    while len(sizes) <= players and not labels and (word := reader.accept(_WORD)):
        sizes.append(_whole_number(word[0], "a number of actions"))
    require(len(sizes) <= players, f"there are actions for more than the {players} named players")
    reader.expect(_CLOSE, "'}' after the actions")
    require(len(sizes) == players, f"there are actions for {len(sizes)} of {players} players")
    counts = tuple(sizes)
    check_action_counts(counts)
    check_table_size(counts)
    return counts, labels or None


def _outcome_body(reader: _Reader, counts: tuple[int, ...]) -> Floats:
    players = len(counts)
    payoffs = array("d", [0] * players)  # outcome 0
    while outcome := reader.accept(_OUTCOME):
        words = outcome[2].replace(",", " ").split()
        if len(words) != players:
            raise InputError(f"an outcome has {len(words)} payoffs for {players} players")
        payoffs.extend(map(parse_payoff, words))
    reader.expect(_CLOSE, """an outcome such as { "name" 1, 2 } or '}'""")
    outcomes = np.reshape(payoffs, (-1, players))

    def outcome_number(word: str) -> int:
        number = _whole_number(word, "an outcome number")
        if number >= len(outcomes):
            raise InputError(f"there is no outcome {number}; the last is {len(outcomes) - 1}")
        return number

    return outcomes[reader.rest(prod(counts), "outcome numbers", outcome_number).astype(np.int64)]


def _whole_number(word: str, what: str) -> int:
    if not (word.isascii() and word.isdigit() and len(word) <= 18):
        raise InputError(f"{what} is a whole number of at most 18 digits, not {excerpt(word)}")
    return int(word)


def reverse_players(table: Floats) -> Floats:
    """A table with its axes of actions in the opposite order, as a file lists them."""
    return np.ascontiguousarray(np.moveaxis(table.T, 0, -1))


def _unquote(match: re.Match[str]) -> str:
    return re.sub(r'\\(["\\])', r"\1", match[1])
