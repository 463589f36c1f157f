"""What a check finds. These records are also the JSON report."""

from typing import Literal, TypeAlias

from pydantic import BaseModel, Field, JsonValue

from layla_ref.oracle.tolerances import ProfileName
from layla_ref.oracle.versions import Version

Level: TypeAlias = Literal[
    "vectors", "generated", "lockstep", "statistics", "runs", "trace", "protocol"
]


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
    sizes: dict[str, int] = {}
    """The length of each axis of the input."""
    field: str | None = None
    expected: JsonValue = None
    actual: JsonValue = None
    tolerance: float | None = None
    margin: float | None = None
    """By how much a real is outside its tolerance, or how far a decision was from its boundary."""
    input: dict[str, JsonValue] | None = Field(default=None, repr=False)
    """The case, in full."""
    saved: str | None = None
    """The file that holds it."""


class Check(BaseModel):
    """One operation or run at one level. It stops at its first unexpected failure."""

    level: Level
    name: str
    cases: int = 0
    decisions: int = 0
    ambiguous: int = 0
    ambiguous_in: dict[str, int] = {}
    """How many of the ambiguous decisions each operation or stage had."""
    failure: Failure | None = None
    expected_failures: list[Failure] = []
    """The first for each clause."""


class Report(BaseModel):
    """The verdict on a port (:clause:`ORACLE-7`). ``as_text(report)`` gives it as text."""

    version: Literal[1, 2] = 2
    spec_version: Version = 1
    """The version that the port follows."""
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
    notes: list[str] = []
    """What else the verdict says nothing about, in sentences."""
    checks: list[Check]
