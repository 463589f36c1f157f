"""Results as text for a terminal."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from layla_ref.experiments.running.recorder import final_rounds
from layla_ref.experiments.config.tables import Table
from layla_ref.games.lines import cooperation_score

if TYPE_CHECKING:
    from layla_ref.experiments.results.results import Group, Results


def printable(text: str) -> str:
    """Text from a file, with any control character written out."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def columns(rows: Sequence[Sequence[str]]) -> str:
    """Rows of text, aligned under the first. A column with nothing below that is left out."""
    cells = [
        [printable(cell) for cell in column]
        for column in zip(*rows, strict=True)
        if any(column[1:])
    ]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in cells]
    return "\n".join("   ".join(row).rstrip() for row in zip(*padded, strict=True))


def value_text(value: object) -> str:
    """A value of a sweep."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def point_text(varied: Table) -> str:
    """What sets a point of a sweep apart."""
    return ", ".join(f"{key} = {value_text(value)}" for key, value in varied.items())


def group_text(kind: str, seats: Sequence[int]) -> str:
    """A kind and the seats that it fills."""
    return (
        f"{kind}, seat {seats[0]}" if len(seats) == 1 else f"{kind}, seats {seats[0]}-{seats[-1]}"
    )


def line_values(results: "Results") -> dict[str, float]:
    """The reference lines that the game has."""
    return {name: value for name, value in asdict(results.lines).items() if value is not None}


def summary_text(points: Sequence["Results"]) -> str:
    """The summary table of an experiment, or of all the points of a sweep."""
    first = points[0].experiment
    rounds = _span([each.experiment.rounds for each in points], "round")
    seeds = _span([len(each.seeds) for each in points], "seed")
    final = _span([final_rounds(each.experiment.rounds) for each in points], "round")
    heading = [
        f"{printable(first.name)}: {rounds}, {seeds}",
        *map(printable, first.note.splitlines()),
        f"Mean payoff per agent and round over the last {final}"
        + ("." if seeds == "1 seed" else ", with 95% intervals over seeds."),
    ]
    rows = [("", "", "payoff", "cooperation score")]
    for place, results in enumerate(points):
        point = point_text(results.experiment.varied) if len(points) > 1 else ""
        rows += [(point * (row == 0), *cells) for row, cells in enumerate(_agent_rows(results))]
        # Points that share their lines show them once, after the last.
        if place + 1 == len(points) or points[place + 1].lines != results.lines:
            rows += [("", *cells) for cells in _line_rows(results)]
    parts = ["\n".join(heading), columns(rows)]
    if len(points) == 1:
        parts.append(_details(points[0]))
    if any(results.explored_late for results in points):
        parts.append("Some agents were still exploring in the scored rounds: play more rounds.")
    return "\n\n".join(parts)


def _agent_rows(results: "Results") -> list[tuple[str, str, str]]:
    def row(name: str, group: "Group") -> tuple[str, str, str]:
        score = group.score
        if score is None:
            return name, str(group.payoff), ""
        interval = "" if score.low is None else f" [{score.low:z.2f}, {score.high:z.2f}]"
        return name, str(group.payoff), f"{score.mean:z.2f}{interval}"

    summary = results.summary
    rows = [row(group_text(group.kind, group.seats), group) for group in summary.groups]
    return rows if len(rows) == 1 else [*rows, row("all agents", summary.society)]


def _line_rows(results: "Results") -> list[tuple[str, str, str]]:
    rows = []
    for name, value in line_values(results).items():
        score = cooperation_score(value, results.lines)
        rows.append((f"{name} line", f"{value:.4g}", "" if score is None else f"{score:z.2f}"))
    return rows


def _details(results: "Results") -> str:
    summary = results.summary
    lines = [f"Worst-off agent: {summary.worst_off}"]
    if summary.fairness is not None:
        lines.append(f"Fairness (Jain's index): {summary.fairness}")
    if summary.decisions is not None:
        shares = ", ".join(f"{layer} {share:.0%}" for layer, share in summary.decisions.items())
        lines.append(f"Decisions by layer, over all rounds: {shares}")
    return "\n".join(lines)


def _span(counts: Sequence[int], unit: str) -> str:
    least, most = min(counts), max(counts)
    return f"{least:,}{f' to {most:,}' * (most > least)} {unit}{'s' * (most > 1)}"
