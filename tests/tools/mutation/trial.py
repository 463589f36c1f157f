"""Run mutmut on one module, against that module's own test file alone."""

import ast
import json
import os
import shutil
import subprocess
import sys
from difflib import ndiff
from pathlib import Path

CONFIGURATION = """
[tool.mutmut]
source_paths = ["layla_ref"]
only_mutate = ["layla_ref/{module}.py"]
also_copy = ["spec"]
pytest_add_cli_args_test_selection = ["tests/{tests}"]
pytest_add_cli_args = [
    "--tb=no", "--assert=plain", "-p", "no:cacheprovider", "-p", "tests.tools.mutation.quick"
]
use_git_change_detection = false
"""

# By mutmut's exit codes. Any other code is a crash or a timeout, which is no kill either.
VERDICTS = {0: "survived", 1: "killed", 33: "no test"}


def copy_project(root, copy):
    """Mutants are made in a copy, so the work tree is never touched."""
    shutil.rmtree(copy, ignore_errors=True)
    for part in ("layla_ref", "tests", "spec"):
        shutil.copytree(root / part, copy / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(root / "pyproject.toml", copy / "base.toml")


def judge(copy, module, names=(), jobs=1):
    """The verdict on each mutant of a module such as ``social/pom``, or on the named mutants."""
    tests = Path(module).with_name(f"test_{Path(module).name}.py").as_posix()
    base = (copy / "base.toml").read_text(encoding="utf-8")
    configuration = base + CONFIGURATION.format(module=module, tests=tests)
    (copy / "pyproject.toml").write_text(configuration, encoding="utf-8")
    shutil.rmtree(copy / "mutants", ignore_errors=True)
    run = subprocess.run(
        [sys.executable, "-m", "mutmut", "run", f"--max-children={jobs}", *names],
        cwd=copy,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    mutated = copy / "mutants" / "layla_ref" / f"{module}.py"
    meta = mutated.with_suffix(".py.meta")
    codes = json.loads(meta.read_bytes())["exit_code_by_key"] if meta.exists() else None
    # mutmut also fails on a module that has nothing to mutate.
    if codes is None or (codes and run.returncode):
        sys.exit(f"mutmut could not test {module}:\n{run.stdout[-4000:]}{run.stderr[-4000:]}")
    nodes = ast.walk(ast.parse(mutated.read_bytes()))
    functions = {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}
    return {name: _verdict(functions, name, codes[name]) for name in names or codes}


def _verdict(functions, name, code):
    verdict = VERDICTS.get(code, f"no verdict (exit code {code})")
    if verdict == "killed":
        return {"verdict": verdict}
    mutant = name.rpartition(".")[2]
    original = f"{mutant.rpartition('_')[0]}_orig"
    old, new = (
        ast.unparse(functions[each]).replace(each, "f").splitlines() for each in (original, mutant)
    )
    return {"verdict": verdict, "change": [line for line in ndiff(old, new) if line[0] in "+-"]}
