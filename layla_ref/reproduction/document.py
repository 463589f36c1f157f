"""A report as plain data, which becomes a page or a JSON document."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TypeAlias

from matplotlib.figure import Figure
from pydantic import JsonValue

from layla_ref.experiments.results.statistics import Estimate
from layla_ref.reproduction.verdicts import Finding, Verdict

FORMAT = "layla-reproduction"
VERSION = 2


@dataclass(frozen=True)
class Number:
    """An estimate, and the format in which it is shown."""

    value: Estimate
    style: str = "z.2f"

    def __str__(self) -> str:
        mean, low, high = self.value.mean, self.value.low, self.value.high
        if low is None or high is None or f"{low:{self.style}}" == f"{high:{self.style}}":
            return f"{mean:{self.style}}"
        return f"{mean:{self.style}} [{low:{self.style}}, {high:{self.style}}]"


Cell: TypeAlias = str | Number


@dataclass(frozen=True)
class Table:
    """Rows under column headings."""

    name: str
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Judgement:
    """A table of verdicts."""

    name: str
    caption: str
    verdicts: Sequence[Verdict]


@dataclass(frozen=True)
class Picture:
    """A plot."""

    name: str
    caption: str
    figure: Figure


Block: TypeAlias = str | Table | Judgement | Picture
"""A string is a paragraph."""


@dataclass(frozen=True)
class Report:
    """A title, an opening, and sections by their headings."""

    title: str
    opening: Sequence[str]
    sections: dict[str, list[Block]]

    @property
    def blocks(self) -> list[Block]:
        """The content of all sections."""
        return [block for section in self.sections.values() for block in section]


def finding_text(finding: Finding) -> str:
    """A measurement beside its bar. Three decimals show which side of it a near miss is on."""
    check = finding.check
    if finding.value is None:
        return f"{check.condition}: {finding.outcome}"
    near = (
        0
        < min(abs(end - check.bar) for end in asdict(finding.value).values() if end is not None)
        < 0.01
    )
    number = Number(finding.value, "z.3f" if near else "z,.2f")
    return f"{check.condition}: {number} {check.relation} {check.bar:.3g} {finding.outcome}"


def as_data(report: Report, versions: dict[str, str]) -> dict[str, JsonValue]:
    """The content of ``report.json``. A number comes with the text that the page shows."""
    tables: dict[str, JsonValue] = {}
    verdicts: dict[str, JsonValue] = {}
    for block in report.blocks:
        if isinstance(block, Table):
            tables[block.name] = {
                "caption": block.caption,
                "columns": list(block.columns),
                "rows": [[_cell(cell) for cell in row] for row in block.rows],
            }
        elif isinstance(block, Judgement):
            verdicts[block.name] = [_verdict(verdict) for verdict in block.verdicts]
    return {
        "format": FORMAT,
        "version": VERSION,
        "versions": dict(versions),
        "title": report.title,
        "verdicts": verdicts,
        "tables": tables,
    }


def _cell(cell: Cell) -> JsonValue:
    return cell if isinstance(cell, str) else {**asdict(cell.value), "text": str(cell)}


def _verdict(verdict: Verdict) -> JsonValue:
    claim = verdict.claim
    return {
        "source": claim.source,
        "claim": claim.text,
        "rule": claim.rule,
        "verdict": verdict.word,
        "conditions": list(verdict.conditions),
        "thin": verdict.thin,
        "text": str(verdict),
        "checks": [
            {
                "condition": finding.check.condition,
                "value": None if finding.value is None else asdict(finding.value),
                "relation": finding.check.relation,
                "bar": finding.check.bar,
                "margin": finding.check.margin,
                "outcome": finding.outcome,
                "text": finding_text(finding),
            }
            for finding in verdict.findings
        ],
    }
