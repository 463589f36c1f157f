"""Forms that hold other forms, and the form of a word."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from layla_ref.oracle.forms.form import (
    Form,
    FormError,
    Json,
    Leaf,
    Sizes,
    field_of,
    field_path,
    indexed_path,
)
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.tolerances import Quantity
from layla_ref.oracle.versions import Version

Value = TypeVar("Value")

MAX_ITEMS = 1024


@dataclass(frozen=True)
class Object(Generic[Value]):
    """A JSON object. Its fields are read in this order, and passed to ``build`` by name."""

    fields: Mapping[str, Form[object]]
    build: Callable[..., Value]
    name: str = ""
    """What the documentation calls an object that several operations share."""
    repair: Callable[[Value], Value] | None = None
    """Makes independently sampled fields into a value that could occur."""

    def load(self, value: object, sizes: Sizes, path: str) -> Value:
        if not isinstance(value, dict):
            raise FormError(path, f"must be an object with the fields {', '.join(self.fields)}")
        for name, form in self.fields.items():
            if name not in value and not isinstance(form, Omittable):
                raise FormError(field_path(path, name), "is missing")
        # Deeper down, a port may keep fields of its own in its state.
        if not (sizes.is_output or path) and (unknown := value.keys() - self.fields.keys()):
            raise FormError(path, f"has the unknown field {min(unknown)!r:.60}")
        return self.build(
            **{
                name: form.load(value.get(name), sizes, field_path(path, name))
                for name, form in self.fields.items()
            }
        )

    def dump(self, value: object, version: Version) -> Json:
        return {
            name: form.dump(field_of(value, name), version)
            for name, form in self.fields.items()
            if not (isinstance(form, Omittable) and form.since > version)
        }

    def sample(self, sampler: Sampler, sizes: Sizes) -> Value:
        fields = {name: form.sample(sampler, sizes) for name, form in self.fields.items()}
        return self.repair(self.build(**fields)) if self.repair else self.build(**fields)

    def leaves(self, value: object, path: str) -> Iterator[Leaf]:
        for name, form in self.fields.items():
            yield from form.leaves(field_of(value, name), field_path(path, name))

    def schema(self) -> Json:
        return {
            "title": self.name or "object",
            "type": "object",
            "properties": {name: form.schema() for name, form in self.fields.items()},
            "required": [n for n, form in self.fields.items() if not isinstance(form, Omittable)],
        }


@dataclass(frozen=True)
class ListOf(Generic[Value]):
    """A list whose items need not have equal shapes."""

    item: Form[Value]
    axis: str = ""

    def load(self, value: object, sizes: Sizes, path: str) -> list[Value]:
        if not isinstance(value, list) or len(value) > MAX_ITEMS:
            raise FormError(path, f"must be a list of at most {MAX_ITEMS} items")
        if self.axis:
            sizes.fix(self.axis, len(value), path)
        return [
            self.item.load(item, self.item_sizes(sizes, place), indexed_path(path, [place]))
            for place, item in enumerate(value)
        ]

    def item_sizes(self, sizes: Sizes, place: int) -> Sizes:
        """The sizes for one item, which fixes lengths of its own."""
        return sizes.scope()

    def dump(self, value: Sequence[Value], version: Version) -> list[object]:
        return [self.item.dump(item, version) for item in value]

    def sample(self, sampler: Sampler, sizes: Sizes) -> list[Value]:
        length = sizes.length(self.axis, sampler)
        return [self.item.sample(sampler, sizes.scope()) for _ in range(length)]

    def leaves(self, value: Sequence[Value], path: str) -> Iterator[Leaf]:
        yield Leaf(f"{path} (length)", Quantity.DISCRETE, np.array(len(value)))
        for place, item in enumerate(value):
            yield from self.item.leaves(item, indexed_path(path, [place]))

    def schema(self) -> Json:
        item = self.item.schema()
        return {"title": f"list of {item['title']}", "type": "array", "items": item}


@dataclass(frozen=True)
class Nullable(Generic[Value]):
    """A value, or null."""

    item: Form[Value]

    def load(self, value: object, sizes: Sizes, path: str) -> Value | None:
        return None if value is None else self.item.load(value, sizes, path)

    def dump(self, value: Value | None, version: Version) -> object:
        return None if value is None else self.item.dump(value, version)

    def sample(self, sampler: Sampler, sizes: Sizes) -> Value | None:
        is_null = sampler.chance(0.25) and not sampler.is_large
        return None if is_null else self.item.sample(sampler, sizes)

    def leaves(self, value: Value | None, path: str) -> Iterator[Leaf]:
        yield Leaf(f"{path} (is null)", Quantity.DISCRETE, np.array(value is None))
        if value is not None:
            yield from self.item.leaves(value, path)

    def schema(self) -> Json:
        item = self.item.schema()
        return {"title": f"{item['title']} or null", "anyOf": [item, {"type": "null"}]}


@dataclass(frozen=True)
class Omittable(Generic[Value]):
    """A field that may be null or left out. A port is sent it only from version ``since`` on."""

    item: Form[Value]
    default: object
    """The JSON that it then stands for."""
    since: Version = 1

    def load(self, value: object, sizes: Sizes, path: str) -> Value:
        return self.item.load(self.default if value is None else value, sizes, path)

    def dump(self, value: Value, version: Version) -> object:
        return self.item.dump(value, version)

    def sample(self, sampler: Sampler, sizes: Sizes) -> Value:
        if self.since > sampler.version:
            return self.load(None, sizes, "")
        return (self.item.item if isinstance(self.item, Nullable) else self.item).sample(
            sampler, sizes
        )

    def leaves(self, value: Value, path: str) -> Iterator[Leaf]:
        return self.item.leaves(value, path)

    def schema(self) -> Json:
        return self.item.schema()


@dataclass(frozen=True)
class Word(Generic[Value]):
    """One of a few strings. Words are only ever inputs."""

    words: tuple[Value, ...]
    fixes: Callable[[Value, Sizes], None] = lambda word, sizes: None

    def load(self, value: object, sizes: Sizes, path: str) -> Value:
        for word in self.words:
            if isinstance(value, str) and word == value:
                self.fixes(word, sizes)
                return word
        raise FormError(path, f"must be one of {', '.join(map(str, self.words))}")

    def dump(self, value: Value, version: Version) -> object:
        return value

    def sample(self, sampler: Sampler, sizes: Sizes) -> Value:
        return self.load(sampler.one_of(self.words), sizes, "")

    def leaves(self, value: Value, path: str) -> Iterator[Leaf]:
        yield from ()

    def schema(self) -> Json:
        return {"title": " or ".join(f'"{word}"' for word in self.words), "enum": [*self.words]}


def forms_within(form: Form[Any]) -> Iterator[Form[Any]]:
    """A form and all that it holds, at any depth."""
    yield form
    match form:
        case Object(fields):
            for each in fields.values():
                yield from forms_within(each)
        case ListOf(item) | Nullable(item) | Omittable(item):
            yield from forms_within(item)
