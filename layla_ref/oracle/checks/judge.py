"""Holding one answer against the reference's."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from layla_ref.errors import InputError
from layla_ref.oracle.checks.verdict import Failure
from layla_ref.oracle.forms.arrays import Array
from layla_ref.oracle.forms.form import Leaf, indexed_path, replace_at, value_at
from layla_ref.oracle.operations.operation import Operation, Values
from layla_ref.oracle.tolerances import FLOAT32, Profile, Quantity
from layla_ref.oracle.versions import SPEC_VERSION, Version
from layla_ref.social.pom import NEGLIGIBLE

_GRID = 256
_MOST_ALTERNATIVES = 1000


class Mismatch(NamedTuple):
    """The first number of an array that is too far from the reference's."""

    path: str
    expected: float | list[int]
    actual: float | list[int]
    difference: float | None
    tolerance: float
    clause: str | None = None


def find_mismatches(
    given: Iterable[Leaf], expected: Iterable[Leaf], actual: Iterable[Leaf], profile: Profile
) -> Iterator[Mismatch]:
    """Compare two outputs of the given input, array by array (:clause:`TOL-1`)."""
    expected, largest = list(expected), None
    # Lists and nulls give a leaf for their own shape first, so that is the first mismatch.
    for (path, quantity, due), (_, _, got) in zip(expected, actual, strict=False):
        if due.shape != got.shape:
            yield Mismatch(f"{path} (shape)", list(due.shape), list(got.shape), None, 0)
        elif due.tobytes() != got.tobytes():
            largest = largest or _largest([*given, *expected])
            tolerance, clause = profile.tolerance(quantity, largest[quantity]), None
            difference = np.abs(due.astype(np.float64) - got)
            wrong = ~(difference <= tolerance)
            if quantity is Quantity.PROBABILITY and got.ndim == 3 and not wrong.any():
                wrong = (due == 0) & (got != 0) & (difference < 0.99 * NEGLIGIBLE)
                tolerance, clause = 0, "POM-5"
            if wrong.any():
                at = np.unravel_index(wrong.argmax(), wrong.shape)
                numbers = due[at].item(), got[at].item(), float(difference[at]), tolerance
                yield Mismatch(indexed_path(path, at), *numbers, clause)


def _largest(leaves: list[Leaf]) -> dict[Quantity, float]:
    largest: dict[Quantity, float] = defaultdict(float)
    for _, quantity, numbers in leaves:
        if quantity is not Quantity.DISCRETE:
            largest[quantity] = max(largest[quantity], float(np.abs(numbers).max(initial=0)))
    return largest


