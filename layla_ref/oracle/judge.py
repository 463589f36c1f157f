"""Holding one answer against the reference's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import NamedTuple, cast

import numpy as np
from pydantic import JsonValue

from layla_ref.errors import InputError
from layla_ref.oracle.boundaries import changed, found
from layla_ref.oracle.forms import FormError, Json, Leaf, indexed
from layla_ref.oracle.operation import Operation, Stage, Values
from layla_ref.oracle.tolerances import FLOAT32, Profile, Quantity
from layla_ref.oracle.vectors import Case
from layla_ref.oracle.verdict import Failure
from layla_ref.social.pom import NEGLIGIBLE

_GRID = 256
_MOST_ALTERNATIVES = 1000


class Mismatch(NamedTuple):
    """The first number of an answer that is too far from the reference's."""

    path: str
    expected: JsonValue
    actual: JsonValue
    difference: float | None
    tolerance: float
    clause: str | None = None


def mismatch(
    given: Iterable[Leaf], expected: Iterable[Leaf], actual: Iterable[Leaf], profile: Profile
) -> Mismatch | None:
    """Compare two outputs of the given input, array by array (:clause:`TOL-1`)."""
    expected, largest = list(expected), None
    # Lists and nulls give a leaf for their own shape first, so the two cannot get out of step.
    for (path, quantity, due), (_, _, got) in zip(expected, actual, strict=True):
        if due.shape != got.shape:
            return Mismatch(f"{path} (shape)", list(due.shape), list(got.shape), None, 0)
        if due.tobytes() == got.tobytes():
            continue
        largest = largest or _largest([*given, *expected])
        tolerance, clause = profile.tolerance(quantity, largest[quantity]), None
        difference = np.abs(due.astype(np.float64) - got)
        wrong = ~(difference <= tolerance)
        if quantity is Quantity.PROBABILITY and got.ndim == 3 and not wrong.any():
            wrong = (due == 0) & (got != 0) & (difference < NEGLIGIBLE / 2)
            tolerance, clause = 0, "POM-5"
        if wrong.any():
            at = np.unravel_index(wrong.argmax(), wrong.shape)
            both = due[at].item(), got[at].item()
            return Mismatch(indexed(path, at), *both, float(difference[at]), tolerance, clause)
    return None


def _largest(leaves: list[Leaf]) -> dict[Quantity, float]:
    largest: dict[Quantity, float] = defaultdict(float)
    for _, quantity, numbers in leaves:
        if quantity is not Quantity.DISCRETE:
            largest[quantity] = max(largest[quantity], float(np.abs(numbers).max(initial=0)))
    return largest


