import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from layla_ref.cli.main import app
from layla_ref.errors import InputError
from layla_ref.oracle import Options, check
from layla_ref.oracle.protocol import process, supervisor

EXAMPLE = Path(__file__).parents[2] / "docs/examples/numba_add.py"
HELLO = """read line; echo '{"id": 1, "output": {"operations": ["pom.add"]}}'; read line;"""
pytestmark = pytest.mark.clause("PROTO-5")


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@pytest.mark.parametrize(
    ("script", "cause", "timeout"),
    [
        ("sleep 60", "no answer within 0.5 s", 0.5),
        ("while :; do echo noise >&2; done", "no answer within 0.5 s", 0.5),
        (
            HELLO + "echo oops >&2; exit 3",
            "status 3 before it answered; its standard error ends:\noops",
            30,
        ),
        (HELLO + "kill -SEGV $$", "status 139", 30),
        (HELLO + "cat /dev/zero", "flooded its output", 30),
        (HELLO + "echo loading...", "not JSON", 30),
        (HELLO + """yes '{"id": 1}'""", "answered id 2 with id 1", 30),
    ],
)
def test_a_port_that_breaks_off_gets_a_clear_failure(script, cause, timeout, monkeypatch):
    monkeypatch.setattr(process, "MAX_LINE", 2**20)
    monkeypatch.setattr(process, "_SECONDS_TO_EXIT", 1 if "status" in cause else 0.1)
    failure = check(["sh", "-c", script], Options(timeout=timeout)).first_failure
    assert failure.clause == "PROTO-5"
    assert cause in failure.message


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tracks those that leave the group")
@pytest.mark.parametrize("ending", ["echo nonsense; sleep 60", "exit 0"])
def test_no_descendant_is_left_behind(tmp_path, ending):
    script = f"""
        echo $$ > {tmp_path}/port
        sleep 60 & echo $! > {tmp_path}/child
        (setsid sh -c 'sleep 60 & echo $! > {tmp_path}/daemon; wait' &)
        until [ -s {tmp_path}/daemon ]; do sleep 0.01; done
        {ending}
    """
    assert not check(["sh", "-c", script]).passed
    assert [is_alive(int(file.read_text())) for file in tmp_path.iterdir()] == [False] * 3


def test_the_port_ends_when_the_oracle_vanishes():
    lifeline, held = os.pipe()
    command = [
        sys.executable,
        "-I",
        supervisor.__file__,
        str(lifeline),
        "sh",
        "-c",
        "echo $$; exec sleep 60",
    ]
    with subprocess.Popen(command, pass_fds=[lifeline], stdout=subprocess.PIPE) as watcher:
        port = int(watcher.stdout.readline())
        assert is_alive(port)
        os.close(held)
        os.close(lifeline)
    assert not is_alive(port)


def test_a_command_that_does_not_exist_is_bad_input():
    with pytest.raises(InputError, match="no-such-port"):
        check(["no-such-port"])


def test_the_command_line_checks_its_own_server(tmp_path):
    serve = [sys.executable, "-m", "layla_ref", "oracle", "serve"]
    options = ["--only", "pom.add", "--json", "--junit", f"{tmp_path}/report.xml"]
    result = CliRunner().invoke(app, ["oracle", "check", *options, "--", *serve])
    assert result.exit_code == 0
    assert json.loads(result.stdout)["candidate"] == "layla-ref"
    assert 'failures="0"' in (tmp_path / "report.xml").read_text()


def test_a_failed_check_exits_with_1_and_saves_its_case(tmp_path):
    port = ["sh", "-c", HELLO + "exit 1"]
    result = CliRunner().invoke(app, ["oracle", "check", "--save-to", str(tmp_path), "--", *port])
    (saved,) = tmp_path.iterdir()
    assert result.exit_code == 1
    assert f"layla oracle replay {saved}" in result.stdout
    assert CliRunner().invoke(app, ["oracle", "replay", str(saved), "--", *port]).exit_code == 1


def test_the_guide_s_numba_kernel_passes():
    report = check([sys.executable, str(EXAMPLE)], Options(timeout=120))
    assert report.passed
    assert [each.name for each in report.checks] == ["pom.add", "pom.add"]
