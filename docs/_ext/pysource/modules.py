"""Parsed Python files, and the definitions in them."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import resolve_name
from pathlib import Path, PurePosixPath
from typing import TypeAlias

Definition: TypeAlias = ast.FunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Module:
    """One file."""

    path: PurePosixPath
    """From the root of the project."""
    text: str

    @cached_property
    def tree(self) -> ast.Module:
        """The syntax tree."""
        return ast.parse(self.text, str(self.path))

    @property
    def name(self) -> str:
        """The dotted name that imports it."""
        return ".".join(self.path.with_suffix("").parts).removesuffix(".__init__")

    @property
    def listing(self) -> str:
        """The name of the page that shows it."""
        return f"source/{self.path}"

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """Functions, classes and methods, by their names within the module."""
        return dict(_definitions(self.tree, ""))

    @cached_property
    def imports(self) -> dict[str, str]:
        """The full name of each name that comes from another module."""
        return {
            alias.asname or alias.name: f"{self._origin(node)}.{alias.name}"
            for node in ast.walk(self.tree)
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
        }

    def _origin(self, node: ast.ImportFrom) -> str:
        package = ".".join(self.path.parent.parts)
        return resolve_name("." * node.level + (node.module or ""), package)


@cache
def modules_in(root: Path, folder: str) -> dict[str, Module]:
    """Every Python file under a folder, by dotted name. A stub takes the place of its module."""
    modules = (
        Module(PurePosixPath(path.relative_to(root).as_posix()), path.read_text(encoding="utf-8"))
        for pattern in ("*.py", "*.pyi")
        for path in (root / folder).rglob(pattern)
    )
    return {module.name: module for module in sorted(modules, key=lambda module: module.name)}


def is_public(name: str) -> bool:
    """Whether no part of a dotted name starts with an underscore."""
    return not any(part.startswith("_") for part in name.split("."))


def first_line(definition: Definition) -> int:
    """Where a definition starts, its decorators included."""
    return min(node.lineno for node in (definition, *definition.decorator_list))


def text_of(statement: ast.stmt | None) -> str:
    """The text of a statement that is a docstring, and nothing for any other."""
    match statement:
        case ast.Expr(ast.Constant(str(text))):
            return text
    return ""


def _definitions(scope: ast.Module | ast.ClassDef, prefix: str) -> Iterator[tuple[str, Definition]]:
    for node in scope.body:
        if isinstance(node, Definition):
            yield prefix + node.name, node
        if isinstance(node, ast.ClassDef):
            yield from _definitions(node, f"{prefix}{node.name}.")
