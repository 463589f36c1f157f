"""Fills in the parts of pages that are generated: evidence, and the tables."""

from collections.abc import Iterable, Sequence

from docutils import nodes
from sphinx.application import Sphinx

from clauses.citations import cited_sections
from clauses.links import Line, Links, joined, words
from clauses.markup import Pending
from clauses.records import Clause, Erratum, Passage


def fill_in(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Replace what was left pending."""
    links = Links(app.builder, docname)
    for node in list(doctree.findall(Pending)):
        match node["kind"], node.get("passage"):
            case "origin", Passage() as passage:
                node.replace_self(_origin(passage))
            case "evidence", Clause() as clause:
                node.replace_self(_clause_evidence(links, clause))
            case "evidence", Erratum() as erratum:
                node.replace_self(_erratum_evidence(links, erratum))
            case "clause-table", _:
                node.replace_self(_clause_table(links))
            case "source-table", _:
                work = node["work"]
                node.replace_self(_source_table(links, work, app.config.clause_sources[work]))


def _status(clause: Clause) -> Line:
    return words(clause.status, "status", f"status-{clause.status}")


def _source(passage: Passage) -> Line:
    text = "Not in the sources" if passage.source == "none" else f"Source: {passage.source}"
    return words(text, "origin")


def _origin(passage: Passage) -> nodes.paragraph:
    status = _status(passage) if isinstance(passage, Clause) else []
    return nodes.paragraph(
        "", "", *joined(filter(None, [status, _source(passage)]), " "), classes=["origin"]
    )


def _clause_evidence(links: Links, clause: Clause) -> nodes.field_list:
    return _fields(
        Code=links.code(clause.id),
        Tests=links.tests(clause.id),
        Vectors=links.vectors(clause.id),
        Errata=[links.passage(erratum) for erratum in links.spec.errata_of(clause.id)],
    )


def _erratum_evidence(links: Links, erratum: Erratum) -> nodes.field_list:
    claims, clauses = links.spec.counterexample(erratum), links.spec.clauses
    return _fields(
        Clauses=[links.passage(clauses[each.clause]) for each in claims if each.clause in clauses],
        Test=[links.test(claim) for claim in claims[:1]],
    )


def _clause_table(links: Links) -> nodes.table:
    rows = (
        [
            [
                links.passage(clause),
                words(clause.title),
                _status(clause),
                _source(clause),
            ],
            links.code(clause.id),
            links.tests(clause.id),
            links.vectors(clause.id),
        ]
        for clause in links.spec.clauses.values()
    )
    return _table(["Clause", "Code", "Tests", "Vectors"], rows, "clause-table")


def _source_table(links: Links, work: str, sections: dict[str, str]) -> nodes.table:
    def citing(passages: Iterable[Passage], section: str) -> list[Line]:
        return [
            joined([links.passage(passage), words(passage.title)], " ")
            for passage in passages
            if (work, section) in cited_sections(passage.source)
        ]

    rows = (
        [
            [words(f"{section} {title}")],
            citing(links.spec.clauses.values(), section),
            citing(links.spec.errata, section),
        ]
        for section, title in sections.items()
    )
    return _table(["Section", "Clauses", "Errata"], rows, "source-table")


def _fields(**fields: list[Line]) -> nodes.field_list:
    listed = nodes.field_list(classes=["evidence"])
    for name, lines in fields.items():
        if lines:
            body = nodes.field_body("", nodes.paragraph("", "", *joined(lines, " \N{MIDDLE DOT} ")))
            listed += nodes.field("", nodes.field_name("", name), body)
    return listed


def _table(head: Sequence[str], rows: Iterable[list[list[Line]]], style: str) -> nodes.table:
    """A row is a list of cells, and a cell a list of lines."""

    def row(cells: Iterable[list[Line]]) -> nodes.row:
        paragraphs = ([nodes.paragraph("", "", *line) for line in cell] for cell in cells)
        return nodes.row("", *(nodes.entry("", *cell) for cell in paragraphs))

    group = nodes.tgroup("", *(nodes.colspec(colwidth=1) for _ in head), cols=len(head))
    group += nodes.thead("", row([words(name)] for name in head))
    group += nodes.tbody("", *map(row, rows))
    return nodes.table("", group, classes=[style])
