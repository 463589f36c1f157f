"""Writes the links from a page to clauses and to their evidence."""

from collections.abc import Iterable, Sequence

from docutils import nodes
from sphinx.builders import Builder
from sphinx.util.nodes import make_refnode

from clauses.domain import Specification
from clauses.records import Claim, Passage

Line = list[nodes.Node]


class Links:
    """Links as they must read on one page."""

    def __init__(self, builder: Builder, docname: str) -> None:
        self.spec = Specification.of(builder.env)
        self._builder = builder
        self._docname = docname

    def passage(self, passage: Passage) -> Line:
        """To a clause or an erratum."""
        label = nodes.inline("", passage.id, classes=["clause-id"])
        return [self._link(passage.docname, passage.id, label, passage.title)]

    def code(self, clause: str) -> list[Line]:
        """To the source and the API entry of all that implements a clause."""
        lines: list[Line] = []
        for claim in self.spec.code:
            if claim.clause == clause:
                short_name = nodes.literal("", claim.name or claim.module.path.name)
                line: Line = [self._source(claim, short_name)]
                name = f"{claim.module.name}.{claim.name}".rstrip(".")
                if entry := self._builder.env.domains.python_domain.objects.get(name):
                    label = nodes.inline("", "API", classes=["api-link"])
                    line.append(self._link(entry.docname, entry.node_id, label, name))
                lines.append(line)
        return lines

    def tests(self, clause: str) -> list[Line]:
        """To the source of each test of a clause, or of each file that is marked as a whole."""
        return [self.test(claim) for claim in self.spec.tests if claim.clause == clause]

    def test(self, claim: Claim) -> Line:
        """To a test, whose name is read as a sentence."""
        sentence = claim.name.removeprefix("test_").replace("_", " ")
        return [self._source(claim, nodes.inline("", sentence or f"all of {claim.module.path}"))]

    def vectors(self, clause: str) -> list[Line]:
        """To the first vector for a clause in each file, with their number."""
        lines: list[Line] = []
        for file in self.spec.vectors:
            if cases := [case.id for case in file.cases if clause in case.clauses]:
                link = self._link(
                    file.listing, cases[0], nodes.literal("", file.path.stem), ", ".join(cases)
                )
                lines.append([link, *words(f" ({len(cases)})")])
        return lines

    def _source(self, claim: Claim, label: nodes.Node) -> nodes.reference:
        module = claim.module
        return self._link(module.listing, f"L-{claim.line}", label, f"{module.path}:{claim.line}")

    def _link(self, page: str, anchor: str, label: nodes.Node, hint: str) -> nodes.reference:
        return make_refnode(self._builder, self._docname, page, anchor, label, hint)


def words(text: str, *classes: str) -> Line:
    """Plain text."""
    return [nodes.inline("", text, classes=list(classes))]


def joined(lines: Iterable[Sequence[nodes.Node]], separator: str = ", ") -> Line:
    """Several lines as one."""
    return [node for line in lines for node in (nodes.Text(separator), *line)][1:]
