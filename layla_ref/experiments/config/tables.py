"""Checks a table of a file against the signature of whatever it is to build."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cache
from inspect import Parameter, signature
from typing import Any, Literal, TypeAlias, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError, create_model

from layla_ref.errors import InputError, require

Table: TypeAlias = dict[str, JsonValue]
Builder: TypeAlias = Callable[..., object]
Built = TypeVar("Built")

_STRICT = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put a file or a key in front of the message of any bad input."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def fold_name(name: str) -> str:
    """A name without what people type either way: letter case, padding, and - or _."""
    return name.strip().casefold().replace("-", "_").replace(" ", "_")


def match_name(name: object, known: Collection[str], what: str) -> str:
    """The known name that was meant. Any other is refused, with the nearest match."""
    if isinstance(name, str) and name in known:
        return name
    spellings = {fold_name(each): each for each in known}
    given = fold_name(str(name))[:100]
    if given in spellings:
        return spellings[given]
    near = get_close_matches(given, spellings, n=1)
    hint = f"did you mean {spellings[near[0]]!r}?" if near else f"choose from: {', '.join(known)}"
    raise InputError(f"unknown {what} {name!r:.100}; {hint if known else 'there are none here'}")


def match_keys(table: Mapping[str, JsonValue], known: Collection[str]) -> Table:
    """The table with each key as it is known."""
    spelt: Table = {}
    for key, value in table.items():
        name = match_name(key, known, "key")
        require(name not in spelt, f"{name!r} is given twice")
        spelt[name] = value
    return spelt


def split(table: Mapping[str, JsonValue], key: str) -> tuple[JsonValue, Table]:
    """The value of one key, or ``None``, and the rest of the table."""
    found = {name: value for name, value in table.items() if fold_name(name) == key}
    rest = {name: value for name, value in table.items() if name not in found}
    return match_keys(found, [key]).get(key), rest


@cache
def table_model(*builders: Builder) -> type[BaseModel]:
    """The pydantic model of a table that holds the arguments of all these builders."""
    fields: dict[str, Any] = {
        name: (each.annotation, ... if each.default is Parameter.empty else each.default)
        for builder in builders
        for name, each in signature(builder, eval_str=True).parameters.items()
    }
    return create_model("Table", __config__=_STRICT, **fields)


def check_table(table: Mapping[str, JsonValue], *builders: Builder) -> BaseModel:
    """The arguments that a table gives to the builders, with every default filled in."""
    model = table_model(*builders)
    given = match_keys(table, model.model_fields)
    for key, value in given.items():
        words = _words(model.model_fields[key].annotation)
        if words and isinstance(value, str):
            with at(key):
                given[key] = match_name(value, words, "value")
    try:
        # As JSON, strict validation takes a list for a tuple, yet neither "5" nor true for 5.
        return model.model_validate_json(json.dumps(given))
    except ValidationError as error:
        raise InputError(_complaint(error)) from None


def build(builder: Callable[..., Built], arguments: BaseModel) -> Built:
    """Call a builder with its share of the checked arguments."""
    return builder(**{name: getattr(arguments, name) for name in signature(builder).parameters})


def check_version(found: int, known: int) -> None:
    """Refuse a format from a later release."""
    require(
        1 <= found <= known,
        f"this is version {found} of the format, and this release reads up to version {known}; "
        "upgrade layla-ref",
    )


def value_text(value: object) -> str:
    """A value of a sweep. A table goes by its name, or by its kind and its other keys."""
    if isinstance(value, dict) and ("name" in value or "kind" in value):
        others = point_text({key: part for key, part in value.items() if key != "kind"})
        return str(value.get("name") or str(value.get("kind")) + f" ({others})" * bool(others))
    if isinstance(value, list) and value and all(isinstance(part, dict) for part in value):
        return " and ".join(map(value_text, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def point_text(varied: Table) -> str:
    """What sets a point of a sweep apart."""
    return ", ".join(f"{key} = {value_text(value)}" for key, value in varied.items())


def _words(annotation: object) -> list[str]:
    if get_origin(annotation) is Literal:
        return [word for word in get_args(annotation) if isinstance(word, str)]
    return [word for part in get_args(annotation) for word in _words(part)]


def _complaint(error: ValidationError) -> str:
    faults = error.errors()
    # Each branch of a union complains; the one that got furthest is the one that was meant.
    fault = max(
        faults, key=lambda each: (each["loc"][:1] == faults[0]["loc"][:1], len(each["loc"]))
    )
    if not fault["loc"]:
        return "the values are nested too deeply"
    key, *inside = fault["loc"]
    if fault["type"] == "missing":
        return f"the key {key!r} is missing"
    place = "".join(f"[{index}]" for index in inside if isinstance(index, int))
    wanted = fault["msg"].removeprefix("Input ")
    return f"{key}{place} {wanted}, not {json.dumps(fault['input'], ensure_ascii=False):.60}"
