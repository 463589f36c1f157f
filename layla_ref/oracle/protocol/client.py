"""The oracle's side of the exchange."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from layla_ref.errors import InputError
from layla_ref.oracle import vectors
from layla_ref.oracle.forms.form import Json, first_problem
from layla_ref.oracle.operations import OPERATIONS, REPEATABLE
from layla_ref.oracle.protocol.messages import Declaration, decode, encode
from layla_ref.oracle.protocol.process import BrokenPortError


class RefusalError(Exception):
    """The port answered a request with an error object."""


class Client:
    """Sends requests to a port, and reads its responses."""

    def __init__(self, exchange: Callable[[bytes], bytes]) -> None:
        self._exchange = exchange
        self._asked = 0
        self._compact = False
        self.last_request: tuple[str, Json] = ("hello", {})

    def ask(self, operation: str, given: Json) -> Any:
        """The port's output for an input (:clause:`PROTO-1`)."""
        self._asked += 1
        self.last_request = operation, given
        envelope = {"id": self._asked, "op": operation} | (
            {"compact": True} if self._compact else {}
        )
        line = self._exchange(encode({**envelope, "input": given}, self._compact))
        try:
            response = decode(line)
        except InputError as error:
            raise BrokenPortError(f"in the port's output, {error}") from None
        if not isinstance(identity := response.get("id"), int | float) or identity != self._asked:
            raise BrokenPortError(f"the port answered id {self._asked} with id {identity!r:.60}")
        if not isinstance(refusal := response.get("error"), str | dict) or not refusal:
            if "output" not in response:
                raise RefusalError("the port's response has neither an output nor an error")
            return response["output"]
        cause = refusal.get("message", refusal) if isinstance(refusal, dict) else refusal
        raise RefusalError(f"the port answered with an error: {cause!s:.1000}")

    def greet(self) -> Declaration:
        """What the port supports: what it says, or else what it answers (:clause:`PROTO-2`)."""
        try:
            declared = Declaration.model_validate(self.ask("hello", {}))
        except RefusalError:
            return Declaration(operations=tuple(filter(self._answers, REPEATABLE)))
        except ValidationError as error:
            problem = first_problem(error)
            raise BrokenPortError(f"the port's answer to hello is not valid: {problem}") from None
        if unknown := set(declared.operations) - OPERATIONS.keys():
            raise BrokenPortError(f"the port declares the unknown operation {min(unknown)!r:.60}")
        self._compact = declared.compact
        return declared

    def _answers(self, operation: str) -> bool:
        for case in vectors.shipped_cases(operation, 1)[:1]:
            with suppress(RefusalError):
                self.ask(operation, case.input)
                return True
        return False
