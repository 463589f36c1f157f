"""mypy holds each operation's reference against the forms of its fields."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
MODULE = Path("layla_ref/oracle/operations/choice.py")
WRONG_REFERENCES = {
    "reference=choice.uniform_index": "reference=print",
    "reference=choice.weighted_index": "reference=choice.pick",  # takes a set, not weights
    "reference=choice.best": "reference=choice.lead",  # gives a real, not a set
    "reference=_round_draws": "reference=_margin",  # takes two inputs, not five
}
SKIP_LIBRARIES = """[mypy]
[mypy-pydantic.*,scipy.*,torch.*,pandas.*,matplotlib.*]
follow_imports = skip
follow_imports_for_stubs = true
"""


def test_mypy_rejects_a_reference_that_does_not_fit(tmp_path):
    source = (ROOT / MODULE).read_text(encoding="utf-8")
    for right, wrong in WRONG_REFERENCES.items():
        assert source.count(right) == 1
        source = source.replace(right, f"{wrong},  # type: ignore[arg-type]\n#")
    (tmp_path / "wrong.py").write_text(source, encoding="utf-8")
    (tmp_path / "empty.py").touch()
    # In strict mode an ignored error that does not occur is itself an error.
    options = ["--strict", "--follow-imports=silent", f"--cache-dir={os.devnull}"]
    # Spare mypy the large libraries that play no part here, and the front pages that import them.
    (config := tmp_path / "mypy.ini").write_text(SKIP_LIBRARIES, encoding="utf-8")
    options += ["--config-file", config]
    for package in MODULE.parents[:-1]:
        options += ["--shadow-file", package / "__init__.py", tmp_path / "empty.py"]
    options += ["--shadow-file", MODULE, tmp_path / "wrong.py"]
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", *options, MODULE], cwd=ROOT, capture_output=True, text=True
    )
    assert checked.returncode == 0, checked.stdout + checked.stderr
