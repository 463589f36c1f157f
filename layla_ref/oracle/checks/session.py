"""What all levels share: putting a question to the port, and keeping count."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from layla_ref.oracle.checks.judge import Judge
from layla_ref.oracle.checks.stages import step_failures
from layla_ref.oracle.checks.verdict import Check, Failure, Level
from layla_ref.oracle.forms.form import FormError, Json
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.operations import OPERATIONS, STEP
from layla_ref.oracle.operations.operation import Operation
from layla_ref.oracle.protocol.client import Client, RefusalError
from layla_ref.oracle.protocol.compact import apply_patches
from layla_ref.oracle.protocol.messages import Declaration, plain
from layla_ref.oracle.tolerances import PROFILES, Profile
from layla_ref.oracle.vectors import Case, VectorFile
from layla_ref.oracle.versions import Version


def add_context(failure: Failure, operation: Operation, given: Json, case: str | None) -> Failure:
    """A failure together with the question that led to it (:clause:`ORACLE-6`)."""
    inputs, sizes = operation.read_input(given)
    failure.operation, failure.input, failure.case = operation.name, plain(given), case
    failure.sizes = {x: sizes.lengths[x] for x in operation.longest_axes() if x in sizes.lengths}
    failure.agent = inputs.get("seat", failure.agent)
    if operation is STEP:
        state = inputs["state"]
        failure.round = int(state.control.utility.samples) + 1 + (inputs["observation"] is not None)
        for place in re.findall(r"links\[(\d+)\]", failure.field or "") or ["0"]:
            for link in state.links[int(place) :][:1]:
                _, failure.sizes["peer"], failure.sizes["ranks"] = link.beliefs.s2.p.shape
        failure.sizes |= {"links": len(state.links), "cases": inputs["settings"].lesson_size}
    return failure


@dataclass
class Checker:
    """One check in progress."""

    check: Check
    judge: Judge
    expected: Sequence[str] = ()

    def record(self, failures: Iterable[Failure]) -> bool:
        """Count one case, and say whether the check goes on."""
        self.check.cases += 1
        for failure in failures:
            if failure.clause not in self.expected and failure.operation not in self.expected:
                self.check.failure = failure
                return False
            if all(failure.clause != each.clause for each in self.check.expected_failures):
                self.check.expected_failures.append(failure)
        return True

    def failures(
        self, operation: Operation, given: Json, answer: Any, case: str, stored: Case | None = None
    ) -> Iterator[Failure]:
        """What is wrong with an answer, first things first. Patches in it are applied in place."""
        inputs, sizes = operation.read_input(given)
        found: Iterable[Failure | None]
        try:
            if operation is STEP and isinstance(answer, dict) and "state" in answer:
                answer["state"] = apply_patches(answer["state"], given["state"], "state")
            outputs = operation.read_output(answer, sizes)
        except FormError as error:
            clause = operation.clause_of(error.path, inputs)
            found = [Failure(clause=clause, field=error.path, message=f"in the output, {error}")]
        else:
            if operation is STEP:
                found = step_failures(self.judge, inputs, outputs)
            else:
                is_exact = stored and not stored.within
                exact = operation.read_output(stored.output, sizes) if stored and is_exact else None
                found = [self.judge.compare(operation, inputs, outputs, exact)]
        return (add_context(failure, operation, given, case) for failure in found if failure)

    def ask(
        self,
        client: Client,
        operation: Operation,
        given: Json,
        case: str,
        stored: Case | None = None,
    ) -> tuple[Any, Iterator[Failure]]:
        """The port's answer, or ``None`` if it refuses, and what is wrong with it."""
        try:
            answer = client.ask(operation.name, given)
        except RefusalError as error:
            clause = operation.clause_of("", operation.read_input(given)[0])
            failure = Failure(clause=clause, message=str(error))
            return None, iter([add_context(failure, operation, given, case)])
        return answer, self.failures(operation, given, answer, case, stored)


@dataclass
class Findings:
    """All the checks of one port, and what they covered."""

    declared: Declaration
    expected: Sequence[str] = ()
    checks: list[Check] = field(default_factory=list)
    operations: set[str] = field(default_factory=set)
    dialects: set[str] = field(default_factory=set)
    """These two hold what has really been asked."""
    notes: list[str] = field(default_factory=list)

    @property
    def profile(self) -> Profile:
        """The port's precision."""
        return PROFILES[self.declared.profile]

    @property
    def version(self) -> Version:
        """The version of the specification that the port follows."""
        return self.declared.spec_version

    def supports(self, operation: Operation) -> bool:
        """Whether the port has declared an operation, and its version has it."""
        return operation.name in self.declared.operations and operation.since <= self.version

    def admits(self, operation: Operation, given: Json) -> bool:
        """Whether the port has declared what this input needs. If so, that counts as checked."""
        dialect = operation.dialect_of(given)
        if not self.supports(operation) or (dialect and dialect not in self.declared.dialects):
            return False
        self.operations.add(operation.name)
        self.dialects.update([dialect] if dialect else [])
        return True

    @contextmanager
    def start(self, level: Level, name: str) -> Iterator[Checker]:
        """A new check, which is listed only if it gets a case."""
        check, judge = Check(level=level, name=name), Judge(self.profile, self.version)
        try:
            yield Checker(check, judge, self.expected)
        finally:
            check.decisions, check.ambiguous = judge.decisions, judge.ambiguous.total()
            check.ambiguous_in = dict(judge.ambiguous)
            if check.cases:
                self.checks.append(check)

    def has_failed(self, name: str | None = None) -> bool:
        """Whether any check has, or any of this name."""
        return any(check.failure and name in (None, check.name) for check in self.checks)


@dataclass(kw_only=True)
class Session(Findings):
    """The findings about a port that is running, and the means to ask it more."""

    client: Client
    seed: int = 0
    effort: int = 1

    def sampler(self, name: str) -> Sampler:
        """Random choices of its own for each check, so that leaving some out changes no other."""
        generator = np.random.default_rng([self.seed, crc32(name.encode())])
        return Sampler(generator, self.version, self.declared.dialects)


def round_to(profile: Profile, value: Any) -> Any:
    """JSON with its reals rounded to the profile's precision."""
    match value:
        case _ if profile.name == "float64":
            return value
        case float():
            return float(np.float32(value))
        case np.ndarray() if value.dtype.kind == "f":
            return value.astype(np.float32).astype(np.float64)
        case list():
            return [round_to(profile, item) for item in value]
        case dict():
            return {name: round_to(profile, item) for name, item in value.items()}
    return value


def save_case(failure: Failure, version: Version, directory: Path) -> None:
    """Write a failure's input to a vector file named by its content (:clause:`ORACLE-6`)."""
    if failure.operation is None or failure.input is None:
        return
    case = Case(
        id=failure.case or "saved",
        origin="generated",
        clauses=[failure.clause],
        catches=failure.message,
        input=failure.input,
        output=plain(OPERATIONS[failure.operation].answer(**failure.input)),
    )
    text = (
        VectorFile(spec_version=version, operation=failure.operation, cases=[case]).text().encode()
    )
    path = directory / f"{failure.operation}-{hashlib.sha256(text).hexdigest()[:8]}.json"
    directory.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text)
    failure.saved = str(path)
