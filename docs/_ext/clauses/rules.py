"""What must hold between the specification, the code, the tests and the vectors."""

import ast
import re
from collections.abc import Iterator

from clauses.citations import cited_sections
from clauses.claims import tests_of
from clauses.domain import Specification
from clauses.records import CLAUSE_ID, STATUSES, Passage, Problem
from pysource.modules import Definition, Module, is_public


def problems(spec: Specification) -> Iterator[Problem]:
    """Every breach of a rule."""
    yield from _malformed_passages(spec)
    yield from _unsupported_clauses(spec)
    yield from _unknown_ids(spec)
    yield from _unproven_errata(spec)
    for module in spec.package:
        if _is_normative(spec, module):
            yield from _missing_counterparts(spec, module)
            yield from _unspecified_code(spec, module)


def _malformed_passages(spec: Specification) -> Iterator[Problem]:
    first: dict[str, Passage] = {}
    for passage in spec.passages:
        if not re.fullmatch(CLAUSE_ID, passage.id):
            yield _at(passage, "is not an id such as POM-4")
        if first.setdefault(passage.id, passage) is not passage:
            yield _at(passage, f"is already defined in {first[passage.id].docname}")
        for work, section in cited_sections(passage.source):
            if section not in spec.env.config.clause_sources.get(work, ()):
                yield _at(passage, f"has the source '{passage.source}', which is no known section")


def _unsupported_clauses(spec: Specification) -> Iterator[Problem]:
    implemented, tested = ({claim.clause for claim in side} for side in (spec.code, spec.tests))
    for clause in spec.clauses.values():
        if clause.status not in STATUSES:
            yield _at(clause, f"has the status '{clause.status}', not one of {', '.join(STATUSES)}")
        if clause.status in {"stated", "corrected"} and clause.source == "none":
            yield _at(clause, f"is {clause.status} but has no source")
        if clause.id not in implemented:
            yield _at(clause, "has no code")
        if clause.id not in tested:
            yield _at(clause, "has no test")
        if clause.status == "corrected" and not spec.errata_of(clause.id):
            yield _at(clause, "is corrected, but no erratum's test shows the printed form to fail")


def _unknown_ids(spec: Specification) -> Iterator[Problem]:
    for claim in (*spec.code, *spec.tests):
        if claim.clause not in spec.clauses:
            yield Problem(f"{claim.module.path}:{claim.line}", f"unknown clause {claim.clause}")
    for file in spec.vectors:
        for case in file.cases:
            for clause in sorted(case.clauses - spec.clauses.keys()):
                yield Problem(f"{file.path}:{case.id}", f"unknown clause {clause}")


def _unproven_errata(spec: Specification) -> Iterator[Problem]:
    path = spec.env.config.clause_errata_tests
    for erratum in spec.errata:
        if not spec.counterexample(erratum):
            yield _at(erratum, f"needs a test '{erratum.test}' in {path} that claims a clause")
    listed = {erratum.test for erratum in spec.errata}
    for module in spec.suite:
        for test in tests_of(module):
            if str(module.path) == path and test not in listed:
                yield Problem(f"{path}:{module.definitions[test].lineno}", f"{test} has no erratum")


def _is_normative(spec: Specification, module: Module) -> bool:
    config = spec.env.config
    return any(module.path.match(pattern) for pattern in config.clause_normative) and not any(
        module.path.match(pattern) for pattern in config.clause_exempt
    )


def _missing_counterparts(spec: Specification, module: Module) -> Iterator[Problem]:
    inner = module.path.relative_to(spec.env.config.api_package)
    page, tests = "spec" / inner.with_suffix(".md"), "tests" / inner.with_stem(f"test_{inner.stem}")
    for path in (page, tests):
        if not inner.stem.startswith("_") and not (spec.env.srcdir / path).is_file():
            yield Problem(f"{module.path}:1", f"this normative module has no {path}")


def _unspecified_code(spec: Specification, module: Module) -> Iterator[Problem]:
    claimed = {claim.name for claim in spec.code if claim.module is module and claim.name}
    for name, node in module.definitions.items():
        owner = name.rpartition(".")[0]
        if is_public(name) and _needs_clause(node) and not claimed & {name, owner}:
            yield Problem(f"{module.path}:{node.lineno}", f"{name} is normative but has no clause")


def _needs_clause(node: Definition) -> bool:
    """A class is judged by its public methods. One with none needs a clause unless a record."""
    if isinstance(node, ast.FunctionDef):
        return True
    methods = {member.name for member in node.body if isinstance(member, ast.FunctionDef)}
    return bool(methods - {"__post_init__"}) and not any(map(is_public, methods))


def _at(passage: Passage, message: str) -> Problem:
    return Problem((passage.docname, passage.line), f"{passage.id} {message}")
