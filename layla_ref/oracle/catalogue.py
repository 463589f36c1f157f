"""What the table of operations gives to a port's author: schemas, vectors and a reference page."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import cast

from pydantic import BaseModel

from layla_ref.errors import require
from layla_ref.oracle import vectors
from layla_ref.oracle.forms import Form, Json
from layla_ref.oracle.operation import Operation
from layla_ref.oracle.operations import OPERATIONS, REPEATABLE
from layla_ref.oracle.protocol import Declaration
from layla_ref.oracle.records import Each, Maybe, Record
from layla_ref.oracle.traces import Exchange, Header
from layla_ref.oracle.verdict import Report

_DRAFT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_ENVELOPES: dict[str, type[BaseModel]] = {
    "hello": Declaration,
    "report": Report,
    "trace-header": Header,
    "trace-line": Exchange,
}


def schema_name(operation: str) -> str:
    """Where the schema of an operation's vector file lies, as seen from that file."""
    return f"schemas/{operation}.json"


def schema(operation: Operation) -> Json:
    """The JSON Schema of a vector file. ``$defs`` has those of the input and the output."""
    file = vectors.VectorFile.model_json_schema()
    file["properties"]["operation"] = {"const": operation.name}
    for side, form in (("input", operation.input), ("output", operation.output)):
        file["$defs"][side] = form.schema()
        file["$defs"]["Case"]["properties"][side] = {"$ref": f"#/$defs/{side}"}
    return cast("Json", _DRAFT | file | {"title": operation.name, "description": operation.summary})


def schemas() -> dict[str, str]:
    """The text of every schema by its relative path."""
    every = {name: schema(operation) for name, operation in OPERATIONS.items()}
    every |= {name: _DRAFT | model.model_json_schema() for name, model in _ENVELOPES.items()}
    return {schema_name(name): json.dumps(each) + "\n" for name, each in every.items()}


def export(directory: Path) -> int:
    """Write the vectors and all schemas, and give the number of cases (:clause:`ORACLE-1`)."""
    texts = schemas()
    texts |= {f"{name}.json": vectors.shipped(name).text() for name in REPEATABLE}
    files = {directory / name: text.encode() for name, text in texts.items()}
    for path, content in files.items():
        require(
            not path.exists() or path.read_bytes() == content,
            f"{path} exists with other content; export to a new directory",
        )
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return sum(len(vectors.shipped(name).cases) for name in REPEATABLE)


def _title(form: Form) -> str:
    match form:
        case Record(fields, name=""):
            return f"{{{', '.join(f'{name}: {_title(each)}' for name, each in fields.items())}}}"
        case Each(item):
            return f"list of {_title(item)}"
    return str(form.schema()["title"])


def _rows(fields: Mapping[str, Form], side: str = "") -> Iterator[str]:
    return (
        f"|{side and f' {side} |'} `{name}` | `{_title(form)}` |" for name, form in fields.items()
    )


def _named_records(form: Form) -> Iterator[Record]:
    match form:
        case Record(fields):
            yield from [form] if form.name else []
            for each in fields.values():
                yield from _named_records(each)
        case Each(inner) | Maybe(inner):
            yield from _named_records(inner)


def listing() -> str:
    """One line for each operation, with its clauses."""
    return "\n".join(f"{name:<24}{' '.join(each.clauses)}" for name, each in OPERATIONS.items())


def reference_page() -> str:
    """The operations and their records in Markdown."""
    lines = ["## Operations"]
    records: dict[str, Record] = {}
    for name, operation in OPERATIONS.items():
        clauses = ", ".join(f"{{clause}}`{clause}`" for clause in operation.clauses)
        lines += ["", f"### `{name}`", "", f"{operation.summary} See {clauses}.", ""]
        lines += ["| | Field | Form |", "|---|---|---|"]
        lines += [*_rows(operation.takes, "in"), *_rows(operation.gives, "out")]
        for side in (operation.input, operation.output):
            records |= {record.name: record for record in _named_records(side)}
    lines += ["", "## Records"]
    for name, record in sorted(records.items()):
        lines += ["", f"### {name}", "", "| Field | Form |", "|---|---|", *_rows(record.fields)]
    return "\n".join(lines) + "\n"
