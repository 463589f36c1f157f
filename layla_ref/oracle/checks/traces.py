"""Judging a recorded trace, for a port that runs elsewhere (:clause:`ORACLE-5`)."""

import fnmatch
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from layla_ref.errors import InputError, require
from layla_ref.oracle.checks.session import Checker, Findings
from layla_ref.oracle.forms.form import Json, first_problem
from layla_ref.oracle.operations import REPEATABLE, START, STEP
from layla_ref.oracle.operations.operation import version_of_settings
from layla_ref.oracle.operations.soccer import EXPECT
from layla_ref.oracle.protocol.messages import Declaration, decode, read_lines
from layla_ref.oracle.tolerances import ProfileName
from layla_ref.oracle.versions import Version

_WITHIN = {
    "UE-1": "encoding.encode layout.case network.forward network.gradient network.train samples.*",
    "AGENT-2": "exploration.* agent.draws agent.started",
    "SE-1": "encoding.opponents rules.* evolution.*",
    "SE-2": "encoding.decode",
    "S2-1": "profile.count gains.extremes gains.update",
    **dict.fromkeys(("UNPROF-1", "UNPROF-2", "PROFILED-1", "PROFILED-2"), "pom.add"),
    **dict.fromkeys(("VAL-2", "VAL-3"), "values.reply"),
    "DEC-7": "decide.choose choice.best choice.pick",
    "EXPL-4": "choice.uniform",
    "AGENT-6": "network.new beliefs.new soccer.neighbours",
}
"""For the clause of a stage, the smaller operations whose formulas its result depends on."""


class Header(BaseModel):
    """The first line of a trace."""

    format: Literal["layla-trace"]
    version: Literal[1]
    spec_version: Version = 1
    name: str = "unnamed"
    profile: ProfileName = "float64"


class Exchange(BaseModel):
    """Each further line: what the port was given, and what it made of it."""

    op: str
    input: dict[str, Any]
    output: Any


@contextmanager
def _at(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise InputError(f"{path}, line {number}: {first_problem(error)}") from None
    except InputError as error:
        raise InputError(f"{path}, line {number}: {error}") from None


def judge_trace(path: Path, expected: tuple[str, ...]) -> Findings:
    """Judge the lines of a trace in order, up to the first unexpected failure."""
    with path.open("rb") as stream, ExitStack() as open_checks:
        numbered = ((n, line) for n, line in enumerate(read_lines(stream), 1) if line.strip())
        number, line = next(numbered, (1, b"{}"))
        with _at(path, number):
            header = Header.model_validate(decode(line))
        findings = Findings(Declaration(**dict(header), operations=(*REPEATABLE,)), expected)
        checker = open_checks.enter_context(findings.start("trace", path.name))
        agents: dict[str, Json] = {}
        for number, line in numbered:
            with _at(path, number):
                exchange = Exchange.model_validate(decode(line))
                if not _judge_line(findings, checker, exchange, agents, f"line {number}"):
                    break
    patterns = " ".join(_WITHIN.get(clause, "") for clause in checker.judge.clauses).split()
    inner = {name for pattern in patterns for name in fnmatch.filter(REPEATABLE, pattern)}
    findings.operations |= {*checker.judge.operations, *inner}
    if STEP.name in findings.operations and EXPECT.name not in findings.operations:
        findings.notes.append(
            "No step of this trace consulted a neighbour, so SOCDECIDENEXT was not checked. "
            "Trace a window from later in the run."
        )
    return findings


def _within_appraisal(settings: Json) -> set[str]:
    """The operations that no trace shows, but on which a consulted link's results depend."""
    names = {"decide.terms"}
    if settings.get("gain_reading") == "relative":
        names = {"decide.relative", "gains.typical"}
    if settings.get("evidence") == "payoffs":
        names |= {"evidence.payoffs", "gains.typical"}
    return names


def _judge_line(
    findings: Findings, checker: Checker, exchange: Exchange, agents: dict[str, Json], case: str
) -> bool:
    require(exchange.op in REPEATABLE, f"{exchange.op!r:.60} is no operation that a trace can hold")
    operation, seat = REPEATABLE[exchange.op], str(exchange.input.get("seat"))
    given = (agents.get(seat, {}) if operation is STEP else {}) | exchange.input
    require(
        max(operation.since, version_of_settings(given)) <= findings.version,
        'this needs version 2, so the first line must have "spec_version": 2',
    )
    appraisals = checker.judge.operations[EXPECT.name]
    goes_on = checker.record(checker.failures(operation, given, exchange.output, case))
    findings.admits(operation, given)
    if operation is STEP and checker.judge.operations[EXPECT.name] > appraisals:
        findings.operations |= _within_appraisal(given["settings"])
    if operation in (START, STEP) and isinstance(exchange.output, dict):
        lasting = {name: given[name] for name in ("action_counts", "settings")}
        agents[seat] = lasting | {"state": exchange.output.get("state")}
    return goes_on
