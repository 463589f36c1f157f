"""Headed tables, as plain text and as HTML."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class Section:
    """A heading and its rows. A row of one cell is a remark that runs across the columns."""

    heading: str
    rows: Sequence[Sequence[str]] = ()


def sections_text(sections: Iterable[Section]) -> str:
    """The sections with aligned columns, and an empty line between them."""
    return "\n\n".join("\n".join(_lines(section)) for section in sections)


def _lines(section: Section) -> Iterator[str]:
    yield section.heading
    columns = zip(*(row for row in section.rows if len(row) > 1), strict=True)
    widths = [max(map(len, column)) for column in columns] or [0]
    for row in section.rows:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()


def sections_html(sections: Iterable[Section]) -> str:
    """The sections for a notebook, which must not read two dollar signs as a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_table, sections))}</div>'


def _table(section: Section) -> str:
    width, rows = max(map(len, section.rows), default=1), []
    for row in section.rows:
        start = f'<td colspan="{width // len(row)}" style="text-align: left">'
        rows.append(f"<tr>{''.join(f'{start}{escape(cell)}</td>' for cell in row)}</tr>")
    heading = f"<p><b>{escape(section.heading)}</b></p>"
    return f'{heading}<table style="margin-left: 0">{"".join(rows)}</table>'
