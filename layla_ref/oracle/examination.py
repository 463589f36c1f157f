"""What all levels share: putting a question, and keeping the books."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from pydantic import JsonValue

from layla_ref.oracle.boundaries import found
from layla_ref.oracle.candidate import Candidate, RefusalError
from layla_ref.oracle.forms import Json
from layla_ref.oracle.judge import Judge
from layla_ref.oracle.operation import Operation
from layla_ref.oracle.operations import OPERATIONS, STEP
from layla_ref.oracle.protocol import Declaration
from layla_ref.oracle.tolerances import PROFILES
from layla_ref.oracle.vectors import Case, VectorFile
from layla_ref.oracle.verdict import Check, Failure, Level


def located(failure: Failure, operation: str, given: Json, case: str | None) -> Failure:
    """A failure together with the question that led to it (:clause:`ORACLE-6`)."""
    place = {"operation": operation, "input": given, "case": case, "agent": given.get("seat")}
    if operation == STEP.name:
        seen = cast("int", found(given, "state.control.utility.samples"))
        place["round"] = int(seen) + (1 if given["observation"] is None else 2)
    return failure.model_copy(update=place)


@dataclass
class Sitting:
    """One check in progress."""

    check: Check
    judge: Judge
    expected: Sequence[str]

    def record(self, failures: Iterable[Failure]) -> bool:
        """Count one case, and say whether the check goes on."""
        self.check.cases += 1
        for failure in failures:
            if not self.is_expected(failure):
                self.check.failure = failure
                return False
            if all(failure.clause != each.clause for each in self.check.expected_failures):
                self.check.expected_failures.append(failure)
        return True

    def is_expected(self, failure: Failure) -> bool:
        """Whether the user named its clause or operation."""
        return failure.clause in self.expected or failure.operation in self.expected

    def judged(
        self, operation: Operation, given: Json, answer: JsonValue, case: str, stored: Case | None
    ) -> Iterator[Failure]:
        """What is wrong with an answer."""
        for failure in self.judge.failures(operation, given, answer, stored):
            yield located(failure, operation.name, given, case)

    def put(
        self,
        candidate: Candidate,
        operation: Operation,
        given: Json,
        case: str,
        stored: Case | None = None,
    ) -> tuple[JsonValue, Iterator[Failure]]:
        """The port's answer, and what is wrong with it."""
        try:
            answer = candidate.ask(operation.name, given)
        except RefusalError as error:
            clause = operation.clause_of("", operation.read_input(given)[0])
            failure = Failure(clause=clause, message=str(error))
            return None, iter([located(failure, operation.name, given, case)])
        return answer, self.judged(operation, given, answer, case, stored)


@dataclass
class Examination:
    """All the checks of one port."""

    declared: Declaration
    expected: Sequence[str] = ()
    checks: list[Check] = field(default_factory=list)
    operations: set[str] = field(default_factory=set)
    dialects: set[str] = field(default_factory=set)
    """These two hold what has really been asked."""

    def admits(self, operation: Operation, given: Json) -> bool:
        """Whether the port has declared what this input needs. If so, that counts as checked."""
        dialect = operation.dialect_of(given)
        if operation.name not in self.declared.operations:
            return False
        if dialect and dialect not in self.declared.dialects:
            return False
        self.operations.add(operation.name)
        self.dialects.update([dialect] if dialect else [])
        return True

    @contextmanager
    def sitting(self, level: Level, name: str) -> Iterator[Sitting]:
        """A new check, which is listed only if it gets a case."""
        check, judge = Check(level=level, name=name), Judge(PROFILES[self.declared.profile])
        try:
            yield Sitting(check, judge, self.expected)
        finally:
            check.decisions, check.ambiguous = judge.decisions, judge.ambiguous
            if check.cases:
                self.checks.append(check)

    def has_failed(self, name: str | None = None) -> bool:
        """Whether any check has, or any of this name."""
        return any(check.failure and name in (None, check.name) for check in self.checks)


def save(failure: Failure, directory: Path) -> None:
    """Write a failure's one-step case to a file named by its content (:clause:`ORACLE-6`)."""
    if failure.operation is None or failure.input is None:
        return
    case = Case(
        id=failure.case or "saved",
        origin="generated",
        clauses=[failure.clause],
        catches=failure.message,
        input=failure.input,
        output=OPERATIONS[failure.operation].answer(**failure.input),
    )
    text = VectorFile(operation=failure.operation, cases=[case]).text().encode()
    path = directory / f"{failure.operation}-{hashlib.sha256(text).hexdigest()[:8]}.json"
    directory.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text)
    failure.saved = str(path)
