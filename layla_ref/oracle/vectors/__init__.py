"""The test vectors that ship with the package: for each version, a file for each operation.

Version 1's files are here, and those that a later version added are in its own directory.
"""

from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, JsonValue, ValidationError

from layla_ref.errors import InputError, require
from layla_ref.oracle.forms.form import first_problem
from layla_ref.oracle.versions import VERSIONS, Version

HOME = Path(__file__).parent
MAX_FILE = 2**28


class Case(BaseModel):
    """An input with its expected output (:clause:`ORACLE-1`)."""

    id: str
    origin: Literal["paper", "hand-worked", "generated"]
    clauses: list[str]
    """The clauses that it exercises."""
    catches: str
    """The mistakes that it is there to catch."""
    input: dict[str, JsonValue]
    output: dict[str, JsonValue]
    within: float | None = None
    """If the output is as a source prints it: how far from it the exact answer may be."""


class VectorFile(BaseModel):
    """The cases of one operation. A saved failure is such a file too."""

    json_schema: str = Field(default="", alias="$schema")
    version: Literal[1] = 1
    spec_version: Version = 1
    operation: str
    cases: list[Case] = Field(min_length=1)

    def text(self) -> str:
        """JSON with one case a line, so that a change shows as a small diff."""
        left_out = {"cases"} if self.json_schema else {"cases", "json_schema"}
        head = self.model_dump_json(exclude=left_out, by_alias=True)
        cases = ",\n".join(case.model_dump_json(exclude_defaults=True) for case in self.cases)
        return f'{head.removesuffix("}")},"cases":[\n{cases}\n]}}\n'


def read_vectors(path: Path) -> VectorFile:
    """A vector file or a saved failure."""
    require(path.stat().st_size <= MAX_FILE, f"{path} is over the limit of {MAX_FILE:,} bytes")
    try:
        return VectorFile.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    except ValidationError as error:
        raise InputError(
            f"{path} is no file of cases in version 1: {first_problem(error)}"
        ) from None


def file_name(operation: str, version: Version) -> str:
    """Where the vectors that a version added lie, within the package or an export."""
    return f"{operation}.json" if version == 1 else f"v{version}/{operation}.json"


@cache
def shipped_cases(operation: str, version: Version) -> list[Case]:
    """The package's vectors for a port of this version."""
    paths = (HOME / file_name(operation, each) for each in VERSIONS if each <= version)
    return [case for path in paths if path.exists() for case in read_vectors(path).cases]
