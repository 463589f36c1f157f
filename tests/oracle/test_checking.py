import json
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from layla_ref.errors import InputError
from layla_ref.oracle import (
    REFERENCE,
    Options,
    Port,
    as_junit,
    as_text,
    assert_conforms,
    check,
    replay,
)
from layla_ref.oracle.checks.session import Checker
from layla_ref.oracle.operations import OPERATIONS
from tests.oracle import ports
from tests.oracle.mistakes import MISTAKES

SAMPLES = Path(__file__).with_name("samples")
FIRST_FAILURE = Options(fail_fast=True)
ADD = Options(only=["pom.add"])


def wrong(name):
    return next(mistake for mistake in MISTAKES if mistake.name == name).port()


@pytest.mark.clause("ORACLE-1", "ORACLE-2", "ORACLE-3", "ORACLE-4", "ORACLE-7")
@pytest.mark.usefixtures("modest_sizes")
def test_the_transcription_passes_every_level_and_its_short_runs_reach_every_branch(monkeypatch):
    record, reached = Checker.record, set()

    def note(checker, failures):
        goes_on = record(checker, failures)
        reached.update(checker.judge.clauses if checker.check.level == "lockstep" else ())
        return goes_on

    monkeypatch.setattr(Checker, "record", note)
    report = assert_conforms(ports.transcription())
    assert {"S2-2", "UNPROF-1", "UNPROF-2", "PROFILED-1", "PROFILED-2", "AGENT-3"} <= reached
    assert {"PRED-1", "PRED-2", "DEC-3", "DEC-5", "DEC-7", "VAL-2", "VAL-3", "VAL-4"} <= reached
    assert not any(report.not_checked.values())
    assert as_text(report).endswith("\nPASSED")


@pytest.mark.clause("TOL-1", "TOL-2")
@pytest.mark.parametrize(
    ("name", "levels"), [("backward_sums", [1]), ("pairwise_sums", [1]), ("float32", [1, 2])]
)
@pytest.mark.usefixtures("modest_sizes")
def test_other_arithmetic_passes(name, levels):
    assert check(ports.RIGHT[name](), Options(levels=levels, seed=1)).passed


@pytest.mark.clause("ORACLE-1", "ORACLE-6")
@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda x: f"{x.clause} {x.name}")
@pytest.mark.usefixtures("modest_sizes")
def test_each_mistake_is_caught_at_its_clause(mistake):
    report = check(mistake.port(), FIRST_FAILURE)
    assert not report.passed
    assert report.first_failure.clause == mistake.clause


@pytest.mark.clause("TOL-1")
def test_float32_passed_off_as_float64_fails_at_its_first_arithmetic():
    failure = check(ports.float32("float64"), FIRST_FAILURE).first_failure
    assert failure.clause == "CHOICE-5"
    assert "within that of the float32 profile" in failure.message


@pytest.mark.clause("ORACLE-2")
def test_a_generated_failure_is_a_small_case():
    port = wrong("optimism and pessimism swapped")
    failure = check(port, Options(levels=[2], only=["gains.exact"])).first_failure
    assert failure.case.startswith("small case")
    assert len(json.dumps(failure.input)) < 250


@pytest.mark.clause("ORACLE-3", "ORACLE-6")
def test_a_lockstep_failure_says_where_and_can_be_replayed(tmp_path):
    port = wrong("a stale previous round")
    report = check(port, Options(levels=[3], fail_fast=True, save_to=tmp_path))
    failure = report.first_failure
    assert (failure.clause, failure.round, failure.agent) == ("AGENT-2", 3, 0)
    assert failure.stage == "agent.assess"
    assert failure.field.startswith("state.control.previous[")
    assert failure.expected != failure.actual
    assert failure.margin == abs(failure.expected - failure.actual)
    assert failure.saved in as_text(report)
    assert replay(Path(failure.saved), port).first_failure.field == failure.field
    assert replay(Path(failure.saved), REFERENCE).passed


