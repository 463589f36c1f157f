"""Judging a recorded trace, for a port that runs elsewhere (:clause:`ORACLE-5`)."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, JsonValue, ValidationError

from layla_ref.errors import InputError, require
from layla_ref.oracle.examination import Examination, Sitting
from layla_ref.oracle.forms import Json
from layla_ref.oracle.operations import REPEATABLE, START, STEP
from layla_ref.oracle.protocol import Declaration, decoded, lines
from layla_ref.oracle.tolerances import ProfileName
from layla_ref.oracle.vocabulary import first_problem


class Header(BaseModel):
    """The first line of a trace."""

    format: Literal["layla-trace"]
    version: Literal[1]
    spec_version: Literal[1] = 1
    name: str = "unnamed"
    profile: ProfileName = "float64"


class Exchange(BaseModel):
    """Each further line: what the port was given, and what it made of it."""

    op: str
    input: dict[str, JsonValue]
    output: JsonValue


@contextmanager
def _at(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise InputError(f"{path}, line {number}: {first_problem(error)}") from None
    except InputError as error:
        raise InputError(f"{path}, line {number}: {error}") from None


def examine_trace(path: Path, expected: tuple[str, ...]) -> Examination:
    """Judge the lines of a trace in order, up to the first unexpected failure."""
    with path.open("rb") as stream, ExitStack() as open_checks:
        numbered = ((n, line) for n, line in enumerate(lines(stream), start=1) if line.strip())
        number, line = next(numbered, (1, b"{}"))
        with _at(path, number):
            header = Header.model_validate(decoded(line))
        declared = Declaration(name=header.name, profile=header.profile, operations=(*REPEATABLE,))
        exam = Examination(declared, expected)
        sitting = open_checks.enter_context(exam.sitting("trace", path.name))
        agents: dict[str, Json] = {}
        for number, line in numbered:
            with _at(path, number):
                exchange = Exchange.model_validate(decoded(line))
                if not _judged(exam, sitting, exchange, agents, f"line {number}"):
                    break
    return exam


def _judged(
    exam: Examination, sitting: Sitting, exchange: Exchange, agents: dict[str, Json], case: str
) -> bool:
    require(exchange.op in REPEATABLE, f"{exchange.op!r:.60} is no operation that a trace can hold")
    operation, seat = REPEATABLE[exchange.op], str(exchange.input.get("seat"))
    given = (agents.get(seat, {}) if operation is STEP else {}) | exchange.input
    goes_on = sitting.record(sitting.judged(operation, given, exchange.output, case, None))
    exam.admits(operation, given)
    if operation in (START, STEP) and isinstance(exchange.output, dict):
        lasting = {name: given[name] for name in ("action_counts", "settings")}
        agents[seat] = lasting | {"state": exchange.output.get("state")}
    return goes_on
