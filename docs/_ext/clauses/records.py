"""What the cross-reference is made of."""

from dataclasses import dataclass

from pysource.modules import Module

CLAUSE_ID = r"[A-Z][A-Z0-9]*(?:-[A-Z][A-Z0-9]*)*-[0-9]+"
STATUSES = ("stated", "corrected", "reconstructed", "extension")


@dataclass(frozen=True)
class Passage:
    """A numbered part of a page. Its id is also its anchor."""

    id: str
    title: str
    source: str
    docname: str
    line: int


@dataclass(frozen=True)
class Clause(Passage):
    """A rule of the specification."""

    status: str


@dataclass(frozen=True)
class Erratum(Passage):
    """A false claim or slip in a source. Its clauses are those that its test claims."""

    test: str


@dataclass(frozen=True)
class Claim:
    """A piece of code says that it implements a clause, or a test that it checks one."""

    clause: str
    module: Module
    name: str
    """The function or class within the module; empty for the module as a whole."""
    line: int


@dataclass(frozen=True)
class Problem:
    """A reason to fail the build."""

    location: str | tuple[str, int]
    """``file:line``, or a page and a line."""
    message: str