@pytest.mark.clause("ORACLE-6")
def test_a_version_1_failure_opens_and_a_later_one_is_refused(tmp_path):
    sample, later = SAMPLES / "failure-v1.json", tmp_path / "later.json"
    assert replay(sample, REFERENCE).passed
    assert not replay(sample, wrong("a weight that is not capped")).passed
    later.write_text(sample.read_text().replace('"version":1', '"version":2'))
    with pytest.raises(InputError, match=r"later\.json.*version: Input should be 1"):
        replay(later, REFERENCE)


def test_a_case_that_cannot_be_saved_does_not_cost_the_verdict(tmp_path):
    (tmp_path / "file").touch()
    report = check(wrong("a transposed POM"), replace(ADD, save_to=tmp_path / "file"))
    assert "could not be saved" in report.first_failure.message


@pytest.mark.clause("ORACLE-7")
@pytest.mark.parametrize(
    ("port", "options"),
    [
        (Port({}), Options()),
        (REFERENCE, Options(only=["pom.add"], levels=[3, 4])),
        (replace(REFERENCE, dialects=[]), Options(only=["agent.step"], levels=[1, 3])),
    ],
)
def test_checking_nothing_is_no_pass(port, options):
    with pytest.raises(AssertionError, match="nothing was checked"):
        assert_conforms(port, options)


@pytest.mark.clause("ORACLE-7")
def test_an_operation_that_was_asked_for_and_not_checked_is_no_pass():
    port = Port({"profile.count": REFERENCE.operations["profile.count"]})
    report = check(port, Options(only=["profile.count", "pom.add"], levels=[1]))
    assert not report.passed
    assert report.problems == ["pom.add was not checked: the port does not declare it"]


@pytest.mark.clause("ORACLE-7", "PROTO-2")
@pytest.mark.usefixtures("modest_sizes")
def test_a_port_is_asked_only_what_it_declares_and_the_verdict_says_so():
    every = wrong("the prior ignored").operations
    port = Port(
        {name: every[name] for name in ("soccer.predict", "decide.feasible_slides")}, spec_version=2
    )
    assert not check(port).passed
    report = check(replace(port, dialects=["paper"]))
    assert "The port does not offer simulation.play" in as_text(report)
    assert report.passed
    assert report.not_checked == {
        "levels": ["lockstep", "statistics", "runs"],
        "dialects": ["slides"],
        "operations": [name for name in OPERATIONS if name != "soccer.predict"],
    }
    assert "pom.*, beliefs.*, profile.*, soccer.neighbours" in " ".join(as_text(report).split())
    assert as_text(report).endswith("PASSED what was checked")


@pytest.mark.clause("ORACLE-7")
@pytest.mark.usefixtures("modest_sizes")
def test_expected_failures_are_strict_and_excuse_nothing_else():
    expecting = replace(ADD, expect_failure=["POM-5"])
    excused = check(wrong("negligible probabilities kept"), expecting)
    assert excused.passed
    assert "Failed as expected: POM-5" in as_text(excused)
    assert check(REFERENCE, expecting).problems == ["POM-5 was expected to fail, and did not"]
    assert not check(REFERENCE, expecting).passed
    assert check(wrong("evidence for x > x"), expecting).first_failure.clause == "POM-4"
    assert check(wrong("evidence for x > x"), replace(ADD, expect_failure=["pom.add"])).passed


@pytest.mark.parametrize(
    "options",
    [{"only": ["pom.ad"]}, {"expect_failure": ["POM-9"]}, {"levels": [6]}, {"timeout": 0}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        Options(**options)


@pytest.mark.clause("ORACLE-7")
def test_a_port_s_words_stay_text_in_every_report():
    def refuse(**_):
        raise InputError("\x1b[2J</failure>\x00")

    report = check(Port({"pom.add": refuse}, name="<b>\x07"))
    assert "\\x1b[2J</failure>\\x00" in as_text(report)
    suite = ElementTree.fromstring(as_junit(report)).find("testsuite")
    assert "\\x1b[2J</failure>" in suite.find("testcase/failure").text
    assert (suite.get("failures"), suite.get("name")) == ("1", "layla oracle: <b>\\x07")
    assert int(suite.get("skipped")) == int(suite.get("tests")) - 1
