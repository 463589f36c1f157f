"""Forms: one description of a value gives its parser, JSON Schema, generator and comparison.

Axes have names. The first array with an axis fixes its length, and all later ones must agree.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import JsonValue

from layla_ref.arrays import Entry, Grid
from layla_ref.errors import InputError
from layla_ref.oracle.dice import Dice, Shape
from layla_ref.oracle.tolerances import Quantity
from layla_ref.social.pom import Pom

Json: TypeAlias = dict[str, JsonValue]
Numbers: TypeAlias = NDArray[np.float64] | NDArray[np.int64] | NDArray[np.bool_]

MAX_NUMBERS = 2**21
"""The most numbers in one array (:clause:`PROTO-4`)."""

AXES = {
    "players": (1, 4, 1024),
    "resources": (1, 3, 16),
    "count": (1, 5, 4096),
    **dict.fromkeys(("own", "peer", "rows", "columns"), (1, 4, 1024)),
    "ranks": (2, 5, 65536),
    **dict.fromkeys(("bits", "others"), (0, 4, 4096)),
    **dict.fromkeys(("units", "cases"), (1, 3, 4096)),
    "memory": (1, 5, 65536),
    "slots": (2, 5, 4096),
}
"""For each axis the least length, the greatest that is generated, and the greatest of all."""

_SCHEMA_TYPES = {float: "number", int: "integer", bool: "boolean"}


class FormError(InputError):
    """A value does not have its form."""

    def __init__(self, path: str, problem: str) -> None:
        super().__init__(f"{path or 'the whole'} {problem}")
        self.path = path


@dataclass
class Sizes:
    """What the fields so far have fixed."""

    lengths: dict[str, int] = field(default_factory=lambda: {"": 0})
    counts: tuple[int, ...] = ()
    """The action counts, which the bound ``"counts"`` stands for."""
    answer: bool = False
    """In an answer, unknown fields are ignored and reals are left for the comparison to judge."""

    def scope(self) -> "Sizes":
        """A copy for one item of a list, which fixes lengths of its own."""
        return replace(self, lengths=dict(self.lengths))

    def fix(self, axis: str, length: int, path: str = "") -> None:
        """Note the length of an axis, or check it if it is known."""
        factor, name, extra = _parts(axis)
        if name not in self.lengths:
            least, _, most = AXES.get(name, (0, 0, MAX_NUMBERS))
            self.lengths[name] = min(max((length - extra) // factor, least), most)
        if length != (due := factor * self.lengths[name] + extra):
            raise FormError(path, f"has {length} along the axis '{axis}', where {due} is due")

    def length(self, axis: str, dice: Dice) -> int:
        """The length of an axis, chosen now if it is not known."""
        factor, name, extra = _parts(axis)
        if name not in self.lengths:
            self.lengths[name] = dice.size(*AXES[name][:2])
        return factor * self.lengths[name] + extra


@cache
def _parts(axis: str) -> tuple[int, str, int]:
    """``"2*others"`` is (2, "others", 0), ``"bits+1"`` is (1, "bits", 1), ``"8"`` is (1, "", 8)."""
    if axis.isdigit():
        return 1, "", int(axis)
    factor, name, extra = re.findall(r"(?:(\d)\*)?(\w+)(?:\+(\d))?", axis)[0]
    return int(factor or 1), name, int(extra or 0)


class Leaf(NamedTuple):
    """One array within a value."""

    path: str
    quantity: Quantity
    numbers: Numbers


class Form(Protocol):
    """The form of an input or output field (:clause:`PROTO-3`)."""

    def load(self, value: object, sizes: Sizes, path: str) -> object:
        """The Python value for JSON. Raises :class:`FormError`."""

    def dump(self, value: object) -> JsonValue:
        """The JSON for a Python value."""

    def sample(self, dice: Dice, sizes: Sizes) -> object:
        """A random Python value."""

    def leaves(self, value: object, path: str) -> Iterator[Leaf]:
        """The arrays in a Python value, in order."""

    def schema(self) -> Json:
        """The JSON Schema."""


Sampler: TypeAlias = Callable[[Dice, Shape, Sizes], ArrayLike]


@dataclass(frozen=True)
class Array:
    """A number, or nested lists of numbers. The axes ``"..."`` stand for any that are left."""

    kind: type[float | int | bool]
    axes: str = ""
    quantity: Quantity = Quantity.DISCRETE
    low: float = 0
    high: float = 10**9
    below: str = ""
    """The axes that the integers index: one for all, or one for each."""
    sampler: Sampler | None = None
    wrap: Callable[..., object] | None = None
    """Turns the array into the type that the normative code takes."""
    fixes: Callable[..., None] | None = None
    """Called with the array and the sizes, to fix the lengths that follow from its values."""

    def load(self, value: object, sizes: Sizes, path: str) -> object:
        items = np.array(value, dtype=object)
        if items.size > MAX_NUMBERS or items.ndim > 32:
            raise FormError(path, f"is over the limit of {MAX_NUMBERS:,} numbers or 32 axes")
        named = self.axes.removesuffix("...").split()
        deep_enough = items.ndim >= len(named) if "..." in self.axes else items.ndim == len(named)
        types = {bool} if self.kind is bool else {int, float}
        if not (deep_enough and set(map(type, items.flat)) <= types):
            raise FormError(path, f"must be {self.description}")
        for axis, length in zip(named, items.shape, strict=False):
            sizes.fix(axis, length, path)
        return self._finished(self._in_range(items, sizes, path), sizes)

    def _in_range(self, items: NDArray[np.object_], sizes: Sizes, path: str) -> Numbers:
        if self.kind is bool:
            return items.astype(np.bool_)
        low, high = self.low, self._bound(sizes) - 1 if self.below else self.high
        if sizes.answer and self.kind is float:
            low, high = -1e300, 1e300
        try:
            numbers = items.astype(np.float64)
        except OverflowError:
            raise FormError(path, "holds a number that is too large") from None
        fits = (numbers >= low) & (numbers <= high)
        if self.kind is int:
            fits &= numbers == np.floor(numbers)
        if not fits.all():
            at = np.unravel_index(fits.argmin(), fits.shape)
            due = (
                f"{_SCHEMA_TYPES[self.kind]}s from {low} to {np.broadcast_to(high, fits.shape)[at]}"
            )
            raise FormError(indexed(path, at), f"is {items[at]}, not among the {due}")
        return numbers if self.kind is float else numbers.astype(np.int64)

    def _bound(self, sizes: Sizes) -> NDArray[np.int64]:
        if self.below == "counts":
            return np.array(sizes.counts)
        return np.array([sizes.lengths[axis] for axis in self.below.split()]).squeeze()

    def _finished(self, numbers: Numbers, sizes: Sizes) -> object:
        if self.fixes:
            self.fixes(numbers, sizes)
        return self.wrap(numbers) if self.wrap else numbers

    def sample(self, dice: Dice, sizes: Sizes) -> object:
        named = self.axes.removesuffix("...").split()
        shape = tuple(sizes.length(axis, dice) for axis in named)
        if self.sampler:
            numbers = self.sampler(dice, shape, sizes)
        elif self.kind is float:
            numbers = dice.reals(self.low, self.high, shape)
        elif self.kind is bool:
            numbers = dice.uniform(shape) < 0.6
        elif self.below:
            numbers = dice.below(self._bound(sizes), shape)
        else:
            numbers = self.low + dice.below(int(min(self.high - self.low + 1, 8)), shape)
        return self._finished(np.asarray(numbers, self.kind), sizes)

    def _numbers(self, value: object) -> Numbers:
        match value:
            case Pom(numbers) | Grid(numbers):
                return numbers
            case Entry(row, column):
                return np.array([row, column])
        return np.asarray(value, self.kind)

    def dump(self, value: object) -> JsonValue:
        listed: JsonValue = self._numbers(value).tolist()
        return listed

    def leaves(self, value: object, path: str) -> Iterator[Leaf]:
        yield Leaf(path, self.quantity, self._numbers(value))

    @property
    def description(self) -> str:
        """Such as ``probability[rows][columns]``."""
        noun = self.quantity.value if self.kind is float else _SCHEMA_TYPES[self.kind]
        return noun + "".join(f"[{axis}]" for axis in self.axes.split())

    def schema(self) -> Json:
        schema: Json = {"type": _SCHEMA_TYPES[self.kind]}
        for axis in reversed(self.axes.split()):
            any_depth: Json = {"type": [schema["type"], "array"]}
            schema = any_depth if axis == "..." else {"type": "array", "items": schema}
        return {"title": self.description, **schema}


def indexed(path: str, index: Sequence[int | np.integer]) -> str:
    """The path of one number in an array."""
    return path + "".join(f"[{place}]" for place in index)


def joined(path: str, name: str) -> str:
    """The path of a field."""
    return f"{path}.{name}" if path else name


def part(value: object, name: str) -> object:
    """A field of a mapping or a record."""
    return value[name] if isinstance(value, Mapping) else getattr(value, name)
