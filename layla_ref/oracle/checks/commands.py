"""Checking a port from start to verdict."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from math import ceil
from pathlib import Path
from typing import TypeAlias

from layla_ref.errors import InputError, require
from layla_ref.oracle.checks.cases import check_generated, check_stored, check_vectors
from layla_ref.oracle.checks.lockstep import check_lockstep
from layla_ref.oracle.checks.reports import as_text
from layla_ref.oracle.checks.runs import check_run, check_runs
from layla_ref.oracle.checks.session import Findings, Session, add_context, save_case
from layla_ref.oracle.checks.statistics import check_statistics
from layla_ref.oracle.checks.traces import judge_trace
from layla_ref.oracle.checks.verdict import Check, Failure, Report
from layla_ref.oracle.operations import OPERATIONS, PLAY, REPEATABLE, RUN
from layla_ref.oracle.protocol.client import Client
from layla_ref.oracle.protocol.messages import Declaration
from layla_ref.oracle.protocol.port import Port
from layla_ref.oracle.protocol.process import BrokenPortError, Process
from layla_ref.oracle.vectors import read_vectors
from layla_ref.oracle.versions import DIALECTS

LEVELS = {
    "vectors": check_vectors,
    "generated": check_generated,
    "lockstep": check_lockstep,
    "statistics": check_statistics,
    "runs": check_runs,
}

Subject: TypeAlias = Port | Sequence[str]
"""A port in this process, or the words of a command."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to check. The names are those of ``layla oracle check``."""

    seed: int = 0
    levels: Sequence[int] = (1, 2, 3, 4, 5)
    only: Sequence[str] = ()
    """Check just these operations, all of which the port must then support."""
    effort: int = 1
    """Multiplies the fresh cases, the rounds in lock-step and the number of runs."""
    expect_failure: Sequence[str] = ()
    """Clauses or operations that must fail."""
    fail_fast: bool = False
    timeout: float = 30.0
    """The seconds that a command has for each answer."""
    save_to: Path | None = None
    """The directory for the one-step cases of failures."""

    def __post_init__(self) -> None:
        require(self.seed >= 0, "seed must not be negative")
        require(set(self.levels) <= {1, 2, 3, 4, 5}, "a level must be from 1 to 5")
        require(1 <= self.effort <= 1000, "effort must be from 1 to 1,000")
        require(0 < self.timeout <= 86_400, "timeout must be above 0 and at most 86,400 seconds")
        for name in self.only:
            require(name in OPERATIONS, f"{name!r} is no operation; `layla oracle list` has them")
        clauses = {clause for each in OPERATIONS.values() for clause in each.clauses}
        for name in self.expect_failure:
            known = name in clauses or name in OPERATIONS
            require(known, f"{name!r} is no clause or operation that the oracle checks")


DEFAULTS = Options()


def check(port: Subject, options: Options = DEFAULTS) -> Report:
    """Judge a :class:`Port`, or a command given as a list of words (:clause:`ORACLE-7`)."""
    chosen = [level for number, level in enumerate(LEVELS.values(), 1) if number in options.levels]
    session = _run_session(port, options, lambda each: chain(*(level(each) for level in chosen)))
    if check_runs in chosen and not options.only and PLAY.name not in session.declared.operations:
        session.notes.append(
            f"The port does not offer {PLAY.name} (PROTO-7). So nothing checked exactly what its "
            "own loop does: the order in which seats act and observe, and the caches that it keeps "
            "from round to round outside the state."
        )
    return _report(session, options, options.seed)


def replay(path: Path, port: Subject, options: Options = DEFAULTS) -> Report:
    """Put the cases of a file, such as a saved failure, to a port (:clause:`ORACLE-6`)."""
    file = read_vectors(path)
    operation = OPERATIONS.get(file.operation, RUN)
    require(operation is not RUN, f"{path} names no operation that can be replayed")
    for case in file.cases:
        try:
            operation.answer(**case.input)
        except InputError as error:
            raise InputError(f"{path}, case {case.id!r:.60}: {error}") from None

    def ask_cases(session: Session) -> Iterator[None]:
        require(
            file.spec_version <= session.version,
            f"{path} is for version {file.spec_version}, and the port follows {session.version}",
        )
        if operation is not PLAY:
            check_stored(session, operation, file.cases, are_exact=False)
        for case in file.cases:
            if operation is PLAY and session.admits(PLAY, case.input):
                given = PLAY.complete(case.input, session.version)
                with session.start("runs", case.id) as checker:
                    check_run(session, checker, given, case.id)
        yield

    return _report(_run_session(port, options, ask_cases), options, None)


