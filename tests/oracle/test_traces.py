import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from layla_ref.cli.main import app
from layla_ref.errors import InputError
from layla_ref.oracle import check_trace

SAMPLE = Path(__file__).with_name("samples") / "trace-v1.jsonl"
HEADER = {"format": "layla-trace", "version": 1}
pytestmark = pytest.mark.clause("ORACLE-5")


@pytest.fixture
def written(tmp_path):
    def write(*lines, start="", end="\n"):
        path = tmp_path / "run.jsonl"
        path.write_bytes((start + "".join(json.dumps(line) + end for line in lines)).encode())
        return path

    return write


def sample_lines():
    return [json.loads(line) for line in SAMPLE.read_text().splitlines()]


def test_a_version_1_trace_passes():
    result = CliRunner().invoke(app, ["oracle", "trace", str(SAMPLE), "--json"])
    assert result.exit_code == 0
    assert json.loads(result.stdout)["checks"][0]["cases"] == len(sample_lines()) - 1


def test_a_trace_may_be_saved_with_a_mark_and_windows_line_ends(written):
    path = written(*sample_lines(), start="\ufeff", end="\r\n\r\n")
    assert check_trace(path).passed


def test_a_wrong_value_is_found_by_line_round_and_agent(written):
    lines = sample_lines()
    lines[-1]["output"]["trace"]["values"][1] += 1e-6
    failure = check_trace(written(*lines)).first_failure
    assert (failure.clause, failure.field) == ("VAL-1", "trace.values[1]")
    assert (failure.case, failure.round, failure.agent) == (f"line {len(lines)}", 4, 1)


def test_a_trace_with_no_record_is_no_pass(written):
    assert not check_trace(written(HEADER)).passed


@pytest.mark.clause("TOL-3")
@pytest.mark.parametrize(("ambiguous", "passes"), [(1, True), (2, False)])
def test_too_many_ambiguous_decisions_fail(written, ambiguous, passes):
    lines = [
        {"op": "choice.uniform", "input": {"draw": draw, "count": 3}, "output": {"index": 1}}
        for draw in [1 / 3] * ambiguous + [0.4] * (100 - ambiguous)
    ]
    report = check_trace(written(HEADER, *lines))
    assert (report.passed, report.ambiguous_share) == (passes, ambiguous / 100)
    assert report.first_failure is None


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "line 1: format"),
        ([HEADER | {"version": 2}], "line 1: version"),
        ([HEADER, {"op": "pom.add"}], "line 2: input"),
        ([HEADER, {"op": "hello", "input": {}, "output": {}}], "line 2: 'hello' is no operation"),
        (
            [HEADER, {"op": "agent.step", "input": {}, "output": {}}],
            "line 2: action_counts is miss",
        ),
    ],
)
def test_a_file_that_is_no_trace_is_bad_input(written, lines, cause):
    with pytest.raises(InputError, match=cause):
        check_trace(written(*lines))
