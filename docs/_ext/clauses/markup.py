"""The directives and the role that pages are written with."""

from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst.directives import unchanged_required
from sphinx.addnodes import pending_xref
from sphinx.util.docutils import SphinxDirective, SphinxRole
from sphinx.util.typing import OptionSpec

from clauses.domain import Specification
from clauses.records import Clause, Erratum, Passage


class Pending(nodes.General, nodes.Element):
    """Stands for something that can be written only once every page has been read."""


class _PassageDirective(SphinxDirective):
    required_arguments = 2
    final_argument_whitespace = True
    has_content = True

    def section(self, passage: Passage) -> list[nodes.Node]:
        """Record the passage, and lay it out as a section, so that it is in the contents."""
        Specification.of(self.env).passages.append(passage)
        self.env.note_reread()  # its links depend on files that Sphinx does not watch
        heading, _ = self.parse_inline(f"{passage.id} {passage.title}", lineno=self.lineno)
        section = nodes.section(ids=[passage.id], classes=["passage"])
        self.set_source_info(section)
        section += nodes.title("", "", *heading)
        section += Pending(kind="origin", passage=passage)
        section += self.parse_content_to_nodes()
        section += Pending(kind="evidence", passage=passage)
        return [section]

    def common_fields(self) -> tuple[str, str, str, str, int]:
        """The fields that every passage has."""
        passage_id, title = self.arguments
        return passage_id, title, self.options.get("source", ""), self.env.docname, self.lineno


class ClauseDirective(_PassageDirective):
    """``{clause} ID Title``, with a ``status`` and a ``source``."""

    option_spec: ClassVar[OptionSpec] = {"status": unchanged_required, "source": unchanged_required}

    def run(self) -> list[nodes.Node]:
        """Make the clause."""
        return self.section(Clause(*self.common_fields(), self.options.get("status", "")))


class ErratumDirective(_PassageDirective):
    """``{erratum} ID Title``, with a ``source`` and the name of its ``test``."""

    option_spec: ClassVar[OptionSpec] = {"source": unchanged_required, "test": unchanged_required}

    def run(self) -> list[nodes.Node]:
        """Make the erratum."""
        return self.section(Erratum(*self.common_fields(), self.options.get("test", "")))


class TableDirective(SphinxDirective):
    """``{clause-table}`` lists every clause, and ``{source-table} WORK`` those of each section."""

    optional_arguments = 1

    def run(self) -> list[nodes.Node]:
        """Leave room for the table."""
        self.env.note_reread()
        return [Pending(kind=self.name, work="".join(self.arguments))]


class ClauseRole(SphinxRole):
    """A link to a clause."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        """Leave the link for the domain to resolve."""
        link = pending_xref(
            refdomain=Specification.name,
            reftype="clause",
            reftarget=self.text,
            refdoc=self.env.docname,
            refwarn=True,
        )
        self.set_source_info(link)
        link += nodes.inline(self.text, self.text, classes=["clause-id"])
        return [link], []