@dataclass
class Question:
    """One input, the outputs that are asked about, and all the answers that are permitted."""

    operation: Operation
    inputs: Values
    names: Iterable[str]
    profile: Profile

    def mismatch(self, expected: Values, actual: Values) -> Mismatch | None:
        """The first difference between two answers that is beyond the tolerance."""
        given = self.operation.input.leaves(self.inputs, "")
        both = self._leaves(expected), self._leaves(actual)
        return next(find_mismatches(given, *both, self.profile), None)

    def _leaves(self, outputs: Values) -> Iterator[Leaf]:
        for name in self.names:
            yield from self.operation.output.fields[name].leaves(outputs[name], name)

    def _alternatives(self, band: float) -> dict[str, list[object]]:
        """The other values of each input that has any."""
        every = {
            path: list(perturb(value_at(self.inputs, path), band))
            for path, perturb in self.operation.boundaries.items()
        }
        return {path: values for path, values in every.items() if values}

    def _answers(self, changes: Iterable[Mapping[str, object]]) -> Iterator[Values]:
        """The reference's answers to changed inputs, leaving out those that are not valid."""
        for change in changes:
            with suppress(InputError):
                inputs = self.inputs
                for path, value in change.items():
                    inputs = replace_at(inputs, path, value)
                yield self.operation.compute(inputs)

    def is_ambiguous(self, expected: Values, band: float) -> bool:
        """Whether errors within the band could change the answer (:clause:`TOL-2`)."""
        others = self._alternatives(band)
        ends = [{path: each[end] for path, each in others.items()} for end in (0, -1) if others]
        return any(self.mismatch(expected, other) for other in self._answers(ends))

    def is_exact(self) -> bool:
        """Whether the inputs are short binary fractions, and nothing is rounded on such."""
        leaves = self.operation.input.leaves(self.inputs, "")
        return self.operation.exact_on_grid and all(
            ((numbers * _GRID % 1 == 0) & (np.abs(numbers) <= _GRID)).all()
            for _, quantity, numbers in leaves
            if quantity is not Quantity.DISCRETE
        )

    def permits(self, actual: Values) -> bool:
        """Whether an answer is right for some input within the band."""
        others = self._alternatives(self.profile.band)
        options = product(*([value_at(self.inputs, path), *each] for path, each in others.items()))
        changes = (dict(zip(others, option, strict=True)) for option in options)
        answers = self._answers(islice(changes, _MOST_ALTERNATIVES))
        return any(not self.mismatch(answer, actual) for answer in answers)

    def random_answer(self, generator: np.random.Generator) -> Values:
        """One of the answers that would pass, with errors of up to the whole tolerance."""
        others = self._alternatives(self.profile.band)
        change = {path: each[generator.integers(len(each))] for path, each in others.items()}
        answer = next(self._answers([change, {}]))
        largest = _largest([*self.operation.input.leaves(self.inputs, ""), *self._leaves(answer)])
        for name in self.names:
            form = self.operation.output.fields[name]
            if isinstance(form, Array) and form.kind is float:
                exact = form.dump(answer[name])
                room = self.profile.tolerance(form.quantity, largest[form.quantity])
                rough = exact + generator.uniform(-room, room, exact.shape)
                answer[name] = (form.convert or np.asarray)(rough)
        return answer

    def margin(self, expected: Values) -> float | None:
        """About the least relative error in an input that would change the decision."""
        bands = np.geomspace(1e-16, 1, 65).tolist()
        return next((band for band in bands if self.is_ambiguous(expected, band)), None)


@dataclass
class Judge:
    """Judges answers under a profile, and counts what it has seen."""

    profile: Profile
    version: Version = SPEC_VERSION
    decisions: int = 0
    ambiguous: Counter[str] = field(default_factory=Counter)
    """By operation."""
    operations: Counter[str] = field(default_factory=Counter)
    """How often each was judged."""
    clauses: set[str] = field(default_factory=set)
    """The clauses that would have been blamed for some field."""

    def compare(
        self, operation: Operation, inputs: Values, actual: Values, stored: Values | None = None
    ) -> Failure | None:
        """What is wrong with some or all outputs. A ``stored`` answer is the only one permitted."""
        question = Question(operation, inputs, actual, self.profile)
        expected = stored or operation.compute(inputs)
        self.operations[operation.name] += 1
        self.clauses.update(operation.clause_of(name, inputs) for name in actual)
        wrong = question.mismatch(expected, actual)
        if operation.boundaries:
            self.decisions += 1
            is_open = not stored and not question.is_exact()
            if is_open and question.is_ambiguous(expected, self.profile.band):
                self.ambiguous[operation.name] += 1
                wrong = None if wrong and question.permits(actual) else wrong
        if wrong is None:
            return None
        failure = describe(wrong, operation.clause_of(wrong.path, inputs))
        if not isinstance(wrong.expected, float):
            wrong_only = replace(question, names=re.findall(r"\w+", wrong.path)[:1])
            failure.margin = wrong_only.margin(expected) or failure.margin
        elif not replace(question, profile=FLOAT32).mismatch(expected, actual):
            failure.message += ", but within that of the float32 profile"
        return failure


def describe(wrong: Mismatch, clause: str) -> Failure:
    """A mismatch as a failure (:clause:`ORACLE-6`)."""
    is_real = isinstance(wrong.expected, float)
    return Failure.model_validate(
        wrong._asdict()
        | {
            "clause": wrong.clause or clause,
            "field": wrong.path,
            "message": "a real number is outside its tolerance"
            if is_real
            else "a discrete value is wrong",
            "margin": wrong.difference and wrong.difference - wrong.tolerance,
        }
    )
