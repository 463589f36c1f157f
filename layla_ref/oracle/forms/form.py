"""What every form offers, and the sizes and paths that forms share.

Axes have names. The first array with an axis fixes its length, and all later ones must agree.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from layla_ref.errors import InputError
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.tolerances import Quantity
from layla_ref.oracle.versions import Version

Json: TypeAlias = dict[str, Any]
"""A JSON object, in which numpy arrays may stand for nested lists."""
Numbers: TypeAlias = NDArray[np.float64] | NDArray[np.int64] | NDArray[np.bool_]
Value_co = TypeVar("Value_co", covariant=True)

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
    "links": (0, 3, 1024),
}
"""For each axis the least length, the greatest in a small case, and the greatest of all."""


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
    layout: str = "joint"
    """The setting ``network``, which decides the axes ``inputs`` and ``outputs``."""
    is_output: bool = False
    """In an output, unknown fields are ignored and reals are left for the comparison to judge."""

    def scope(self) -> "Sizes":
        """A copy for one item of a list, which fixes lengths of its own."""
        return replace(self, lengths=dict(self.lengths))

    def fix(self, axis: str, length: int, path: str = "") -> None:
        """Note the length of an axis, or check it if it is known."""
        factor, name, extra = parse_axis(axis)
        if name not in self.lengths:
            least, _, most = AXES.get(name, (0, 0, MAX_NUMBERS))
            self.lengths[name] = min(max((length - extra) // factor, least), most)
        if length != (due := factor * self.lengths[name] + extra):
            raise FormError(path, f"has {length} along the axis '{axis}', where {due} is due")

    def length(self, axis: str, sampler: Sampler) -> int:
        """The length of an axis, chosen now if it is not known."""
        factor, name, extra = parse_axis(axis)
        if name not in self.lengths:
            self.lengths[name] = sampler.length(name, *AXES[name][:2])
        return factor * self.lengths[name] + extra


@cache
def parse_axis(axis: str) -> tuple[int, str, int]:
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


class Form(Protocol[Value_co]):
    """The form of an input or output field, and the type of its value (:clause:`PROTO-3`)."""

    def load(self, value: object, sizes: Sizes, path: str) -> Value_co:
        """The Python value for JSON. Raises :class:`FormError`."""

    def dump(self, value: Any, version: Version) -> object:
        """The JSON for a Python value, without what a later version added."""

    def sample(self, sampler: Sampler, sizes: Sizes) -> Value_co:
        """A random Python value."""

    def leaves(self, value: Any, path: str) -> Iterator[Leaf]:
        """The arrays in a Python value, in order."""

    def schema(self) -> Json:
        """The JSON Schema."""


def indexed_path(path: str, index: Sequence[int | np.integer]) -> str:
    """The path of one number in an array."""
    return path + "".join(f"[{place}]" for place in index)


def field_path(path: str, name: str) -> str:
    """The path of a field."""
    return f"{path}.{name}" if path else name


def field_of(value: object, name: str) -> Any:
    """A field of a mapping or a dataclass."""
    return value[name] if isinstance(value, Mapping) else getattr(value, name)


def value_at(value: Any, path: str) -> Any:
    """What lies at a path such as ``trace.links[0].table``; ``None`` if the path breaks off."""
    for name in re.findall(r"\w+", path):
        if value is not None:
            value = value[int(name)] if isinstance(value, list) else field_of(value, name)
    return value


def replace_at(value: Any, path: str, new: object) -> Any:
    """A copy with something new at a dotted path. The empty path is the whole value."""
    if not path:
        return new
    name, _, rest = path.partition(".")
    change = {name: replace_at(field_of(value, name), rest, new)}
    return {**value, **change} if isinstance(value, Mapping) else replace(value, **change)


def first_problem(error: ValidationError) -> str:
    """The first of pydantic's complaints, in one line."""
    problem = error.errors(include_url=False, include_input=False)[0]
    place = ".".join(map(str, problem["loc"]))
    return f"{place:.80}: {problem['msg']:.200}".removeprefix(": ")
