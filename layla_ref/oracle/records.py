"""Forms that hold other forms, and the form of a word."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
from pydantic import JsonValue

from layla_ref.oracle.dice import Dice
from layla_ref.oracle.forms import Form, FormError, Json, Leaf, Sizes, indexed, joined, part
from layla_ref.oracle.tolerances import Quantity

MAX_ITEMS = 1024


@dataclass(frozen=True)
class Record:
    """An object whose fields are all required, and are read in this order."""

    fields: Mapping[str, Form]
    build: Callable[..., object] = dict
    name: str = ""
    """What the documentation calls a record that several operations share."""
    repair: Callable[..., object] | None = None
    """Makes a record of independently sampled fields into one that could occur."""

    def load(self, value: object, sizes: Sizes, path: str) -> object:
        if not isinstance(value, dict):
            raise FormError(path, f"must be an object with the fields {', '.join(self.fields)}")
        for name in self.fields:
            if name not in value:
                raise FormError(joined(path, name), "is missing")
        # Deeper down, a port may keep fields of its own in its state.
        if not (sizes.answer or path) and (unknown := value.keys() - self.fields.keys()):
            raise FormError(path, f"has the unknown field {min(unknown)!r:.60}")
        fields = self.fields.items()
        return self.build(
            **{name: form.load(value[name], sizes, joined(path, name)) for name, form in fields}
        )

    def dump(self, value: object) -> Json:
        return {name: form.dump(part(value, name)) for name, form in self.fields.items()}

    def sample(self, dice: Dice, sizes: Sizes) -> object:
        value = self.build(**{name: form.sample(dice, sizes) for name, form in self.fields.items()})
        return self.repair(value) if self.repair else value

    def leaves(self, value: object, path: str) -> Iterator[Leaf]:
        for name, form in self.fields.items():
            yield from form.leaves(part(value, name), joined(path, name))

    def schema(self) -> Json:
        properties: Json = {name: form.schema() for name, form in self.fields.items()}
        title = self.name or "object"
        return {
            "title": title,
            "type": "object",
            "properties": properties,
            "required": [*properties],
        }


@dataclass(frozen=True)
class Each:
    """A list whose items need not have equal shapes."""

    item: Form
    axis: str = ""

    def load(self, value: object, sizes: Sizes, path: str) -> object:
        if not isinstance(value, list) or len(value) > MAX_ITEMS:
            raise FormError(path, f"must be a list of at most {MAX_ITEMS} items")
        if self.axis:
            sizes.fix(self.axis, len(value), path)
        return [
            self.item.load(item, sizes.scope(), indexed(path, [place]))
            for place, item in enumerate(value)
        ]

    def dump(self, value: object) -> JsonValue:
        return [self.item.dump(item) for item in cast("Sequence[object]", value)]

    def sample(self, dice: Dice, sizes: Sizes) -> object:
        return [self.item.sample(dice, sizes.scope()) for _ in range(dice.size(0, 3))]

    def leaves(self, value: object, path: str) -> Iterator[Leaf]:
        items = cast("Sequence[object]", value)
        yield Leaf(f"{path} (length)", Quantity.DISCRETE, np.array(len(items)))
        for place, item in enumerate(items):
            yield from self.item.leaves(item, indexed(path, [place]))

    def schema(self) -> Json:
        item = self.item.schema()
        return {"title": f"list of {item['title']}", "type": "array", "items": item}


@dataclass(frozen=True)
class Maybe:
    """A value, or null."""

    value: Form

    def load(self, value: object, sizes: Sizes, path: str) -> object:
        return None if value is None else self.value.load(value, sizes, path)

    def dump(self, value: object) -> JsonValue:
        return None if value is None else self.value.dump(value)

    def sample(self, dice: Dice, sizes: Sizes) -> object:
        return None if dice.chance(0.25) else self.value.sample(dice, sizes)

    def leaves(self, value: object, path: str) -> Iterator[Leaf]:
        yield Leaf(f"{path} (is null)", Quantity.DISCRETE, np.array(value is None))
        if value is not None:
            yield from self.value.leaves(value, path)

    def schema(self) -> Json:
        value = self.value.schema()
        return {"title": f"{value['title']} or null", "anyOf": [value, {"type": "null"}]}


@dataclass(frozen=True)
class Word:
    """One of a few strings. Words are only ever inputs."""

    words: tuple[str, ...]

    def load(self, value: object, sizes: Sizes, path: str) -> object:
        if value not in self.words:
            raise FormError(path, f"must be one of {', '.join(self.words)}")
        return value

    def dump(self, value: object) -> JsonValue:
        return str(value)

    def sample(self, dice: Dice, sizes: Sizes) -> object:
        return dice.one_of(self.words)

    def leaves(self, value: object, path: str) -> Iterator[Leaf]:
        yield from ()

    def schema(self) -> Json:
        return {"title": " or ".join(f'"{word}"' for word in self.words), "enum": [*self.words]}
