"""Checking a port from start to verdict."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain
from math import ceil
from pathlib import Path
from typing import TypeAlias

from layla_ref.errors import InputError, require
from layla_ref.oracle import vectors
from layla_ref.oracle.candidate import Candidate
from layla_ref.oracle.cases import fresh_cases, stored_cases
from layla_ref.oracle.examination import Examination, located, save
from layla_ref.oracle.lockstep import lockstep_runs
from layla_ref.oracle.operations import OPERATIONS, REPEATABLE
from layla_ref.oracle.process import BrokenPortError, Process
from layla_ref.oracle.protocol import DIALECTS, Declaration, Port
from layla_ref.oracle.reports import as_text
from layla_ref.oracle.statistics import free_runs
from layla_ref.oracle.tolerances import PROFILES
from layla_ref.oracle.traces import examine_trace
from layla_ref.oracle.verdict import Check, Failure, Report

LEVELS = ("vectors", "generated", "lockstep", "statistics")

Subject: TypeAlias = Port | Sequence[str]
"""A port in this process, or the words of a command."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to check. The names are those of ``layla oracle check``."""

    seed: int = 0
    levels: Sequence[int] = (1, 2, 3, 4)
    only: Sequence[str] = ()
    """Check just these operations."""
    effort: int = 1
    """Multiplies the fresh cases, the rounds in lock-step and the free runs."""
    expect_failure: Sequence[str] = ()
    """Clauses or operations that must fail."""
    fail_fast: bool = False
    timeout: float = 30.0
    """The seconds that a command has for each answer."""
    save_to: Path | None = None
    """The directory for the one-step cases of failures."""

    def __post_init__(self) -> None:
        require(self.seed >= 0, "seed must not be negative")
        require(set(self.levels) <= {1, 2, 3, 4}, "a level must be 1, 2, 3 or 4")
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
    """Judge a port at the chosen levels (:clause:`ORACLE-7`)."""

    def levels(exam: Examination, candidate: Candidate) -> Iterator[None]:
        random = (exam, candidate, options.seed, options.effort)
        every = (
            stored_cases(exam, candidate),
            *(level(*random) for level in (fresh_cases, lockstep_runs, free_runs)),
        )
        return chain.from_iterable(every[level - 1] for level in sorted(set(options.levels)))

    return _report(_examined(port, options, levels), options, options.seed)


def replay(path: Path, port: Subject, options: Options = DEFAULTS) -> Report:
    """Put the cases of a file, such as a saved failure, to a port (:clause:`ORACLE-6`)."""
    file = vectors.read(path)
    require(file.operation in REPEATABLE, f"{path} names no operation that can be replayed")
    operation = REPEATABLE[file.operation]
    for case in file.cases:
        try:
            operation.answer(**case.input)
        except InputError as error:
            raise InputError(f"{path}, case {case.id!r:.60}: {error}") from None

    def cases(exam: Examination, candidate: Candidate) -> Iterator[None]:
        with exam.sitting("vectors", operation.name) as sitting:
            for case in (case for case in file.cases if exam.admits(operation, case.input)):
                if not sitting.record(sitting.put(candidate, operation, case.input, case.id)[1]):
                    break
        yield

    return _report(_examined(port, options, cases), options, None)


def check_trace(path: Path, options: Options = DEFAULTS) -> Report:
    """Judge a recorded trace (:clause:`ORACLE-5`)."""
    return _report(examine_trace(path, tuple(options.expect_failure)), options, None)


def assert_conforms(port: Subject, options: Options = DEFAULTS) -> Report:
    """For a test suite: :func:`check`, raising an ``AssertionError`` that holds the report."""
    __tracebackhide__ = True
    report = check(port, options)
    if not report.passed:
        raise AssertionError(f"\n{as_text(report)}")
    return report


@contextmanager
def _connected(port: Subject, timeout: float) -> Iterator[Candidate]:
    if isinstance(port, Port):
        yield Candidate(port.exchange)
    else:
        require(not isinstance(port, str), "give a command as a list of words")
        with closing(Process(port, timeout)) as process:
            yield Candidate(process.exchange)


def _examined(
    port: Subject, options: Options, work: Callable[[Examination, Candidate], Iterator[None]]
) -> Examination:
    exam = Examination(Declaration(operations=()), options.expect_failure)
    with _connected(port, options.timeout) as candidate:
        try:
            declared = candidate.declaration()
            chosen = [name for name in declared.operations if name in (options.only or OPERATIONS)]
            exam.declared = declared.model_copy(update={"operations": tuple(chosen)})
            for _ in work(exam, candidate):
                if options.fail_fast and exam.has_failed():
                    break
        except BrokenPortError as error:
            name, given = candidate.last_request
            failure = Failure(clause="PROTO-5", message=str(error), operation=name)
            if name in REPEATABLE:
                failure = located(failure, name, given, None)
            exam.checks.append(Check(level="protocol", name=name, failure=failure))
    return exam


def _problems(exam: Examination, options: Options) -> Iterator[str]:
    if not exam.checks:
        yield "nothing was checked: no declared operation is among those chosen"
    seen = [each for check in exam.checks for each in check.expected_failures]
    for name in options.expect_failure:
        if not any(name in (failure.clause, failure.operation) for failure in seen):
            yield f"{name} was expected to fail, and did not"
    cap = PROFILES[exam.declared.profile].cap
    for level in dict.fromkeys(check.level for check in exam.checks):
        ambiguous, decisions = _ambiguity([each for each in exam.checks if each.level == level])
        if ambiguous > ceil(cap * decisions):
            yield (
                f"{ambiguous} of the {decisions} decisions at the level '{level}' were ambiguous, "
                f"which is over the cap of {cap:.0%} (TOL-3)"
            )


def _ambiguity(checks: list[Check]) -> tuple[int, int]:
    """How many decisions were ambiguous, and how many there were (:clause:`TOL-3`)."""
    return sum(each.ambiguous for each in checks), sum(each.decisions for each in checks)


def _report(exam: Examination, options: Options, seed: int | None) -> Report:
    failures = [check.failure for check in exam.checks if check.failure]
    if options.save_to:
        for failure in failures:
            try:
                save(failure, options.save_to)
            except (InputError, OSError) as error:  # The verdict matters more than the file.
                failure.message += f" (the case could not be saved: {error})"
    problems, (ambiguous, decisions) = list(_problems(exam, options)), _ambiguity(exam.checks)
    levels = {check.level for check in exam.checks}
    return Report(
        passed=not failures and not problems,
        candidate=exam.declared.name[:100],
        profile=exam.declared.profile,
        seed=seed,
        first_failure=failures[0] if failures else None,
        problems=problems,
        ambiguous_share=ambiguous / max(decisions, 1),
        not_checked={
            "levels": [level for level in LEVELS if level not in levels],
            "dialects": [dialect for dialect in DIALECTS if dialect not in exam.dialects],
            "operations": [name for name in OPERATIONS if name not in exam.operations],
        },
        checks=exam.checks,
    )
