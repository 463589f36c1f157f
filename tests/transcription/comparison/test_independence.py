"""The transcription is evidence only as long as it shares no code with the package."""

import ast
from pathlib import Path


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_the_transcription_imports_only_itself_and_two_standard_modules():
    found = {name for path in Path(__file__).parents[1].glob("*.py") for name in imports(path)}
    assert found == {"itertools", "math", "tests.transcription"}
