"""The check of whole runs in a port's own loop."""

from pathlib import Path

import numpy as np
import pytest

from layla_ref.oracle import REFERENCE, Options, Port, check, replay
from layla_ref.oracle.checks import runs
from layla_ref.oracle.checks.scenarios import WHOLE_RUNS
from tests.oracle import ports
from tests.oracle.mistakes import FAST_MISTAKES

pytestmark = [pytest.mark.clause("ORACLE-8", "PROTO-7"), pytest.mark.usefixtures("modest_sizes")]
RUNS = Options(levels=[5], fail_fast=True)
PLAY = REFERENCE.operations["simulation.play"]


def playing(function):
    return Port({"simulation.play": function}, dialects=["paper"])


def test_a_stale_cache_is_narrowed_to_one_step_that_can_be_replayed(tmp_path):
    port = next(x for _, x in FAST_MISTAKES if x.name.startswith("a table that")).port()
    failure = check(port, Options(levels=[5], fail_fast=True, save_to=tmp_path)).first_failure
    assert (failure.clause, failure.stage) == ("GAIN-4", "soccer.record")
    assert {failure.round - 1, failure.round} <= set(failure.input["checkpoints"])
    again = replay(Path(failure.saved), port).first_failure
    assert (again.round, again.agent, again.field) == (failure.round, failure.agent, failure.field)
    assert replay(Path(failure.saved), REFERENCE).passed


def test_one_wrong_action_in_the_last_round_is_found():
    def play(**given):
        output = PLAY(**given)
        if len(output["joint"]) == 100:
            output["joint"][-1, 1] = (output["joint"][-1, 1] + 1) % 4
        return output

    failure = check(playing(play), RUNS).first_failure
    assert (failure.round, failure.agent, failure.field) == (100, 1, "action")


def test_a_fault_that_hides_when_it_is_narrowed_down_is_noted():
    def play(**given):
        output = PLAY(**given)
        if given["checkpoints"][0] == 1:
            output["states"][-1][0]["strategy"]["trials"][0, 0] += 1
        return output

    assert "no single step of it was wrong" in check(playing(play), RUNS).notes[0]


def test_first_states_are_judged_too():
    def play(network_draws, **given):
        return PLAY(network_draws=network_draws[::-1], **given)

    failure = check(playing(play), RUNS).first_failure
    assert (failure.clause, failure.round) == ("NET-1", 1)


def test_a_run_without_its_states_fails():
    failure = check(playing(lambda **given: PLAY(**given) | {"states": []}), RUNS).first_failure
    assert failure.clause == "PROTO-7"
    assert "states has 0 along the axis 'checkpoints'" in failure.message


def test_rounding_errors_that_add_up_are_no_fault(monkeypatch):
    monkeypatch.setattr(runs, "_MOST_REQUESTS", 4)
    assert check(ports.float32(), RUNS).passed


def test_the_default_runs_are_long_and_have_codes_of_over_64_bits():
    assert max(each.rounds for each in WHOLE_RUNS.values()) >= 2000
    assert max(np.log2(each.action_counts).sum() for each in WHOLE_RUNS.values()) > 64
