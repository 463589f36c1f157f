"""What a check finds. These records are also the JSON report."""

from typing import Literal, TypeAlias

from pydantic import BaseModel, JsonValue

from layla_ref.oracle.tolerances import ProfileName

SPEC_VERSION: Literal[1] = 1

Level: TypeAlias = Literal["vectors", "generated", "lockstep", "statistics", "trace", "protocol"]


class Failure(BaseModel):
    """One departure from the specification (:clause:`ORACLE-6`)."""

    clause: str
    message: str
    operation: str | None = None
    stage: str | None = None
    """In a step, the smaller operation that went wrong."""
    case: str | None = None
    round: int | None = None
    """The round whose action the step was to choose."""
    agent: int | None = None
    """The agent's seat."""
    field: str | None = None
    expected: JsonValue = None
    actual: JsonValue = None
    tolerance: float | None = None
    margin: float | None = None
    """By how much a real is outside its tolerance, or how far a decision was from its boundary."""
    input: dict[str, JsonValue] | None = None
    """The one-step case."""
    saved: str | None = None
    """The file that holds it."""


class Check(BaseModel):
    """One operation or run at one level. It stops at its first unexpected failure."""

    level: Level
    name: str
    cases: int = 0
    decisions: int = 0
    ambiguous: int = 0
    failure: Failure | None = None
    expected_failures: list[Failure] = []
    """The first for each clause."""


class Report(BaseModel):
    """The verdict on a port (:clause:`ORACLE-7`)."""

    version: Literal[1] = 1
    spec_version: Literal[1] = SPEC_VERSION
    passed: bool
    candidate: str
    profile: ProfileName
    seed: int | None
    first_failure: Failure | None
    problems: list[str]
    """Reasons to fail that lie in no single check."""
    ambiguous_share: float
    not_checked: dict[str, list[str]]
    """The levels, dialects and operations that the verdict says nothing about."""
    checks: list[Check]
