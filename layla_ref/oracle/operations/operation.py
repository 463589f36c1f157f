"""An operation: one question that the oracle can put to a port, and all that goes with it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Generic, TypeAlias, TypeVar, TypeVarTuple

import numpy as np

from layla_ref.errors import require
from layla_ref.oracle.forms.arrays import Array
from layla_ref.oracle.forms.common import COUNTS, SEAT
from layla_ref.oracle.forms.containers import ListOf, Object, forms_within
from layla_ref.oracle.forms.form import AXES, Form, Json, Sizes, parse_axis
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.versions import ADDED_SETTINGS, Dialect, Version

Values: TypeAlias = dict[str, Any]
"""The inputs or outputs of an operation by name, as the normative code takes or gives them."""

Perturbation: TypeAlias = Callable[[Any, float], Sequence[object]]
"""Takes an input and the band, and gives what rounding could have made of it, lowest first."""

Value = TypeVar("Value")
Result = TypeVar("Result")
Types = TypeVarTuple("Types")
Outputs = TypeVarTuple("Outputs")

_NONE: Mapping[str, Any] = MappingProxyType({})


@dataclass(frozen=True)
class Fields(Generic[Result, *Types]):
    """Named forms in order, whose types the type checker holds against an operation's reference.

    As inputs they are the arguments ``Types``. As outputs they are the ``Result``: the value of the
    only field, or else a tuple.
    """

    forms: Mapping[str, Form[object]]

    def add(self, name: str, form: Form[Value]) -> "Fields[tuple[*Types, Value], *Types, Value]":
        """These fields and one more."""
        return Fields({**self.forms, name: form})


def field(name: str, form: Form[Value]) -> Fields[Value, Value]:
    """The first field of an input or output."""
    return Fields({name: form})


PLACE = field("action_counts", COUNTS).add("seat", SEAT)


class Operation:
    """A row of the table that the schemas, cases, comparisons and reference page come from.

    Args:
        clauses: All that it exercises. A failure names the first, unless ``blame`` has another.
        reference: The normative code, which takes the inputs in order.
        blame: For the start of an output's path, with ``[]`` for any index: a clause, or a function
            of the inputs that gives one.
        boundaries: The inputs that decide something, by path (:clause:`TOL-2`).
        exact_on_grid: Whether it decides by sums and products alone, which short binary fractions
            make exact.
        dialect: The only dialect that has it.
        since: The first version of the specification that has it.
        axes: The least and the greatest length of an axis in generated cases, where that is not as
            elsewhere or no array shows the axis.
        repair: Makes independently sampled inputs into ones that could occur together, or that
            show more.
        generate: Makes the inputs, where sampling each field on its own would not do.
    """

    def __init__(
        self,
        *,
        name: str,
        summary: str,
        clauses: tuple[str, ...],
        takes: Fields[Value, *Types],
        gives: Fields[Result, *Outputs],
        reference: Callable[[*Types], Result],
        blame: Mapping[str, str | Callable[..., str]] = _NONE,
        boundaries: Mapping[str, Perturbation] = _NONE,
        exact_on_grid: bool = False,
        dialect: Dialect | None = None,
        since: Version = 1,
        axes: Mapping[str, tuple[int, int]] = _NONE,
        repair: Callable[[Values, Sampler], Values] | None = None,
        generate: Callable[[Sampler], Values] | None = None,
    ) -> None:
        self.name, self.summary, self.clauses, self.blame = name, summary, clauses, blame
        self.input: Object[Values] = Object(takes.forms, dict)
        self.output: Object[Values] = Object(gives.forms, dict)
        self.boundaries, self.exact_on_grid = boundaries, exact_on_grid
        self.dialect, self.since, self.axes = dialect, since, axes
        self._reference: Callable[..., Any] = reference
        self._generate, self._repair = generate, repair

    def read_input(self, given: object) -> tuple[Values, Sizes]:
        """The input's values, and the sizes that its output must have."""
        sizes = Sizes()
        inputs = self.input.load(given, sizes, "")
        sizes.is_output = True
        return inputs, sizes

    def read_output(self, answer: object, sizes: Sizes) -> Values:
        """The output's values."""
        return self.output.load(answer, sizes.scope(), "")

    def compute(self, inputs: Values) -> Values:
        """What the normative code makes of the inputs, which it leaves unchanged."""
        with np.errstate(all="ignore"):
            result = self._reference(*(inputs[name] for name in self.input.fields))
        names = self.output.fields
        return dict(zip(names, result if len(names) > 1 else [result], strict=True))

    def answer(self, /, **given: object) -> Json:
        """The reference's output for an input, both as JSON."""
        outputs = self.compute(self.read_input(given)[0])
        for path, _, numbers in self.output.leaves(outputs, ""):
            require(np.isfinite(numbers).all(), f"{path} would overflow on this input")
        return self.output.dump(outputs, version_of_settings(given))

    def complete(self, given: Json, version: Version) -> Json:
        """A stored input, with every setting and field that a version has filled in."""
        return dict(_fill_in(given, self.input.dump(self.read_input(given)[0], version)))

    def longest_axes(self) -> dict[str, int]:
        """The axes that its inputs and outputs have, each with its greatest generated length."""
        named = []
        for form in (*forms_within(self.input), *forms_within(self.output)):
            named += form.axes.removesuffix("...").split() if isinstance(form, Array) else []
            named += [form.axis] if isinstance(form, ListOf) and form.axis else []
        longest = {axis: AXES[axis][2] for _, axis, _ in map(parse_axis, named) if axis in AXES}
        return longest | {axis: most for axis, (_, most) in self.axes.items()}

    def sample(self, sampler: Sampler) -> Json:
        """A random input."""
        sizes = Sizes()
        for axis, (least, _) in self.axes.items():
            if least > AXES[axis][0]:
                sizes.fix(axis, sampler.length(axis, least, AXES[axis][1]))
        inputs = self._generate(sampler) if self._generate else self.input.sample(sampler, sizes)
        inputs = self._repair(inputs, sampler) if self._repair else inputs
        return self.input.dump(inputs, sampler.version)

    def clause_of(self, path: str, inputs: Values) -> str:
        """The clause to blame for a wrong output field."""
        path = re.sub(r"\[\d+\]", "[]", path)
        for start, clause in self.blame.items():
            if path.startswith(start):
                return clause if isinstance(clause, str) else clause(**inputs)
        return self.clauses[0]

    def dialect_of(self, given: Json) -> str | None:
        """The dialect that a port needs for this input, if it matters."""
        settings = given.get("settings")
        return str(settings.get("dialect", "paper")) if isinstance(settings, dict) else self.dialect


def _fill_in(given: Any, complete: Any) -> Any:
    """All that is given, which may hold a port's own fields, and what it lacks."""
    if isinstance(given, dict):
        return complete | {name: _fill_in(x, complete.get(name, x)) for name, x in given.items()}
    if (
        isinstance(given, list)
        and isinstance(complete, list)
        and given
        and isinstance(given[0], dict)
    ):
        return [_fill_in(*both) for both in zip(given, complete, strict=True)]
    return given


def version_of_settings(given: Json) -> Version:
    """2 if an input names a setting that version 2 added, and else 1."""
    settings = given.get("settings")
    return 2 if isinstance(settings, dict) and settings.keys() & ADDED_SETTINGS else 1
