"""The oracle's side of the exchange with a port."""

from collections.abc import Callable

from pydantic import JsonValue, ValidationError

from layla_ref.errors import InputError
from layla_ref.oracle import vectors
from layla_ref.oracle.forms import Json
from layla_ref.oracle.operations import OPERATIONS, REPEATABLE
from layla_ref.oracle.process import BrokenPortError
from layla_ref.oracle.protocol import Declaration, decoded, encoded
from layla_ref.oracle.vocabulary import first_problem


class RefusalError(Exception):
    """The port answered a request with an error object."""


class Candidate:
    """A port under test."""

    def __init__(self, exchange: Callable[[bytes], bytes]) -> None:
        self._exchange = exchange
        self._asked = 0
        self.last_request: tuple[str, Json] = ("hello", {})

    def ask(self, operation: str, given: Json) -> JsonValue:
        """The port's output for an input (:clause:`PROTO-1`)."""
        self._asked += 1
        self.last_request = operation, given
        line = self._exchange(encoded({"id": self._asked, "op": operation, "input": given}))
        try:
            response = decoded(line)
        except InputError as error:
            raise BrokenPortError(f"in the port's output, {error}") from None
        if (identity := response.get("id")) != self._asked:
            raise BrokenPortError(f"the port answered id {self._asked} with id {identity!r:.60}")
        if refusal := response.get("error"):
            cause = refusal.get("message", refusal) if isinstance(refusal, dict) else refusal
            raise RefusalError(f"the port answered with an error: {cause!s:.1000}")
        if "output" not in response:
            raise RefusalError("the port's response has neither an output nor an error")
        return response["output"]

    def declaration(self) -> Declaration:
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
        return declared

    def _answers(self, operation: str) -> bool:
        try:
            self.ask(operation, vectors.shipped(operation).cases[0].input)
        except RefusalError:
            return False
        return True
