import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from layla_ref.cli.main import app
from layla_ref.errors import InputError
from layla_ref.oracle import check_trace, vectors
from layla_ref.oracle.forms.form import value_at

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
    assert passes or "2 of them in choice.uniform" in report.problems[0]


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


def consulted_steps():
    """The shipped steps in which the first neighbour is consulted, by dialect."""
    return {
        case.input["settings"]["dialect"]: {"op": "agent.step", **case.model_dump()}
        for case in vectors.shipped_cases("agent.step", 1)
        if (links := (case.output["trace"] or {}).get("links")) and links[0]["appraisal"]
    }


def test_a_trace_lists_as_unchecked_only_what_it_did_not_judge(written):
    report = check_trace(written(HEADER, *consulted_steps().values()))
    unchecked = report.not_checked["operations"]
    assert report.passed
    assert not report.notes
    assert {name for name in unchecked if name.startswith(("pom.", "gains."))} == {
        "pom.ranking",
        "gains.exact",
    }


def test_a_trace_from_too_early_in_a_run_says_so(written):
    report = check_trace(written(*sample_lines()[:5]))
    assert "decide.choose" in report.not_checked["operations"]
    assert "Trace a window from later in the run" in report.notes[0]


@pytest.mark.clause("PROTO-8")
@pytest.mark.parametrize(
    ("dialect", "path", "is_needed"),
    [
        ("paper", "layer", False),
        ("paper", "links.0.margin", False),
        ("slides", "links.0.appraisal.above.s2", False),
        ("paper", "links.0.appraisal.above.s2", True),
        ("paper", "links.0.table", True),
        ("paper", "links.0.appraisal", True),
        ("paper", "values", True),
    ],
)
def test_a_trace_may_leave_out_only_what_nothing_depends_on(written, dialect, path, is_needed):
    line = consulted_steps()[dialect]
    parent, _, name = f"output.trace.{path}".rpartition(".")
    del value_at(line, parent)[name]
    failure = check_trace(written(HEADER, line)).first_failure
    assert (failure and failure.field) == (
        f"trace.{path}".replace(".0", "[0]") if is_needed else None
    )


@pytest.mark.clause("PROTO-8")
def test_an_exploring_agent_need_not_value_its_actions(written):
    lines = sample_lines()
    exploring = [
        x["output"]
        for x in lines[1:]
        if x["output"].get("trace") and not x["output"]["state"]["control"]["explored"]
    ]
    for output in exploring:
        output["trace"] = {name: output["trace"][name] for name in ("predicted", "links")}
    assert exploring
    assert check_trace(written(*lines)).passed


def test_version_2_in_a_trace_must_be_declared(written):
    line = {
        "op": "agent.started",
        "input": {"settings": {"network": "joint"}, "ready": True},
        "output": {"started": True},
    }
    assert check_trace(written(HEADER | {"spec_version": 2}, line)).passed
    with pytest.raises(InputError, match='"spec_version": 2'):
        check_trace(written(HEADER, line))
