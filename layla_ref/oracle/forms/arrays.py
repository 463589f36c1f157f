"""The form of a number or an array of numbers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeAlias, TypedDict, TypeVar, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from layla_ref.arrays import Entry, Grid
from layla_ref.oracle.forms.form import (
    MAX_NUMBERS,
    FormError,
    Json,
    Leaf,
    Numbers,
    Sizes,
    Value_co,
    indexed_path,
)
from layla_ref.oracle.forms.sampler import Sampler, Shape
from layla_ref.oracle.tolerances import Quantity
from layla_ref.oracle.versions import Version
from layla_ref.social.pom import Pom

Value = TypeVar("Value")
Distribution: TypeAlias = Callable[[Sampler, Shape, Sizes], ArrayLike]

_SCHEMA_TYPES = {float: "number", int: "integer", bool: "boolean"}
_DTYPE_KINDS = {"b": bool, "i": int, "u": int, "f": float}


class _Options(TypedDict, total=False):
    low: float
    high: float
    below: str
    random: Distribution
    fixes: Callable[[Any, Sizes], None]


@dataclass(frozen=True)
class Array(Generic[Value_co]):
    """A number, or nested lists of numbers. The axes ``"..."`` stand for any that are left."""

    kind: type[float | int | bool]
    quantity: Quantity = Quantity.DISCRETE
    axes: str = ""
    low: float = 0
    high: float = 10**9
    below: str = ""
    """The axes that the integers index: one for all, or one for each."""
    random: Distribution | None = None
    convert: Callable[[Any], Value_co] | None = None
    fixes: Callable[[Any, Sizes], None] | None = None
    """Called with the array and the sizes, to fix the lengths that follow from its values."""

    def __call__(self, axes: str = "", **changes: Unpack[_Options]) -> Self:
        """The same form with these axes and changes."""
        return replace(self, axes=axes, **changes)

    def to(self, convert: Callable[[Any], Value]) -> "Array[Value]":
        """The same form, read as the type that the normative code takes."""
        return replace(cast("Array[Value]", self), convert=convert)

    def load(self, value: object, sizes: Sizes, path: str) -> Value_co:
        items = value if isinstance(value, np.ndarray) else np.array(value, dtype=object)
        if items.size > MAX_NUMBERS or items.ndim > 32:
            raise FormError(path, f"is over the limit of {MAX_NUMBERS:,} numbers or 32 axes")
        named = self.axes.removesuffix("...").split()
        deep_enough = items.ndim >= len(named) if "..." in self.axes else items.ndim == len(named)
        packed_type = _DTYPE_KINDS.get(items.dtype.kind)
        types = {packed_type} if packed_type else set(map(type, items.flat))
        if not (deep_enough and types <= ({bool} if self.kind is bool else {int, float})):
            raise FormError(path, f"must be {self.description}")
        for axis, length in zip(named, items.shape, strict=False):
            sizes.fix(axis, length, path)
        try:
            numbers = self._check_range(items, float in types, sizes, path)
        except OverflowError:
            raise FormError(path, "holds a number that is too large") from None
        return self._finish(numbers, sizes)

    def _check_range(
        self, items: NDArray[Any], has_reals: bool, sizes: Sizes, path: str
    ) -> Numbers:
        if self.kind is bool:
            return items.astype(np.bool_)
        low, high = self.low, self._bound(sizes) - 1 if self.below else self.high
        if sizes.is_output and self.kind is float:
            low, high = -1e300, 1e300
        numbers = items.astype(np.float64 if has_reals or self.kind is float else np.int64)
        fits = (numbers >= low) & (numbers <= high)
        if self.kind is int and has_reals:
            # From 2^53 on, a real may have been rounded from the integer that was meant.
            fits &= (numbers == np.floor(numbers)) & ((numbers < 2**53) | _is_integer(items))
        if not fits.all():
            at = np.unravel_index(fits.argmin(), fits.shape)
            due = f"{low} to {np.broadcast_to(high, fits.shape)[at]}"
            problem = f"is {items[at]}, not among the {_SCHEMA_TYPES[self.kind]}s from {due}"
            raise FormError(indexed_path(path, at), problem)
        return (
            items.astype(np.int64) if self.kind is int else numbers.astype(np.float64, copy=False)
        )

    def _bound(self, sizes: Sizes) -> NDArray[np.int64]:
        if self.below == "counts":
            return np.array(sizes.counts)
        return np.array([sizes.lengths[axis] for axis in self.below.split()]).squeeze()

    def _finish(self, numbers: Numbers, sizes: Sizes) -> Value_co:
        if self.fixes:
            self.fixes(numbers, sizes)
        return self.convert(numbers) if self.convert else cast("Value_co", numbers)

    def sample(self, sampler: Sampler, sizes: Sizes) -> Value_co:
        named = self.axes.removesuffix("...").split()
        shape = tuple(sizes.length(axis, sampler) for axis in named)
        if self.random:
            numbers = self.random(sampler, shape, sizes)
        elif self.kind is bool:
            numbers = sampler.uniform(shape) < 0.6
        elif self.below:
            numbers = sampler.index(self._bound(sizes), shape)
        else:
            numbers = self.low + sampler.below(int(min(self.high - self.low + 1, 8)), shape)
        return self._finish(np.asarray(numbers, self.kind), sizes)

    def dump(self, value: object, version: Version = 1) -> Numbers:
        match value:
            case Pom(numbers) | Grid(numbers):
                return numbers
            case Entry(row, column):
                return np.array([row, column])
        return np.asarray(value, self.kind)

    def leaves(self, value: object, path: str) -> Iterator[Leaf]:
        yield Leaf(path, self.quantity, self.dump(value))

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


_is_integer = np.vectorize(lambda number: isinstance(number, int), [bool])
