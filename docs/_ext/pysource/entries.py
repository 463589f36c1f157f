"""The public names of a module as reStructuredText."""

import ast
import re
from collections.abc import Iterator
from inspect import cleandoc
from itertools import zip_longest
from textwrap import indent, shorten

from sphinx.ext.napoleon.docstring import GoogleDocstring

from pysource.modules import Definition, Module, is_public, text_of

_LONGEST_VALUE = 100
_KEPT_LINES = re.compile("\b\n((?:.+\n?)+)")
_METHOD_KINDS = {
    "property": "property",
    "cached_property": "property",
    "classmethod": "classmethod",
    "staticmethod": "staticmethod",
}


def module_entry(module: Module) -> str:
    """The docstring of a module, what it passes on from others, and what it defines."""
    exports = [
        f":py:obj:`~{node.module}.{alias.name}`"
        for node in ast.walk(module.tree)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if alias.asname == alias.name
    ]
    return "\n\n".join(
        [
            f".. py:module:: {module.name}",
            _docstring(module.tree),
            f"Exports {', '.join(exports)}." if exports else "",
            *_members(module.tree),
        ]
    )


def _docstring(node: ast.Module | Definition) -> str:
    """With sections such as ``Args:`` turned into fields."""
    return str(GoogleDocstring(ast.get_docstring(node) or ""))


def _members(scope: ast.Module | ast.ClassDef) -> Iterator[str]:
    in_class = isinstance(scope, ast.ClassDef)
    variable = "attribute" if in_class else "data"
    for node, following in zip_longest(scope.body, scope.body[1:]):
        about = cleandoc(text_of(following))
        match node:
            case ast.ClassDef(name) if is_public(name):
                yield _class(node)
            case ast.FunctionDef(name) if is_public(name):
                yield _function(node, in_class)
            case ast.AnnAssign(ast.Name(name), ast.Name("TypeAlias"), value) if is_public(name):
                yield _directive("type", name, about, canonical=_code(value))
            case ast.AnnAssign(ast.Name(name), annotation, value) if is_public(name):
                yield _directive(variable, name, about, type=_code(annotation), value=_short(value))
            case ast.Assign([ast.Name(name)], value) if is_public(name):
                yield _directive(variable, name, about, value=_short(value))


def _class(node: ast.ClassDef) -> str:
    constructors = (
        f"({_parameters(member, bound=True)})"
        for member in node.body
        if isinstance(member, ast.FunctionDef) and member.name == "__init__"
    )
    bases = ", ".join(f":py:obj:`{_code(base).partition('[')[0]}`" for base in node.bases)
    body = [_docstring(node), bases and f"Bases: {bases}.", *_members(node)]
    return _directive("class", node.name + next(constructors, ""), "\n\n".join(body))


def _function(node: ast.FunctionDef, in_class: bool) -> str:
    # In the help of a command, a paragraph that starts with \b keeps its lines.
    about = _KEPT_LINES.sub(_literal_block, _docstring(node))
    returns = _code(node.returns)
    marked = (_METHOD_KINDS.get(_code(decorator)) for decorator in node.decorator_list)
    kind = next(filter(None, marked), "method" if in_class else "function")
    if kind == "property":
        return _directive(kind, node.name, about, type=returns)
    parameters = _parameters(node, bound=kind in {"method", "classmethod"})
    return _directive(kind, f"{node.name}({parameters}){returns and ' -> '}{returns}", about)


def _literal_block(kept: re.Match[str]) -> str:
    return f".. code-block:: text\n\n{indent(kept[1], '   ')}"


def _parameters(node: ast.FunctionDef, bound: bool) -> str:
    parameters = _code(node.args)
    return parameters.partition(", ")[2] if bound else parameters


def _directive(kind: str, signature: str, body: str, **options: str) -> str:
    settings = "".join(f":{name}: {value}\n" for name, value in options.items() if value)
    return f".. py:{kind}:: {signature}\n" + indent(f"{settings}\n{body}", "   ")


def _code(node: ast.AST | None) -> str:
    return ast.unparse(node) if node else ""


def _short(value: ast.expr | None) -> str:
    return shorten(_code(value), _LONGEST_VALUE, placeholder=" ...")
