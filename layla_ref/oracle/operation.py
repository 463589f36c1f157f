"""An operation: one question that the oracle can put to a port, and all that goes with it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias, cast

import numpy as np
from pydantic import JsonValue

from layla_ref.errors import require
from layla_ref.oracle.boundaries import Nudge
from layla_ref.oracle.dice import Dice
from layla_ref.oracle.forms import AXES, Form, Json, Sizes
from layla_ref.oracle.records import Record
from layla_ref.oracle.tolerances import Profile

Values: TypeAlias = Mapping[str, object]
Dialect: TypeAlias = Literal["paper", "slides"]


@dataclass(frozen=True, kw_only=True)
class Operation:
    """A row of the table that the schemas, cases, comparisons and reference pages come from."""

    name: str
    summary: str
    clauses: tuple[str, ...]
    """All that it exercises. The first is blamed unless ``blame`` names another."""
    takes: Mapping[str, Form]
    gives: Mapping[str, Form]
    reference: Callable[..., object]
    """Takes the inputs by name, and gives the one output, or a tuple of them in order."""
    blame: Mapping[str, str | Callable[..., str]] = field(default_factory=dict)
    """For the start of a path, with ``[]`` for any index: a clause, or a function of the inputs."""
    boundaries: Mapping[str, Nudge] = field(default_factory=dict)
    exact_on_grid: bool = False
    """Whether it decides by sums and products alone, which short binary fractions make exact."""
    dialect: Dialect | None = None
    at_least: Mapping[str, int] = field(default_factory=dict)
    """The axes that must be longer than elsewhere in generated cases."""
    generate: Callable[[Dice], Values] | None = None
    """Makes inputs where sampling each field on its own would not do."""
    stages: "Callable[[Values, Values], Iterator[Stage]] | None" = None
    """Splits inputs and outputs into those of smaller operations, which are judged instead."""

    @cached_property
    def input(self) -> Record:
        """The form of the input."""
        return Record(self.takes)

    @cached_property
    def output(self) -> Record:
        """The form of the output."""
        return Record(self.gives)

    def read_input(self, given: JsonValue) -> tuple[Values, Sizes]:
        """The input's values, and the sizes that its output must have."""
        sizes = Sizes()
        inputs = cast("Values", self.input.load(given, sizes, ""))
        sizes.answer = True
        return inputs, sizes

    def read_output(self, answer: JsonValue, sizes: Sizes) -> Values:
        """The output's values."""
        return cast("Values", self.output.load(answer, sizes.scope(), ""))

    def computed(self, inputs: Values) -> Values:
        """What the normative code makes of the inputs, which it leaves unchanged."""
        with np.errstate(all="ignore"):
            result = self.reference(**inputs)
        results = cast("tuple[object, ...]", result) if len(self.gives) > 1 else (result,)
        return dict(zip(self.gives, results, strict=True))

    def answer(self, /, **given: JsonValue) -> Json:
        """The reference's output for an input, both as JSON."""
        outputs = self.computed(self.read_input(given)[0])
        for path, _, numbers in self.output.leaves(outputs, ""):
            require(np.isfinite(numbers).all(), f"{path} would overflow on this input")
        return self.output.dump(outputs)

    def case(self, dice: Dice, profile: Profile) -> Json:
        """A random input whose reals the profile holds exactly."""
        sizes = Sizes()
        for axis, least in self.at_least.items():
            sizes.fix(axis, dice.size(least, AXES[axis][1]))
        inputs = self.generate(dice) if self.generate else self.input.sample(dice, sizes)
        return cast("Json", representable(self.input.dump(inputs), profile))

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


class Stage(NamedTuple):
    """Part of a larger operation, with inputs from the port's own earlier results."""

    operation: Operation
    inputs: Values
    fields: Mapping[str, str]
    """For each output to be judged, its path in the larger operation's output."""
    clause: str | None = None
    """Blamed in place of the operation's own."""


def representable(value: JsonValue, profile: Profile) -> JsonValue:
    """JSON with its reals rounded to the profile's precision."""
    match value:
        case _ if profile.name == "float64":
            return value
        case float():
            return float(np.float32(value))
        case list():
            return [representable(item, profile) for item in value]
        case dict():
            return {name: representable(item, profile) for name, item in value.items()}
    return value
