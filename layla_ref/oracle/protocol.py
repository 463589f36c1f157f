"""The messages between the oracle and a port, and the port's side of the exchange."""

import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import BinaryIO, Literal

from pydantic import BaseModel, ConfigDict, JsonValue
from pydantic_core import from_json, to_json

from layla_ref.errors import InputError, require
from layla_ref.oracle.operation import Dialect
from layla_ref.oracle.operations import OPERATIONS
from layla_ref.oracle.tolerances import ProfileName
from layla_ref.oracle.verdict import SPEC_VERSION

MAX_LINE = 2**26
"""The most bytes in one message (:clause:`PROTO-4`)."""

DIALECTS: tuple[Dialect, ...] = ("paper", "slides")


class Declaration(BaseModel):
    """What a port says of itself in answer to ``hello`` (:clause:`PROTO-2`)."""

    model_config = ConfigDict(frozen=True)

    name: str = "unnamed"
    spec_version: Literal[1] = SPEC_VERSION
    profile: ProfileName = "float64"
    dialects: tuple[Dialect, ...] = DIALECTS
    operations: tuple[str, ...]


def decoded(line: bytes) -> dict[str, JsonValue]:
    """The object on one line (:clause:`PROTO-1`, :clause:`PROTO-4`)."""
    require(len(line) <= MAX_LINE, f"the line is over the limit of {MAX_LINE:,} bytes")
    try:
        # This parser refuses nesting beyond 200 levels. NaN is left for the forms, which say where.
        message = from_json(line.removeprefix(b"\xef\xbb\xbf"))
    except ValueError as error:
        raise InputError(f"the line is not JSON ({error}): {line[:80].strip()!r}") from None
    require(isinstance(message, dict), f"the line is not a JSON object: {line[:80].strip()!r}")
    return dict(message)


def encoded(message: object) -> bytes:
    """One line. Arrays may stand for lists."""
    return to_json(message, fallback=lambda array: array.tolist()) + b"\n"


def lines(stream: BinaryIO) -> Iterator[bytes]:
    """The lines of a stream, with those over the limit cut short just past it."""
    while line := stream.readline(MAX_LINE + 1):
        yield line
        while len(line) > MAX_LINE and not line.endswith(b"\n"):
            line = stream.readline(MAX_LINE + 1)


@dataclass(frozen=True)
class Port:
    """An implementation in Python, to be checked in this process or served as a command.

    Each function takes an operation's input fields by name, as JSON values, and gives a mapping
    of its output fields, in which numpy arrays may stand for lists.
    """

    operations: Mapping[str, Callable[..., Mapping[str, object]]]
    name: str = "unnamed"
    profile: ProfileName = "float64"
    dialects: Sequence[Dialect] = DIALECTS

    def exchange(self, request: bytes) -> bytes:
        """The response to a request, which is an error object if it fails (:clause:`PROTO-1`)."""
        identity: JsonValue = None
        try:
            message = decoded(request)
            if not isinstance(given := message.get("id"), float) or math.isfinite(given):
                identity = given if isinstance(given, int | float | str) else None
            with redirect_stdout(sys.stderr):
                output = self._output(message.get("op"), message.get("input", {}))
            return encoded({"id": identity, "output": output})
        except Exception as error:  # A port's own faults are findings, not reasons to stop.
            cause = str(error) if isinstance(error, InputError) else repr(error)
            return encoded({"id": identity, "error": {"message": cause[:1000]}})

    def _output(self, name: JsonValue, given: JsonValue) -> Mapping[str, object]:
        if name == "hello":
            facts = {"name": self.name, "profile": self.profile, "dialects": list(self.dialects)}
            return {**facts, "spec_version": SPEC_VERSION, "operations": list(self.operations)}
        if not isinstance(name, str) or name not in self.operations:
            raise InputError(f"op is {name!r:.60}, which is not among those that 'hello' lists")
        if not isinstance(given, dict):
            raise InputError("input must be an object")
        return self.operations[name](**given)

    def serve(self, requests: BinaryIO | None = None, responses: BinaryIO | None = None) -> None:
        """Answer requests until they end; by default those on standard input."""
        responses = responses or sys.stdout.buffer
        for request in lines(requests or sys.stdin.buffer):
            if request.strip():
                responses.write(self.exchange(request))
                responses.flush()


REFERENCE = Port({name: each.answer for name, each in OPERATIONS.items()}, "layla-ref")
"""The normative code as a port."""
