"""Reads a source such as ``1999, sections 3.2.2 and 4; 2000, Utility Engine``."""

import re


def cited_sections(source: str) -> list[tuple[str, str]]:
    """The work and section of each citation. What follows a section, such as a step, is dropped."""
    if source == "none":
        return []
    cited = []
    for citation in source.split("; "):
        work, place, *_ = *re.sub(r" \(.*?\)", "", citation).split(", "), ""
        numbered = re.fullmatch(r"sections? (.*)", place)
        cited += [(work, part) for part in (numbered[1].split(" and ") if numbered else [place])]
    return cited
