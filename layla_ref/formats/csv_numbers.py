"""Payoffs as spreadsheets and people write them: with decimal commas, grouped, or in pairs."""

import re
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from layla_ref.arrays import Floats
from layla_ref.errors import InputError
from layla_ref.formats.numerals import parse_payoff, parse_plain_payoffs

_SIGN = r"[+\-\u2212]?+"
_GROUPS = r"(?:[.,'\u2019 \xa0\u202f]\d{3}(?!\d))*+"
_NUMBER = rf"{_SIGN}[.,]?+\d++{_GROUPS}(?:[.,/]\d++|\.)?+(?:[eE][+-]?\d++)?+"
_PLAIN = rf"{_SIGN}\.?+\d++(?:[./]\d++)?+(?:[eE][+-]?\d++)?+"
_OPEN, _CLOSE = r"[(\[]?+\s*+", r"\s*+[)\]]?+"
_PAIR = re.compile(
    rf"{_OPEN}(?:({_PLAIN}) *+,(?!0\d) *+({_PLAIN})"
    rf"|({_NUMBER}) *+(?:[;|\t]|,\s|/\s)\s*+({_NUMBER})){_CLOSE}"
)
_HALF_PAIR = re.compile(rf"{_OPEN}{_NUMBER}{_CLOSE}")
_LEAD = rf"{_SIGN}[1-9]\d{{0,2}}"
_GROUPED = re.compile(rf"{_LEAD}([.,'\u2019\s])\d{{3}}(?:\1\d{{3}})*+(?:(?!\1)[.,]\d++)?")
_DOUBTFUL = re.compile(rf"{_LEAD}[.,]\d{{3}}")


def is_number(cell: str) -> bool:
    """Whether a cell looks like one number."""
    return re.fullmatch(_NUMBER, cell) is not None


def split_pair(cell: str) -> tuple[str, ...] | None:
    """The two numbers in a cell such as ``3,3``, ``(3, 3)`` or ``1,5; 2``."""
    match = _PAIR.fullmatch(cell)
    return match and (match.group(1, 2) if match[1] else match.group(3, 4))


def is_payoff_cell(cell: str) -> bool:
    """Whether a cell looks like a number, a pair, or half of a pair that a separator has cut."""
    return bool(_HALF_PAIR.fullmatch(cell) or _PAIR.fullmatch(cell))


def may_mark_thousands(cell: str) -> bool:
    """Whether a cell is like ``1,234`` or ``1.234``."""
    return _DOUBTFUL.fullmatch(cell) is not None


def read_payoffs(cells: Sequence[str], separator: str, line_of: Callable[[int], int]) -> Floats:
    """The payoff in each cell, with a decimal point or comma.

    Args:
        cells: The texts.
        separator: What stands between them in the file, which hints at the decimal mark.
        line_of: From the place of a cell to its line, for errors.
    """
    text = "\n".join(["", *cells, ""])
    payoffs = parse_plain_payoffs([c.replace(",", ".") for c in cells] if "," in text else cells)
    if payoffs is None:
        payoffs, parse = np.empty(len(cells)), cache(_parse_cell)
        for place, cell in enumerate(cells):
            try:
                payoffs[place] = parse(cell)
            except InputError as error:
                raise InputError(f"line {line_of(place)}: {error}") from None
    for mark in ",.":
        if mark in text and (doubt := _doubt(text, mark, separator)):
            cell, reason = doubt
            raise InputError(
                f"line {line_of(cells.index(cell))}: the {mark!r} in {cell} may mark thousands or "
                f"decimals, since {reason}; write {cell.replace(mark, '')} or {cell}0"
            )
    return payoffs


def _parse_cell(cell: str) -> float:
    plain = cell.replace("\u2212", "-")
    if (grouped := _GROUPED.fullmatch(cell)) and not may_mark_thousands(cell):
        plain = plain.replace(grouped[1], "")
    return parse_payoff(plain.replace(",", "."), written=cell)


def _doubt(text: str, mark: str, separator: str) -> tuple[str, str] | None:
    """A cell such as 1,234 that the others, one on each line, do not show to be a decimal."""

    def find(pattern: str) -> str | None:
        return (match := re.search(rf"\n({pattern})\n", text)) and match[1]

    def as_decimal_mark(mark: str, other: str) -> str | None:
        """A cell in which this mark cannot be grouping thousands."""
        grouped = rf"{_LEAD}(?:[{mark}]\d{{3}})++(?:[{other}]\d++)?\n"
        return find(rf"(?!{grouped})[^\n{mark}]*+[{mark}].*+") if mark in text else None

    other = "," if mark == "." else "."
    is_shown = as_decimal_mark(mark, other)
    if is_shown and other not in text:
        return None
    if not (cell := find(rf"{_LEAD}[{mark}]\d{{3}}")):
        return None
    if rival := as_decimal_mark(other, mark) or find(rf"{_LEAD}(?:[{mark}]\d{{3}}){{2,}}+"):
        return cell, f"the file also has {rival:.40}"
    if is_shown:
        return None
    if mark != ("," if separator == ";" else "."):
        return (
            cell,
            f"files with {separator!r} between payoffs seldom have it as their decimal mark",
        )
    # Whatever pads 3 to 3,000 would pad 900 too.
    if (padded := find(rf"{_LEAD}[{mark}]\d\d0")) and (whole := find(rf"{_LEAD}\d*+") or find("0")):
        return padded, f"{whole:.40} has no decimals"
    if separator != "," and (whole := find(rf"{_SIGN}\d{{3}}")):
        return cell, f"it stands beside {whole}"
    return None
