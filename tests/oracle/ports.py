"""Ports made from the transcription's source text: as it is, in other arithmetic, or with a fault.

Each gets modules of its own, so that none can affect another or the transcription's tests.
"""

import ast
import builtins
from ctypes import c_float
from functools import cache
from pathlib import Path
from types import ModuleType, SimpleNamespace

from layla_ref.oracle import Port

TESTS = Path(__file__).parent.parent
PLAIN_SUM = "return sum(terms, 0.0)"


def single(number):
    return c_float(number).value if type(number) is float else number


class SinglePrecision(ast.NodeTransformer):
    """Rounds every constant and every result. For + - * / and roots, that is IEEE float32."""

    def visit_BinOp(self, node):
        return ast.Call(ast.Name("single", ast.Load()), [self.generic_visit(node)], [])

    def visit_Call(self, node):
        is_root = isinstance(node.func, ast.Attribute) and node.func.attr == "sqrt"
        return self.visit_BinOp(node) if is_root else self.generic_visit(node)

    def visit_Constant(self, node):
        return ast.Constant(single(node.value))


@cache
def compiled(name, edits, in_float32):
    path = (
        TESTS
        / ("oracle" if name in {"adapter", "solutions", "streams"} else "transcription")
        / f"{name}.py"
    )
    source = path.read_text(encoding="utf-8")
    for old, new in edits:
        assert old in source, f"{path.name} no longer holds {old!r}"
        source = source.replace(old, new)
    tree = ast.parse(source)
    if in_float32:
        tree = ast.fix_missing_locations(SinglePrecision().visit(tree))
    return compile(tree, f"<{name}>", "exec")


def rounded(value):
    if isinstance(value, dict):
        return {name: rounded(item) for name, item in value.items()}
    return [rounded(item) for item in value] if isinstance(value, list) else single(value)


def port(name, edits=(), in_float32=False, profile="float64"):
    """``edits`` holds (module, old text, new text)."""

    @cache
    def module(short):
        made = ModuleType(short)
        made.__dict__.update(__builtins__={**vars(builtins), "__import__": find}, single=single)
        own = tuple((old, new) for where, old, new in edits if where == short)
        exec(compiled(short, own, in_float32), made.__dict__)
        return made

    def find(package, scope, local, names, level):
        if package.startswith("tests."):
            return SimpleNamespace(**{short: module(short) for short in names})
        return __import__(package, scope, local, names, level)

    operations = module("adapter").OPERATIONS
    if in_float32:
        operations = {
            each: lambda function=function, **inputs: function(**rounded(inputs))
            for each, function in operations.items()
        }
    return Port(operations, name, profile, spec_version=2)


def transcription():
    return port("transcription")


def backward_sums():
    return port("backward sums", [("arithmetic", PLAIN_SUM, "return sum(reversed(terms), 0.0)")])


def pairwise_sums():
    halves = "total(terms[::2]) + total(terms[1::2]) if len(terms) > 1 else sum(terms, 0.0)"
    return port("pairwise sums", [("arithmetic", PLAIN_SUM, f"return {halves}")])


def float32(profile="float32"):
    loop = "mass = 0.0\n    for term in terms:\n        mass = mass + term\n    return mass"
    return port("float32", [("arithmetic", PLAIN_SUM, loop)], in_float32=True, profile=profile)


RIGHT = {make.__name__: make for make in (transcription, backward_sums, pairwise_sums, float32)}
