"""Pages that show code, tests and vectors, with each clause id a link back to its clause."""

import json
import re
from collections.abc import Iterator
from functools import partial
from html import escape

from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer
from sphinx.application import Sphinx

from clauses.domain import Specification
from clauses.records import CLAUSE_ID

TEMPLATE = "listing.html"
Page = tuple[str, dict[str, str], str]


def listings(app: Sphinx) -> Iterator[Page]:
    """A page for each module of the package, each test file with a claim and each vector file."""
    spec = Specification.of(app.env)
    formatter = HtmlFormatter(linenos="inline", linespans="L")
    claiming = {claim.module.path: claim.module for claim in spec.tests}
    for module in (*spec.package, *claiming.values()):
        code = highlight(module.text, PythonLexer(stripnl=False), formatter)
        body = _with_links(app, module.listing, code)
        yield module.listing, {"title": str(module.path), "body": body}, TEMPLATE
    for file in spec.vectors:
        link = partial(_with_links, app, file.listing)
        context = {"cases": file.cases, "link": link, "as_json": json.dumps}
        body = app.builder.templates.render("vectors.html", context)
        yield file.listing, {"title": str(file.path), "body": body}, TEMPLATE


def leave_out_navigation(
    app: Sphinx, pagename: str, template: str, context: dict[str, object], doctree: object
) -> None:
    """Listings show no sidebar, and the theme would spend most of the build on making one."""
    if template == TEMPLATE:
        del context["toctree"]


def _with_links(app: Sphinx, page: str, html: str) -> str:
    clauses = Specification.of(app.env).clauses

    def linked(match: re.Match[str]) -> str:
        if (clause := clauses.get(match[0])) is None:
            return match[0]
        address = f"{app.builder.get_relative_uri(page, clause.docname)}#{clause.id}"
        return f'<a href="{address}" title="{escape(clause.title)}">{clause.id}</a>'

    return re.sub(rf"\b{CLAUSE_ID}\b", linked, html)
