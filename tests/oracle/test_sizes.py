"""Generated cases reach the sizes at which optimised code goes wrong, and could all occur."""

from dataclasses import replace

import numpy as np
import pytest

from layla_ref.oracle import Options, as_text, check
from layla_ref.oracle.checks import cases, runs
from layla_ref.oracle.checks.scenarios import WHOLE_RUNS
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.operations import REPEATABLE, STEP
from tests.oracle import invariants, ports
from tests.oracle.mistakes import FAST_MISTAKES

pytestmark = pytest.mark.clause("ORACLE-2")


def generated(operation, version=2):
    sampler = Sampler(np.random.default_rng(0), version)
    return [given for _, _, given in cases.generate_cases(operation, sampler, 1)]


@pytest.fixture(scope="module")
def steps():
    return generated(STEP)


def test_steps_reach_each_side_of_the_powers_of_2_in_every_dimension(steps):
    def lengths(given):
        state, settings = given["state"], given["settings"]
        own, slots, genes = state["strategy"]["genes"].shape
        yield from {
            "players": len(given["action_counts"]),
            "own": own,
            "slots": slots,
            "others": genes // 2,
            "bits": state["utility"]["samples"]["bits"].shape[1],
            **{name: settings[name] for name in ("hidden_units", "lesson_size", "memory")},
        }.items()
        for link in state["links"]:
            yield from zip(("peer", "ranks"), link["beliefs"]["s2"].shape[1:], strict=True)

    reached = {pair for given in steps for pair in lengths(given)}
    axes = {axis for axis, _ in reached}
    assert len(axes) == 10
    assert {(x, 2**n + d) for x in axes for n in (3, 4, 5, 6, 8) for d in (-1, 0, 1)} <= reached
    assert {("memory", 2048), ("players", 50), ("bits", 250)} <= reached


def test_steps_reach_each_side_of_narrow_counters(steps):
    rounds = {int(given["state"]["utility"]["samples"]["rounds"]) for given in steps}
    assert {2**n + d for n in (8, 16, 31) for d in (-1, 0)} <= rounds
    assert max(given["state"]["strategy"]["trials"].max() for given in steps) > 2**32


def test_steps_keep_the_invariants_that_a_port_may_rely_on(steps):
    assert not {clause for given in steps for clause in invariants.broken(given)}


@pytest.mark.usefixtures("modest_sizes")
@pytest.mark.parametrize("version", [1, 2])
def test_so_do_the_smaller_operations(version):
    smaller = [x for x in REPEATABLE.values() if x is not STEP and x.since <= version]
    inputs = [(x.name, given) for x in smaller for given in generated(x, version)]
    assert not {(name, clause) for name, given in inputs for clause in invariants.broken(given)}


@pytest.mark.clause("PROFILED-2")
@pytest.mark.usefixtures("modest_sizes")
def test_a_port_that_keeps_s1_and_s3_as_one_array_passes():
    first = '    delta = settings["delta"]\n'
    shared = '    if settings["carry"] == "full":\n        link["s3"] = [[[*p] for p in row] for row in link["s1"]]\n'  # noqa: E501
    port = ports.port("one array", [("social", first, first + shared)])
    assert check(port, Options(only=["soccer.update", "agent.step"], levels=[1, 2])).passed


@pytest.mark.clause("ORACLE-6", "ORACLE-8")
@pytest.mark.parametrize(
    ("operation", "mistake"), FAST_MISTAKES, ids=lambda x: getattr(x, "name", x)
)
def test_faults_of_optimised_code_are_caught_at_their_clauses(
    operation, mistake, modest_sizes, monkeypatch
):
    monkeypatch.setattr(cases, "LENGTHS", (17,) if operation == STEP.name else (9, 65, 255))
    monkeypatch.setattr(cases, "COUNTS", (2**16 - 1, 5 * 2**31))
    monkeypatch.setattr(
        runs, "WHOLE_RUNS", {"one": replace(WHOLE_RUNS["paper-sensitive"], rounds=100)}
    )
    report = check(mistake.port(), Options(only=[operation], levels=[2, 5], fail_fast=True))
    assert report.first_failure.clause == mistake.clause
    assert "small case" not in report.first_failure.case
    assert "\n  sizes " in as_text(report)
