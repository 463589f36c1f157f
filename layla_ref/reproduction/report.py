"""Plays the studies, and writes the report."""

import json
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Unpack

from layla_ref.experiments.config.description import versions
from layla_ref.experiments.config.tables import match_name
from layla_ref.experiments.running.runner import Options
from layla_ref.formats.atomic import replacing
from layla_ref.formats.text import columns
from layla_ref.plots import save
from layla_ref.reproduction.document import Judgement, Picture, Report, Table, as_data
from layla_ref.reproduction.evidence import Evidence, play, points_of
from layla_ref.reproduction.page import page
from layla_ref.reproduction.sections import build_report
from layla_ref.reproduction.studies import STUDIES


def reproduce(
    out: Path,
    *,
    quick: bool = False,
    only: Collection[str] = (),
    announce: Callable[[str], None] = lambda text: None,
    **options: Unpack[Options],
) -> tuple[Report, Path]:
    """Play what ``out`` lacks of all studies, or of ``only`` some, and report on all that it holds.

    Gives the report and its page. The JSON document has the same name, with the suffix ``.json``.
    """
    names = [study.name for study in STUDIES]
    chosen = [match_name(name, names, "study") for name in only] or names
    points = [point for study in STUDIES for point in points_of(study, quick, out)]
    play([point for point in points if point.study.name in chosen], announce, **options)
    evidence = Evidence(points)
    report = build_report(evidence, quick)
    # A quick report has its own name, so that it never takes the place of a full one.
    file = out / ("report-quick.html" if quick else "report.html")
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
        if name in evidence.played(study)
    ]
    texts = {
        file.with_suffix(".json"): json.dumps(data, indent=1, allow_nan=False) + "\n",
        file: page(report, images),
    }
    for path, text in texts.items():
        with replacing(path) as part:
            part.write_text(text, encoding="utf-8")


def summary_text(report: Report) -> str:
    """The verdicts and then the table of the presets, for a terminal."""
    verdicts, tables = [], []
    for block in report.blocks:
        if isinstance(block, Judgement):
            lines = [f"  {each.claim.text}\n    -> {each}" for each in block.verdicts]
            verdicts.append("\n".join([block.caption, *lines]))
        elif isinstance(block, Table) and block.name == "sizes":
            rows = [block.columns, *([*map(str, row)] for row in block.rows)]
            tables.append(f"{block.caption}\n{columns(rows)}")
    return "\n\n".join([*verdicts, *tables])
