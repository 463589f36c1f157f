"""Holds everything that the cross-reference knows, and resolves references to clauses."""

from functools import cached_property
from typing import cast

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.builders import Builder
from sphinx.domains import Domain
from sphinx.environment import BuildEnvironment
from sphinx.util.nodes import make_refnode

from clauses.claims import code_claims, mark_claims
from clauses.records import Claim, Clause, Erratum, Passage
from clauses.vectors import VectorFile, vector_files
from pysource.api import package_modules
from pysource.modules import Module, modules_in


class Specification(Domain):
    """The passages of the pages, and the claims on them."""

    name = "spec"
    label = "Specification"
    dangling_warnings = {"clause": "unknown clause %(target)s"}  # noqa: RUF012

    @classmethod
    def of(cls, env: BuildEnvironment) -> "Specification":
        """The specification of a build."""
        return cast("Specification", env.get_domain(cls.name))

    @property
    def passages(self) -> list[Passage]:
        """Clauses and errata in the order in which they were read, duplicates included."""
        return cast("list[Passage]", self.data.setdefault("passages", []))

    @cached_property
    def clauses(self) -> dict[str, Clause]:
        """The clauses by id, in reading order. Ask for what follows only once all is read."""
        order = {docname: place for place, docname in enumerate(self.env.collect_relations())}
        passages = sorted(self.passages, key=lambda passage: order.get(passage.docname, 0))
        return {passage.id: passage for passage in passages if isinstance(passage, Clause)}

    @cached_property
    def errata(self) -> list[Erratum]:
        """The errata."""
        return [passage for passage in self.passages if isinstance(passage, Erratum)]

    @cached_property
    def package(self) -> list[Module]:
        """The modules of the package."""
        return list(package_modules(self.env).values())

    @cached_property
    def suite(self) -> list[Module]:
        """The modules of the tests."""
        return list(modules_in(self.env.srcdir.resolve(), "tests").values())

    @cached_property
    def code(self) -> list[Claim]:
        """The claims of the package."""
        return [claim for module in self.package for claim in code_claims(module)]

    @cached_property
    def tests(self) -> list[Claim]:
        """The claims of the tests."""
        return [claim for module in self.suite for claim in mark_claims(module)]

    @cached_property
    def vectors(self) -> list[VectorFile]:
        """The files of test vectors."""
        return vector_files(self.env.srcdir.resolve(), self.env.config.clause_vectors)

    def counterexample(self, erratum: Erratum) -> list[Claim]:
        """The claims of an erratum's test."""
        place = (self.env.config.clause_errata_tests, erratum.test)
        return [claim for claim in self.tests if (str(claim.module.path), claim.name) == place]

    def errata_of(self, clause: str) -> list[Erratum]:
        """The errata that a clause deals with."""
        return [erratum for claimed, erratum in self._errata_by_clause if claimed == clause]

    @cached_property
    def _errata_by_clause(self) -> list[tuple[str, Erratum]]:
        return [(claim.clause, each) for each in self.errata for claim in self.counterexample(each)]

    def clear_doc(self, docname: str) -> None:
        """Forget a page that is about to be read again."""
        self.passages[:] = [passage for passage in self.passages if passage.docname != docname]

    def resolve_xref(
        self,
        env: BuildEnvironment,
        fromdocname: str,
        builder: Builder,
        typ: str,
        target: str,
        node: pending_xref,
        contnode: nodes.Element,
    ) -> nodes.reference | None:
        """Link to a clause. Sphinx warns if there is none."""
        if (clause := self.clauses.get(target)) is None:
            return None
        return make_refnode(builder, fromdocname, clause.docname, target, contnode, clause.title)

    def resolve_any_xref(self, *_: object, **__: object) -> list[tuple[str, nodes.reference]]:
        """A plain Markdown link never means a clause."""
        return []
