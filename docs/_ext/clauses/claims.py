"""Finds the clauses that docstrings and test marks claim."""

import ast
import re
from collections.abc import Iterator

from clauses.records import Claim
from pysource.modules import Definition, Module, first_line, text_of

_ROLE = re.compile(r":clause:`([^`]*)`")


def code_claims(module: Module) -> Iterator[Claim]:
    """One claim for each clause that the docstrings of a definition, or of the module, name."""
    for name, scope, line in _scopes(module):
        text = " ".join(map(text_of, scope.body))
        for clause in dict.fromkeys(_ROLE.findall(text)):
            yield Claim(clause, module, name, line)


def mark_claims(module: Module) -> Iterator[Claim]:
    """One claim for each clause in a mark that pytest would put on some test.

    An id that is not a literal is kept as it is written, and so is reported as unknown.
    """
    tests = tests_of(module)
    for name, scope, line in _scopes(module):
        if not any(name in {"", test, test.rpartition(".")[0]} for test in tests):
            continue
        for holder in _mark_holders(scope):
            for clause in dict.fromkeys(_marked_clauses(holder)):
                yield Claim(clause, module, name, line if name else holder.lineno)


def tests_of(module: Module) -> list[str]:
    """The names of the tests that pytest collects from a module."""
    if not module.path.name.startswith("test_"):
        return []
    return [
        name
        for name, node in module.definitions.items()
        if isinstance(node, ast.FunctionDef) and re.fullmatch(r"(Test\w*\.)*test\w*", name)
    ]


def _scopes(module: Module) -> Iterator[tuple[str, ast.Module | Definition, int]]:
    yield "", module.tree, 1
    for name, definition in module.definitions.items():
        yield name, definition, first_line(definition)


def _mark_holders(scope: ast.Module | Definition) -> Iterator[ast.expr]:
    if isinstance(scope, Definition):
        yield from scope.decorator_list
    for statement in scope.body:
        match statement:
            case ast.Assign([ast.Name("pytestmark")], marks):
                yield marks


def _marked_clauses(holder: ast.expr) -> Iterator[str]:
    for node in ast.walk(holder):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "pytest.mark.clause":
            yield from (ast.unparse(argument).strip("'") for argument in node.args)
