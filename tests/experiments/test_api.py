import ast
from importlib import import_module
from pathlib import Path

import layla_ref


def test_the_names_that_are_loaded_lazily_are_those_that_type_checkers_see():
    tree = ast.parse(Path(layla_ref.__file__).read_text())
    typed = next(node for node in tree.body if isinstance(node, ast.If)).body
    homes = {
        alias.name: node.module
        for node in typed
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }
    assert sorted(homes) == layla_ref.__all__
    for name, module in homes.items():
        assert getattr(layla_ref, name) is getattr(import_module(module), name)
    assert not hasattr(layla_ref, "nothing")
