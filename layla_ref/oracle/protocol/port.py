"""The port's side of the exchange."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import BinaryIO

from layla_ref.errors import InputError
from layla_ref.oracle.operations import OPERATIONS
from layla_ref.oracle.protocol.messages import Declaration, decode, encode, read_lines
from layla_ref.oracle.tolerances import ProfileName
from layla_ref.oracle.versions import DIALECTS, SPEC_VERSION, Dialect, Version


@dataclass(frozen=True)
class Port:
    """An implementation in Python, to be checked in this process or served as a command.

    Args:
        operations: A function for each operation. It takes the input's fields by name, as JSON
            values, and gives a mapping of the output's, in which numpy arrays may stand for lists.
        name: For the report.
        profile: The precision that it computes in.
        dialects: The sources that it follows.
        spec_version: The version of the specification that it follows.
        compact: Whether its functions may get large arrays as read-only numpy arrays, not lists.
    """

    operations: Mapping[str, Callable[..., Mapping[str, object]]]
    name: str = "unnamed"
    profile: ProfileName = "float64"
    dialects: Sequence[Dialect] = DIALECTS
    spec_version: Version = 1
    compact: bool = False

    def exchange(self, request: bytes) -> bytes:
        """The response to a request, which is an error object if it fails (:clause:`PROTO-1`)."""
        identity = None
        try:
            message = decode(request)
            if not isinstance(given := message.get("id"), float) or math.isfinite(given):
                identity = given if isinstance(given, int | float | str) else None
            with redirect_stdout(sys.stderr):
                output = self._output(message.get("op"), message.get("input", {}))
            return encode({"id": identity, "output": output}, message.get("compact") is True)
        except Exception as error:  # A port's own faults are findings, not reasons to stop.
            cause = str(error) if isinstance(error, InputError) else repr(error)
            return encode({"id": identity, "error": {"message": cause[:1000]}})

    def _output(self, name: object, given: object) -> Mapping[str, object]:
        if name == "hello":
            facts = {each: getattr(self, each) for each in Declaration.model_fields}
            return facts | {"operations": list(self.operations)}
        if not isinstance(name, str) or name not in self.operations:
            raise InputError(f"op is {name!r:.60}, which is not among those that 'hello' lists")
        if not isinstance(given, dict):
            raise InputError("input must be an object")
        return self.operations[name](**given)

    def serve(self, requests: BinaryIO | None = None, responses: BinaryIO | None = None) -> None:
        """Answer requests until they end; by default those on standard input."""
        responses = responses or sys.stdout.buffer
        for request in read_lines(requests or sys.stdin.buffer):
            if request.strip():
                responses.write(self.exchange(request))
                responses.flush()


REFERENCE = Port(
    {name: operation.answer for name, operation in OPERATIONS.items()},
    "layla-ref",
    spec_version=SPEC_VERSION,
    compact=True,
)
"""The normative code as a port."""
