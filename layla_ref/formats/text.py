"""Text for people to read: users' names, numbers and tables."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from math import floor, isfinite, log10

import numpy as np

_MOST_DIGITS = 15
"""A float has no more digits than this that are safe from rounding."""


def printable(text: str) -> str:
    """Text from a file, with any control character written out."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def columns(rows: Sequence[Sequence[str]]) -> str:
    """Rows of text, aligned under the first. A column with nothing below that is left out."""
    padded = []
    for column in _filled_columns(rows):
        width = max(map(len, column))
        padded.append([cell.ljust(width) for cell in column])
    return "\n".join("   ".join(row).rstrip() for row in zip(*padded, strict=True))


def _filled_columns(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    return [[*map(printable, column)] for column in zip(*rows, strict=True) if any(column[1:])]


@dataclass(frozen=True)
class Sheet:
    """A table with some lines above and below it, for a terminal or a notebook."""

    heading: Sequence[str]
    rows: Sequence[Sequence[str]]
    """The first holds the titles of the columns."""
    notes: Sequence[str] = ()

    def text(self) -> str:
        """The sheet as plain text."""
        above, below = ("\n".join(map(printable, lines)) for lines in (self.heading, self.notes))
        return "\n\n".join(filter(None, [above, columns(self.rows), below]))

    def html(self) -> str:
        """The sheet as HTML. The two classes keep a notebook from reading $ as mathematics."""

        def row(tag: str, cells: Sequence[str]) -> str:
            line = (f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in cells)
            return f"<tr>{''.join(line)}</tr>"

        def paragraph(lines: Sequence[str]) -> str:
            return f"<p>{'<br>'.join(escape(printable(line)) for line in lines)}</p>"

        titles, *rows = zip(*_filled_columns(self.rows), strict=True)
        body = "".join(row("td", cells) for cells in rows)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore">{paragraph(self.heading)}'
            f"<table><thead>{row('th', titles)}</thead><tbody>{body}</tbody></table>"
            f"{paragraph(self.notes)}</div>"
        )


def number_format(values: Iterable[float], least_digits: int = 4) -> Callable[[float], str]:
    """A function that prints numbers with enough digits to tell these values apart.

    It gives at least ``least_digits`` significant digits, the whole part in full, and three digits
    of the values' range. Values that differ only by rounding count as one.
    """
    distinct = np.unique(
        [float(f"{value:.{_MOST_DIGITS}g}") for value in values if isfinite(value)]
    )
    digits = least_digits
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