def check_trace(path: Path, options: Options = DEFAULTS) -> Report:
    """Judge a recorded trace (:clause:`ORACLE-5`)."""
    return _report(judge_trace(path, tuple(options.expect_failure)), options, None)


def assert_conforms(port: Subject, options: Options = DEFAULTS) -> Report:
    """For a test suite: :func:`check`, raising an ``AssertionError`` that holds the report."""
    __tracebackhide__ = True
    report = check(port, options)
    if not report.passed:
        raise AssertionError(f"\n{as_text(report)}")
    return report


@contextmanager
def _connect(port: Subject, timeout: float) -> Iterator[Client]:
    if isinstance(port, Port):
        yield Client(port.exchange)
    else:
        require(not isinstance(port, str), "give a command as a list of words")
        with closing(Process(port, timeout)) as process:
            yield Client(process.exchange)


def _run_session(
    port: Subject, options: Options, work: Callable[[Session], Iterable[None]]
) -> Session:
    with _connect(port, options.timeout) as client:
        nothing, seed, effort = Declaration(operations=()), options.seed, options.effort
        session = Session(nothing, options.expect_failure, client=client, seed=seed, effort=effort)
        try:
            declared = client.greet()
            chosen = [name for name in declared.operations if name in (options.only or OPERATIONS)]
            session.declared = declared.model_copy(update={"operations": tuple(chosen)})
            for _ in work(session):
                if options.fail_fast and session.has_failed():
                    break
        except BrokenPortError as error:
            name, given = client.last_request
            failure = Failure(clause="PROTO-5", message=str(error), operation=name)
            if name in REPEATABLE or name == PLAY.name:
                with suppress(InputError):  # The port's own last state may be no valid input.
                    add_context(failure, OPERATIONS[name], given, None)
            session.checks.append(Check(level="protocol", name=name, failure=failure))
    return session


def _problems(findings: Findings, options: Options) -> Iterator[str]:
    if not findings.checks:
        yield "nothing was checked: no declared operation is among those chosen"
    for name in options.only:
        if name not in findings.operations and not findings.has_failed():
            is_declared = name in findings.declared.operations
            cause = "the chosen levels and the port's dialects and version leave no case of it"
            cause = cause if is_declared else "the port does not declare it"
            yield f"{name} was not checked: {cause}"
    seen = [each for check in findings.checks for each in check.expected_failures]
    for name in options.expect_failure:
        if not any(name in (failure.clause, failure.operation) for failure in seen):
            yield f"{name} was expected to fail, and did not"
    for level in dict.fromkeys(check.level for check in findings.checks):
        checks, cap = [x for x in findings.checks if x.level == level], findings.profile.cap
        ambiguous, decisions = _ambiguity(checks)
        if ambiguous > ceil(cap * decisions) and not any(check.failure for check in checks):
            by_stage = sum((Counter(check.ambiguous_in) for check in checks), Counter[str]())
            ((stage, most),) = by_stage.most_common(1)
            yield (
                f"{ambiguous} of the {decisions} decisions at the level '{level}' were ambiguous, "
                f"{most} of them in {stage}, which is over the cap of {cap:.0%} (TOL-3)"
            )


def _ambiguity(checks: list[Check]) -> tuple[int, int]:
    """How many decisions were ambiguous, and how many there were (:clause:`TOL-3`)."""
    return sum(each.ambiguous for each in checks), sum(each.decisions for each in checks)


def _report(findings: Findings, options: Options, seed: int | None) -> Report:
    failures = [check.failure for check in findings.checks if check.failure]
    if options.save_to:
        for failure in failures:
            try:
                save_case(failure, findings.version, options.save_to)
            except (InputError, OSError) as error:  # The verdict matters more than the file.
                failure.message += f" (the case could not be saved: {error})"
    problems = list(_problems(findings, options))
    ambiguous, decisions = _ambiguity([each for each in findings.checks if not each.failure])
    levels = {check.level for check in findings.checks}
    due = [name for name, each in OPERATIONS.items() if each.since <= findings.version]
    return Report(
        spec_version=findings.version,
        passed=not failures and not problems,
        candidate=findings.declared.name[:100],
        profile=findings.declared.profile,
        seed=seed,
        first_failure=failures[0] if failures else None,
        problems=problems,
        ambiguous_share=ambiguous / max(decisions, 1),
        not_checked={
            "levels": [level for level in LEVELS if level not in levels],
            "dialects": [dialect for dialect in DIALECTS if dialect not in findings.dialects],
            "operations": [name for name in due if name not in findings.operations],
        },
        notes=list(dict.fromkeys(findings.notes)),
        checks=findings.checks,
    )
