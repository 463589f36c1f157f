"""Text for a terminal: users' names, numbers and tables."""

from collections.abc import Callable, Iterable, Sequence
from math import floor, isfinite, log10

import numpy as np

_LEAST_DIGITS = 4
_MOST_DIGITS = 15
"""A float has no more digits than this that are safe from rounding."""


def printable(text: str) -> str:
    """Text from a file, with any control character written out."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def columns(rows: Sequence[Sequence[str]]) -> str:
    """Rows of text, aligned under the first. A column with nothing below that is left out."""
    padded = []
    for column in zip(*rows, strict=True):
        if any(column[1:]):
            cells = [printable(cell) for cell in column]
            width = max(map(len, cells))
            padded.append([cell.ljust(width) for cell in cells])
    return "\n".join("   ".join(row).rstrip() for row in zip(*padded, strict=True))


def number_format(values: Iterable[float]) -> Callable[[float], str]:
    """A function that prints numbers with enough digits to tell these values apart.

    It gives at least four significant digits, the whole part in full, and three digits of the
    values' range. Values that differ only by rounding count as one.
    """
    distinct = np.unique(
        [float(f"{value:.{_MOST_DIGITS}g}") for value in values if isfinite(value)]
    )
    digits = _LEAST_DIGITS
    if len(distinct) > 1:
        of_range = _exponent(np.abs(distinct).max()) - _exponent(np.ptp(distinct)) + 3
        digits = max(digits, of_range)

    def text(value: float) -> str:
        whole = _exponent(abs(value) + 0.5) + 1
        return f"{value:z.{min(max(digits, whole * (whole <= _MOST_DIGITS)), _MOST_DIGITS)}g}"

    while digits < _MOST_DIGITS and len(set(map(text, distinct))) < len(distinct):
        digits += 1
    return text


def _exponent(value: float) -> int:
    return floor(log10(abs(value))) if value and isfinite(value) else 0