@dataclass
class _Question:
    """One input, and the outputs that are asked about."""

    operation: Operation
    inputs: Values
    names: Iterable[str]
    profile: Profile

    def differs(self, expected: Values, actual: Values) -> Mismatch | None:
        given = self.operation.input.leaves(self.inputs, "")
        return mismatch(given, self._leaves(expected), self._leaves(actual), self.profile)

    def _leaves(self, outputs: Values) -> Iterator[Leaf]:
        for name in self.names:
            yield from self.operation.gives[name].leaves(outputs[name], name)

    def nudges(self, band: float) -> dict[str, list[object]]:
        """The other values of each input that has any."""
        boundaries = self.operation.boundaries.items()
        nudges = {path: list(nudge(found(self.inputs, path), band)) for path, nudge in boundaries}
        return {path: values for path, values in nudges.items() if values}

    def answers(self, changes: Iterable[Mapping[str, object]]) -> Iterator[Values]:
        """The reference's answers to changed inputs, leaving out those that are not valid."""
        for change in changes:
            with suppress(InputError):
                inputs: object = self.inputs
                for path, value in change.items():
                    inputs = changed(inputs, path, value)
                yield self.operation.computed(cast("Values", inputs))

    def is_near_boundary(self, expected: Values, band: float) -> bool:
        nudges = self.nudges(band)
        ends = [{path: each[end] for path, each in nudges.items()} for end in (0, -1) if nudges]
        return any(self.differs(expected, other) for other in self.answers(ends))

    def is_exact(self) -> bool:
        """Whether the inputs are short binary fractions, and nothing is rounded on such."""
        leaves = self.operation.input.leaves(self.inputs, "")
        return self.operation.exact_on_grid and all(
            ((numbers * _GRID % 1 == 0) & (np.abs(numbers) <= _GRID)).all()
            for _, quantity, numbers in leaves
            if quantity is not Quantity.DISCRETE
        )

    def permits(self, actual: Values) -> bool:
        nudges = self.nudges(self.profile.band)
        options = product(*([found(self.inputs, path), *each] for path, each in nudges.items()))
        changes = (dict(zip(nudges, option, strict=True)) for option in options)
        others = self.answers(islice(changes, _MOST_ALTERNATIVES))
        return any(not self.differs(other, actual) for other in others)

    def margin(self, expected: Values) -> float | None:
        """About the least relative error in an input that would change the decision."""
        bands = np.geomspace(1e-16, 1, 65).tolist()
        return next((band for band in bands if self.is_near_boundary(expected, band)), None)


@dataclass
class Judge:
    """Judges answers under a profile, and counts what it has seen."""

    profile: Profile
    decisions: int = 0
    ambiguous: int = 0
    clauses: set[str] = field(default_factory=set)
    """The clauses that would have been blamed for some field."""

    def failures(
        self, operation: Operation, given: Json, answer: JsonValue, stored: Case | None = None
    ) -> Iterator[Failure]:
        """What is wrong with an answer, first things first."""
        inputs, sizes = operation.read_input(given)
        try:
            outputs = operation.read_output(answer, sizes)
        except FormError as error:
            clause = operation.clause_of(error.path, inputs)
            yield Failure(clause=clause, field=error.path, message=f"in the output, {error}")
            return
        whole = Stage(operation, inputs, {name: name for name in operation.gives})
        known = None
        if stored and not stored.within and not operation.stages:
            known = operation.read_output(stored.output, sizes)
        for stage in operation.stages(inputs, outputs) if operation.stages else [whole]:
            if failure := self._failure(stage, outputs, known):
                failure.stage = (operation.stages and stage.operation.name) or None
                yield failure

    def _failure(self, stage: Stage, outputs: Values, known: Values | None) -> Failure | None:
        operation, inputs, fields, clause = stage
        question = _Question(operation, inputs, fields, self.profile)
        actual = {name: found(outputs, path) for name, path in fields.items()}
        expected = known or operation.computed(inputs)
        self.clauses.update(clause or operation.clause_of(name, inputs) for name in fields)
        wrong = question.differs(expected, actual)
        if operation.boundaries:
            self.decisions += 1
            is_open = not known and not question.is_exact()
            if is_open and question.is_near_boundary(expected, self.profile.band):
                self.ambiguous += 1
                wrong = None if wrong and question.permits(actual) else wrong
        if wrong is None:
            return None
        name = max((name for name in fields if wrong.path.startswith(name)), key=len)
        margin: float | None
        if isinstance(wrong.expected, float):
            margin = cast("float", wrong.difference) - wrong.tolerance
            single = not replace(question, profile=FLOAT32).differs(expected, actual)
            message = "a real number is outside its tolerance"
            message += ", but within that of the float32 profile" * single
        else:
            margin, message = question.margin(expected), "a discrete value is wrong"
        return Failure(
            clause=wrong.clause or clause or operation.clause_of(wrong.path, inputs),
            field=fields[name] + wrong.path.removeprefix(name),
            message=message,
            expected=wrong.expected,
            actual=wrong.actual,
            tolerance=wrong.tolerance,
            margin=wrong.difference if margin is None else margin,
        )
