"""The messages between the oracle and a port."""

from collections.abc import Iterator
from typing import BinaryIO

from pydantic import BaseModel, ConfigDict
from pydantic_core import from_json, to_json

from layla_ref.errors import InputError, require
from layla_ref.oracle.forms.form import Json
from layla_ref.oracle.protocol.compact import pack, unpack
from layla_ref.oracle.tolerances import ProfileName
from layla_ref.oracle.versions import DIALECTS, Dialect, Version

MAX_LINE = 2**28
"""The most bytes in one message (:clause:`PROTO-4`)."""


class Declaration(BaseModel):
    """What a port says of itself in answer to ``hello`` (:clause:`PROTO-2`)."""

    model_config = ConfigDict(frozen=True)

    name: str = "unnamed"
    spec_version: Version = 1
    profile: ProfileName = "float64"
    dialects: tuple[Dialect, ...] = DIALECTS
    compact: bool = False
    operations: tuple[str, ...]


def decode(line: bytes) -> Json:
    """The object on one line (:clause:`PROTO-1`, :clause:`PROTO-4`)."""
    require(len(line) <= MAX_LINE, f"the line is over the limit of {MAX_LINE:,} bytes")
    try:
        # This parser refuses nesting beyond 200 levels. NaN is left for the forms, which say where.
        message = from_json(line.removeprefix(b"\xef\xbb\xbf"))
    except ValueError as error:
        raise InputError(f"the line is not JSON ({error}): {line[:80].strip()!r}") from None
    require(isinstance(message, dict), f"the line is not a JSON object: {line[:80].strip()!r}")
    return {name: unpack(value) for name, value in message.items()}


def encode(message: object, compact: bool = False) -> bytes:
    """One line. Arrays may stand for lists."""
    return to_json(message, fallback=pack if compact else lambda array: array.tolist()) + b"\n"


def plain(message: Json) -> Json:
    """A copy with nested lists in place of arrays."""
    return dict(from_json(encode(message)))


def read_lines(stream: BinaryIO) -> Iterator[bytes]:
    """The lines of a stream, with those over the limit cut short just past it."""
    while line := stream.readline(MAX_LINE + 1):
        yield line
        while len(line) > MAX_LINE and not line.endswith(b"\n"):
            line = stream.readline(MAX_LINE + 1)
