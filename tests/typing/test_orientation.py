"""The types keep an agent's own actions apart from a peer's."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.clause("BEL-1")
def test_mypy_rejects_a_swapped_pair_and_s1_for_s2(tmp_path):
    # The package's front page would make mypy read torch, scipy and matplotlib too.
    (empty := tmp_path / "empty.py").touch()
    options = ["--strict", "--follow-imports=silent", f"--cache-dir={os.devnull}"]
    options += ["--shadow-file", Path("layla_ref", "__init__.py"), empty]
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", *options, HERE / "orientation.py"],
        cwd=HERE.parents[1],
        capture_output=True,
        text=True,
    )
    assert checked.returncode == 0, checked.stdout + checked.stderr
