"""Plays the studies or the search, and writes the report."""

import json
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Unpack

from layla_ref.experiments.config.description import versions
from layla_ref.experiments.config.tables import match_name
from layla_ref.experiments.running.runner import Options
from layla_ref.formats.atomic import replacing
from layla_ref.formats.text import columns
from layla_ref.plots import save
from layla_ref.reproduction.document import Judgement, Picture, Report, Table, as_data
from layla_ref.reproduction.evidence import Evidence, placed, play
from layla_ref.reproduction.page import page
from layla_ref.reproduction.search import search_report
from layla_ref.reproduction.sections import reproduction
from layla_ref.reproduction.studies import SEARCH, STUDIES


def reproduce(
    out: Path,
    *,
    quick: bool = False,
    search: bool = False,
    only: Collection[str] = (),
    announce: Callable[[str], None] = lambda text: None,
    **options: Unpack[Options],
) -> tuple[Report, Path]:
    """Play what ``out`` lacks of all studies, or of ``only`` some, and report on all that it holds.

    Gives the report and its page. The JSON document has the same name, with the suffix ``.json``.
    """
    studies = SEARCH if search else STUDIES
    names = [study.name for study in studies]
    chosen = [match_name(name, names, "study") for name in only] or names
    points = [
        placed(study.name, name, experiment, out)
        for study in studies
        for name, experiment in study.points(quick).items()
    ]
    play([point for point in points if point.study in chosen], announce, **options)
    evidence = Evidence(points)
    report = search_report(evidence) if search else reproduction(evidence, quick)
    # A quick report has its own name, so that it never takes the place of a full one.
    file = out / f"{'search' if search else 'report'}{'-quick' * quick}.html"
    write(report, evidence, file)
    return report, file


def write(report: Report, evidence: Evidence, file: Path) -> None:
    """Write the page, the JSON document beside it, and each plot."""
    images = {}
    for block in report.blocks:
        if isinstance(block, Picture):
            image = file.with_name(f"{file.stem}-{block.name}.png")
            save(block.figure, image)
            images[block.name] = image.read_bytes()
    data = as_data(report, versions())
    data["runs"] = [
        {
            "study": study,
            "name": name,
            "directory": point.folder.relative_to(file.parent).as_posix(),
        }
        for (study, name), point in evidence.points.items()
        if name in evidence.names(study)
    ]
    texts = {
        file.with_suffix(".json"): json.dumps(data, indent=1, allow_nan=False) + "\n",
        file: page(report, images),
    }
    for path, text in texts.items():
        with replacing(path) as part:
            part.write_text(text, encoding="utf-8")


def summary_text(report: Report) -> str:
    """The verdicts for a terminal, or the tables of a report that has none."""
    judgements = [block for block in report.blocks if isinstance(block, Judgement)]
    parts = [
        "\n".join([each.caption, *(f"  {v.claim.text}\n    -> {v}" for v in each.verdicts)])
        for each in judgements
    ] or [_table_text(block) for block in report.blocks if isinstance(block, Table)]
    return "\n\n".join(parts)


def _table_text(table: Table) -> str:
    rows: Sequence[Sequence[str]] = [table.columns, *([*map(str, row)] for row in table.rows)]
    return f"{table.caption}\n{columns(rows)}"
