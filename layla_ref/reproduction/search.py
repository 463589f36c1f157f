"""The report on the search for the default settings."""

from layla_ref.reproduction import measures
from layla_ref.reproduction.document import Block, Report
from layla_ref.reproduction.evidence import Evidence
from layla_ref.reproduction.sections import SCORE, SCORING, extent, with_data
from layla_ref.reproduction.tabulate import by_game, crossed, distinct, shown

_METHOD = (
    "Each row changes the settings at the top of its stage's experiment file. The seeds are from "
    "1000 up, and the reproduction uses none of them. Heavy randomisation would only imitate "
    "random play, so a setting counts only if the social layer makes 90% of the decisions."
)


def search_report(evidence: Evidence) -> Report:
    """A section for each stage."""
    stages = distinct(study for study, _ in evidence.points)
    sections = {stage: with_data(_stage(evidence, stage)) for stage in stages}
    return Report(
        "The search for LAYLA's default settings",
        [SCORING, _METHOD],
        {**sections, "What was played": [extent(evidence)]},
    )


def _stage(evidence: Evidence, stage: str) -> list[Block]:
    games, share = by_game(evidence, stage), shown(measures.social_share, ".0%")
    return [
        crossed(stage, f"The scores of {stage}.", "Settings", games, SCORE),
        crossed(
            f"{stage}-social", "The social layer's share of decisions.", "Settings", games, share
        ),
    ]
