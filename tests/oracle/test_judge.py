from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from layla_ref.oracle import REFERENCE, Options, Port, check
from layla_ref.oracle.checks import lockstep, statistics
from layla_ref.oracle.checks.judge import Judge
from layla_ref.oracle.checks.session import Checker
from layla_ref.oracle.checks.verdict import Check
from layla_ref.oracle.forms.sampler import Sampler
from layla_ref.oracle.operations import OPERATIONS
from layla_ref.oracle.tolerances import FLOAT32, FLOAT64
from tests.oracle import ports

T, F = True, False


def failures(profile, name, given, answer):
    checker = Checker(Check(level="vectors", name=name), Judge(profile))
    return list(checker.failures(OPERATIONS[name], given, answer, "a case"))


def accepted(profile, name, given, answer):
    return not failures(profile, name, given, answer)


@pytest.mark.clause("TOL-1")
@pytest.mark.parametrize(("profile", "bound"), [(FLOAT64, 1e-12), (FLOAT32, 2e-5)])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_the_tolerance_of_a_payoff_follows_the_scale_of_the_case(profile, bound, scale):
    given = {"table": [[0.0], [scale]], "joint": [0]}
    assert accepted(profile, "table.payoffs", given, {"payoffs": [0.9 * bound * scale]})
    assert not accepted(profile, "table.payoffs", given, {"payoffs": [1.1 * bound * scale]})


@pytest.mark.clause("TOL-2")
@pytest.mark.parametrize(
    ("profile", "draw", "count", "permitted"),
    [
        (FLOAT64, 1 / 3, 3, [0, 1]),
        (FLOAT64, 0.3333333, 3, [0]),
        (FLOAT32, 0.3333333, 3, [0, 1]),
        (FLOAT32, 0.5, 4, [2]),
    ],
)
def test_a_draw_near_a_boundary_may_fall_either_way_unless_it_is_exact(
    profile, draw, count, permitted
):
    given = {"draw": draw, "count": count}
    indices = [x for x in range(count) if accepted(profile, "choice.uniform", given, {"index": x})]
    assert indices == permitted


@pytest.mark.clause("TOL-2")
def test_close_scores_may_tie_but_equal_ones_must():
    given = {"scores": [0.7, 0.7, 0.6999999, 0.6999998, 0.6], "candidates": [T] * 5}

    def permitted(profile):
        sets = [[T] * size + [F] * (5 - size) for size in range(6)]
        return [sum(x) for x in sets if accepted(profile, "choice.best", given, {"best": x})]

    assert permitted(FLOAT64) == [2]
    assert permitted(FLOAT32) == [2, 3, 4]


@pytest.mark.clause("TOL-2")
@for_all(st.sampled_from([FLOAT64, FLOAT32]), st.floats(-1e6, 1e6), st.integers(2, 5))
def test_equal_scores_are_always_tied(profile, score, count):
    given = {"scores": [score] * count, "candidates": [T] * count}
    assert accepted(profile, "choice.best", given, {"best": [T] * count})
    assert not accepted(profile, "choice.best", given, {"best": [F] + [T] * (count - 1)})


@pytest.mark.clause("TOL-2")
def test_a_unit_whose_input_is_nearly_zero_may_be_open_or_shut():
    weights = {"hidden": [[0.3, -0.3000001]], "output": [[1]], "bias": [[1]]}
    given = {"weights": weights, "codes": [[1]], "targets": [0]}
    opened = {"gradient": {"hidden": [[1, 1]], "output": [[0]], "bias": [[1]]}}
    assert accepted(FLOAT32, "network.gradient", given, opened)
    assert not accepted(FLOAT64, "network.gradient", given, opened)


@pytest.mark.clause("ORACLE-6")
def test_the_margin_of_a_decision_is_its_distance_from_the_boundary():
    given = {"draw": 0.4999, "count": 2}
    (failure,) = failures(FLOAT64, "choice.uniform", given, {"index": 1})
    assert 2e-4 <= failure.margin <= 4e-4


@pytest.mark.clause("TOL-2")
def test_a_wide_network_is_not_ambiguous_far_from_its_gates():
    source, operation = np.random.default_rng(0), OPERATIONS["utility.learn"]
    given = operation.sample(
        Sampler(source, 1, lengths={"players": 50, "own": 32, "peer": 32, "units": 16})
    )
    weights = given["estimate"]["network"]["weights"]
    weights["output"] = np.abs(weights["output"])
    judge, inputs = Judge(FLOAT32), operation.read_input(given)[0]
    assert judge.compare(operation, inputs, operation.compute(inputs)) is None
    assert (judge.decisions, judge.ambiguous.total()) == (1, 0)


@pytest.mark.clause("PROTO-3")
def test_a_port_gets_its_own_fields_back_and_may_give_arrays(monkeypatch):
    step, counted = ports.transcription().operations["agent.step"], []

    def counting(state, **inputs):
        counted.append(state.get("steps", 0))
        output = step(state=state, **inputs)
        output["state"]["steps"] = counted[-1] + 1
        return output | {"action": np.int64(output["action"])}

    short = {name: replace(each, rounds=2) for name, each in lockstep.LOCKSTEP.items()}
    monkeypatch.setattr(lockstep, "LOCKSTEP", short)
    assert check(Port({"agent.step": counting}, spec_version=2), Options(levels=[3])).passed
    assert set(counted) == {0, 1}


@pytest.mark.clause("ORACLE-4")
def test_free_runs_show_seats_that_share_their_draws():
    def run(**inputs):
        joint = REFERENCE.operations["simulation.run"](**inputs)["joint"]
        joint[:, :5, 0] = joint[:, :5, 1] // 2
        return {"joint": joint}

    failure = check(Port({"simulation.run": run}, dialects=["paper"])).first_failure
    assert (failure.clause, failure.operation) == ("SIM-1", "simulation.run")
    assert failure.field.endswith("in rounds 1 to 10")


@pytest.mark.clause("ORACLE-4")
def test_the_permutation_test_raises_false_alarms_at_its_stated_rate():
    source = np.random.default_rng(0)
    trials = (source.poisson(1, (16, 5)).astype(float) for _ in range(200))
    contrasts = [statistics.contrast(each[:10], each[10:], 0.2, source) for each in trials]
    assert 20 <= sum(each.size > each.bar for each in contrasts) <= 55
