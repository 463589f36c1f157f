"""The files of test vectors, as far as the cross-reference needs them."""

import json
from dataclasses import dataclass
from pathlib import Path, PurePosixPath


@dataclass(frozen=True)
class Case:
    """One vector."""

    id: str
    clauses: list[str]
    fields: dict[str, object]
    """All that the file says of it."""


@dataclass(frozen=True)
class VectorFile:
    """The vectors of one operation."""

    path: PurePosixPath
    cases: list[Case]

    @property
    def listing(self) -> str:
        """The name of the page that shows it."""
        return f"source/{self.path}"


def vector_files(root: Path, pattern: str) -> list[VectorFile]:
    """Read the files that match a pattern."""
    return [
        VectorFile(PurePosixPath(path.relative_to(root).as_posix()), _cases(path))
        for path in sorted(root.glob(pattern))
    ]


def _cases(path: Path) -> list[Case]:
    cases = json.loads(path.read_text(encoding="utf-8"))["cases"]
    return [Case(case["id"], case["clauses"], case) for case in cases]
