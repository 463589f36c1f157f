"""What the table of operations gives to a port's author: schemas, vectors and a reference page."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import BaseModel

from layla_ref.errors import require
from layla_ref.oracle import vectors
from layla_ref.oracle.checks.traces import Exchange, Header
from layla_ref.oracle.checks.verdict import Report
from layla_ref.oracle.forms.containers import ListOf, Object, Omittable, forms_within
from layla_ref.oracle.forms.form import Form, Json
from layla_ref.oracle.operations import OPERATIONS
from layla_ref.oracle.operations.operation import Operation
from layla_ref.oracle.protocol.messages import Declaration

_DRAFT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_ENVELOPES: dict[str, type[BaseModel]] = {
    "hello": Declaration,
    "report": Report,
    "trace-header": Header,
    "trace-line": Exchange,
}


def schema_name(operation: str) -> str:
    """Where the schema of an operation's vector file lies, within an export."""
    return f"schemas/{operation}.json"


def schema(operation: Operation) -> Json:
    """The JSON Schema of a vector file. ``$defs`` has those of the input and the output."""
    file = vectors.VectorFile.model_json_schema()
    file["properties"]["operation"] = {"const": operation.name}
    for side, form in (("input", operation.input), ("output", operation.output)):
        file["$defs"][side] = form.schema()
        file["$defs"]["Case"]["properties"][side] = {"$ref": f"#/$defs/{side}"}
    return _DRAFT | file | {"title": operation.name, "description": operation.summary}


def schemas() -> dict[str, str]:
    """The text of every schema by its relative path."""
    every = {name: schema(operation) for name, operation in OPERATIONS.items()}
    every |= {name: _DRAFT | model.model_json_schema() for name, model in _ENVELOPES.items()}
    return {schema_name(name): json.dumps(each) + "\n" for name, each in every.items()}


def export(directory: Path) -> int:
    """Write the vectors and all schemas, and give the number of cases (:clause:`ORACLE-1`)."""
    shipped = list(vectors.HOME.rglob("*.json"))
    files = {directory / name: text.encode() for name, text in schemas().items()}
    files |= {directory / path.relative_to(vectors.HOME): path.read_bytes() for path in shipped}
    for path, content in files.items():
        require(
            not path.exists() or path.read_bytes() == content,
            f"{path} exists with other content; export to a new directory",
        )
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return sum(len(vectors.read_vectors(path).cases) for path in shipped)


def _title(form: Form[object]) -> str:
    match form:
        case Object(fields, name=""):
            return f"{{{', '.join(f'{name}: {_title(each)}' for name, each in fields.items())}}}"
        case ListOf(item):
            return f"list of {_title(item)}"
    return str(form.schema()["title"])


def _rows(fields: Mapping[str, Form[object]], side: str = "") -> Iterator[str]:
    for name, form in fields.items():
        remark = ""
        if isinstance(form, Omittable):
            remark = ", or left out" * (side != "in" and form.default is None)
            remark += f", new in version {form.since}" * (form.since > 1)
        yield f"|{side and f' {side} |'} `{name}` | `{_title(form)}`{remark} |"


def listing() -> str:
    """One line for each operation, with its clauses."""
    return "\n".join(f"{name:<24}{' '.join(each.clauses)}" for name, each in OPERATIONS.items())


def reference_page() -> str:
    """The operations and their objects in Markdown."""
    lines = ["## Operations"]
    objects: dict[str, Mapping[str, Form[object]]] = {}
    for name, operation in OPERATIONS.items():
        clauses = ", ".join(f"{{clause}}`{clause}`" for clause in operation.clauses)
        since = f" New in version {operation.since}." * (operation.since > 1)
        lines += ["", f"### `{name}`", "", f"{operation.summary}{since} See {clauses}.", ""]
        lines += ["| | Field | Form |", "|---|---|---|"]
        lines += [*_rows(operation.input.fields, "in"), *_rows(operation.output.fields, "out")]
        for side in (operation.input, operation.output):
            objects |= {
                x.name: x.fields for x in forms_within(side) if isinstance(x, Object) and x.name
            }
    lines += ["", "## Objects"]
    for name, fields in sorted(objects.items()):
        lines += ["", f"### {name}", "", "| Field | Form |", "|---|---|", *_rows(fields)]
    return "\n".join(lines) + "\n"
