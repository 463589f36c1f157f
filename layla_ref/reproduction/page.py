"""A report as one HTML file that needs no other. It is built as a tree, so text stays text."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from layla_ref.reproduction.document import (
    Judgement,
    Number,
    Picture,
    Report,
    Table,
    finding_text,
)

_STYLE = Path(__file__).with_name("page.css")


def page(report: Report, images: Mapping[str, bytes]) -> str:
    """The page, given the PNG of each picture."""
    html = Element("html", lang="en")
    head, body = SubElement(html, "head"), SubElement(html, "body")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    _add(head, "title", report.title)
    _add(head, "style", _STYLE.read_text(encoding="utf-8"))
    _add(body, "h1", report.title)
    for paragraph in report.opening:
        _add(body, "p", paragraph)
    contents = SubElement(body, "nav")
    for number, (heading, blocks) in enumerate(report.sections.items(), 1):
        _add(contents, "a", heading, href=f"#section-{number}")
        _add(body, "h2", heading, id=f"section-{number}")
        for block in blocks:
            match block:
                case str():
                    _add(body, "p", block)
                case Table():
                    _table(body, block)
                case Judgement():
                    _judgement(body, block)
                case Picture():
                    source = f"data:image/png;base64,{b64encode(images[block.name]).decode()}"
                    SubElement(_figure(body, block.caption), "img", src=source, alt=block.caption)
    return f"<!DOCTYPE html>\n{tostring(html, encoding='unicode', method='html')}\n"


def _add(parent: Element, tag: str, text: str, style: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, {"class": style, **attributes} if style else attributes)
    element.text = text
    return element


def _figure(body: Element, caption: str) -> Element:
    figure = SubElement(body, "figure")
    _add(figure, "figcaption", caption)
    return figure


def _rows_under(body: Element, caption: str, columns: Sequence[str]) -> Element:
    table = SubElement(_figure(body, caption), "table")
    header = SubElement(SubElement(table, "thead"), "tr")
    for column in columns:
        _add(header, "th", column)
    return SubElement(table, "tbody")


def _table(body: Element, table: Table) -> None:
    rows = _rows_under(body, table.caption, table.columns)
    for cells in table.rows:
        row = SubElement(rows, "tr")
        for cell in cells:
            _add(row, "td", str(cell), "number" if isinstance(cell, Number) else "")


def _judgement(body: Element, judgement: Judgement) -> None:
    rows = _rows_under(body, judgement.caption, ["Statement", "Verdict", "Evidence"])
    for verdict in judgement.verdicts:
        row = SubElement(rows, "tr", {"class": "verdict"})
        _add(_add(row, "td", verdict.claim.text), "small", verdict.claim.source)
        _add(row, "td", str(verdict), "thin" if verdict.thin else verdict.word.replace(" ", "-"))
        findings = SubElement(_add(row, "td", verdict.claim.rule), "ul")
        for finding in verdict.findings:
            _add(findings, "li", finding_text(finding), finding.outcome.replace(" ", "-"))
