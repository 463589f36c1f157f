"""A verdict as text and as JUnit XML. Whatever a port said stays plain text in both."""

import json
import shlex
import textwrap
from collections.abc import Iterator
from xml.etree import ElementTree

from layla_ref.oracle.checks.verdict import Check, Failure, Report
from layla_ref.oracle.operations import OPERATIONS
from layla_ref.oracle.versions import Version

_WIDTH = 100
_LATER_FAILURES_SHOWN = 12


def _escape_controls(text: str) -> str:
    """Text with escapes in place of control characters other than line ends."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def _details(failure: Failure) -> Iterator[str]:
    yield f"{failure.clause}: {failure.message}"
    numbers = {"tolerance": failure.tolerance, "margin": failure.margin}
    facts = {
        **failure.model_dump(include={"operation", "stage", "case", "round", "agent"}),
        "sizes": ", ".join(f"{axis} {length}" for axis, length in failure.sizes.items()) or None,
        "field": failure.field,
        **{
            name: None if failure.expected is None else json.dumps(getattr(failure, name))
            for name in ("expected", "actual")
        },
        **{name: None if number is None else f"{number:.3g}" for name, number in numbers.items()},
        "replay": failure.saved and f"layla oracle replay {shlex.quote(failure.saved)} -- COMMAND",
    }
    yield from (f"  {name:<10} {fact}" for name, fact in facts.items() if fact is not None)


def _level_lines(checks: list[Check]) -> Iterator[str]:
    yield f"{'level':<12}{'checks':>7}{'failed':>8}{'cases':>8}{'decisions':>11}{'ambiguous':>11}"
    for level in dict.fromkeys(check.level for check in checks):
        rows = [
            (1, each.failure is not None, each.cases, each.decisions, each.ambiguous)
            for each in checks
            if each.level == level
        ]
        totals = (sum(column) for column in zip(*rows, strict=True))
        yield "{:<12}{:>7}{:>8}{:>8}{:>11}{:>11}".format(level, *totals)


def _brief(names: list[str], version: Version) -> str:
    """The names, with ``pom.*`` for a whole family of operations."""
    known = [name for name, operation in OPERATIONS.items() if operation.since <= version]
    partly = {name.partition(".")[0] for name in known if name not in names}
    families = (name.partition(".") for name in names)
    short = (
        head + dot + (tail if head in partly else "*" * len(dot)) for head, dot, tail in families
    )
    return ", ".join(dict.fromkeys(short))


def _verdict(report: Report) -> str:
    if report.first_failure:
        return f"FAILED, first at {report.first_failure.clause}"
    if not report.passed:
        return "FAILED"
    partly = any(report.not_checked.values()) or bool(report.notes)
    excused = any(check.expected_failures for check in report.checks)
    return "PASSED" + " what was checked" * partly + ", with expected failures" * excused


def _paragraphs(report: Report) -> Iterator[list[str]]:
    seed = "" if report.seed is None else f", seed {report.seed}"
    yield [f"{report.candidate!r} against version {report.spec_version}, {report.profile}{seed}"]
    if report.checks:
        share = f"{report.ambiguous_share:.2%} of the decisions were ambiguous."
        yield [*_level_lines(report.checks), share]
    yield [
        textwrap.fill(
            f"Not checked, {kind}: {_brief(names, report.spec_version)}",
            _WIDTH,
            subsequent_indent="  ",
        )
        for kind, names in report.not_checked.items()
        if names
    ]
    yield [textwrap.fill(f"Note: {note}", _WIDTH, subsequent_indent="  ") for note in report.notes]
    yield [
        f"Failed as expected: {failure.clause} in {check.level} {check.name}"
        for check in report.checks
        for failure in check.expected_failures
    ]
    failed = [(check, check.failure) for check in report.checks if check.failure]
    if failed:
        yield list(_details(failed[0][1]))
    later = [f"  {each.clause:<11}{check.level} {check.name}" for check, each in failed[1:]]
    if later:
        more = len(later) - _LATER_FAILURES_SHOWN
        rest = [f"  and {more} more"] if more > 0 else []
        yield ["Later failures, which may follow from it:", *later[:_LATER_FAILURES_SHOWN], *rest]
    yield [f"Problem: {problem}" for problem in report.problems]
    yield [_verdict(report)]


def as_text(report: Report) -> str:
    """The report for a terminal, with the verdict last (:clause:`ORACLE-7`)."""
    return _escape_controls("\n\n".join("\n".join(lines) for lines in _paragraphs(report) if lines))


def as_junit(report: Report) -> str:
    """A test case for each check and problem, and a skipped one for all that was not checked."""
    suite = ElementTree.Element(
        "testsuite", name=_escape_controls(f"layla oracle: {report.candidate}")
    )

    def add(group: str, name: str, outcome: str = "", text: str = "") -> None:
        case = ElementTree.SubElement(
            suite, "testcase", classname=group, name=_escape_controls(name)
        )
        if outcome:
            text = _escape_controls(text)
            ElementTree.SubElement(case, outcome, message=text.partition("\n")[0]).text = text

    for check in report.checks:
        if check.failure:
            add(check.level, check.name, "failure", "\n".join(_details(check.failure)))
        elif clauses := ", ".join(each.clause for each in check.expected_failures):
            add(check.level, check.name, "skipped", f"failed as expected: {clauses}")
        else:
            add(check.level, check.name)
    for problem in report.problems:
        add("verdict", problem, "failure", problem)
    for kind, names in report.not_checked.items():
        for name in names:
            add(kind, name, "skipped", "not checked")
    for note in report.notes:
        add("notes", note, "skipped", "not checked")
    suite.set("tests", str(len(suite)))
    suite.set("failures", str(len(suite.findall("*/failure"))))
    suite.set("skipped", str(len(suite.findall("*/skipped"))))
    suite.set("errors", "0")
    suites = ElementTree.Element("testsuites")
    suites.append(suite)
    ElementTree.indent(suites)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(suites, "unicode")}\n'
