from copy import deepcopy
from math import sqrt

import numpy as np
import pytest

from layla_ref.batch.state import flatten
from layla_ref.batch.team import Links, Observation
from layla_ref.draws import Purpose, stream
from layla_ref.settings import VERSION_1, Settings
from layla_ref.utility.engine import UtilityEngine
from tests.support import assert_close, floats, seats


def joint_layout(**changes):
    return Settings(**{**VERSION_1, **changes})


def engine_with(counts, hidden, **settings):
    engine = UtilityEngine(seats(counts), joint_layout(hidden_units=len(hidden), **settings))
    engine.restore({**engine.snapshot(), "network.weights.hidden": [hidden]})
    return engine


@pytest.mark.clause("NET-1", "SAMPLE-1")
def test_each_member_draws_its_weights_row_by_row_from_its_own_stream():
    engine = UtilityEngine(seats((4, 2, 4), (0, 2), seed=3), joint_layout(hidden_units=2, memory=7))
    draws = np.array([stream(3, seat, Purpose.NETWORK, 0, 12) for seat in (0, 2)])
    assert_close(engine.state.network.weights.hidden, (draws.reshape(2, 2, 6) - 0.5) / 2)
    assert engine.state.samples.bits.shape == (2, 7, 5)


@pytest.mark.clause("UE-1")
def test_the_first_round_by_hand():
    engine = engine_with((2,), [[1, 2]], learning_rate=0.5, lesson_size=3)
    assert_close(engine.learn(Observation(np.array([[1]]), floats(8))), [0])
    # The target is 1 and the output 0. The unit is at 3 for action 1, and at 1 for action 0.
    output, bias = 0.5 * 3 / sqrt(9.001), 0.5 / sqrt(1.001)
    expected = [8 * (bias + output), 8 * (bias + 3 * output)]
    assert_close(engine.replies(np.array([[0]])), [expected])
    assert_close(engine.learn(Observation(np.array([[0]]), floats(-50))), expected[:1])


@pytest.mark.clause("UE-1", "SAMPLE-4")
def test_a_member_with_no_training_due_predicts_and_stores_but_does_not_train():
    engine = UtilityEngine(seats((2, 2), (0, 1)), joint_layout(training_ramp=2))
    engine.restore({**engine.snapshot(), "samples.rounds": [1, 2]})
    joint, changed = np.ones((2, 2), int), []
    for payoff in range(1, 5):
        old, expected = deepcopy(engine.state.network), engine.replies(joint)[:, 1]
        assert_close(engine.learn(Observation(joint, floats(payoff, payoff))), expected)
        changed.append((engine.state.network.squares.bias != old.squares.bias).ravel())
    # Of the rounds from 2 to 6, only 2 has a training step: the intervals are 2, 2, 3, 3 and 4.
    assert_close(changed, [[True, False]] + [[False, False]] * 3)
    assert_close(engine.state.samples.payoff[:, :6], [[0, 1, 2, 3, 4, 0], [0, 0, 1, 2, 3, 4]])


@pytest.mark.clause("UE-2")
def test_an_estimate_is_the_output_on_the_payoff_scale_and_is_not_clipped():
    engine = engine_with((4, 2, 2), [[2, 4, 8, 16, 20]])  # z = 5 + 2 a0 + 8 a1 + 16 a2
    changes = {"network.weights.output": [[[1]]], "samples.low": [-1], "samples.high": [1]}
    engine.restore({**engine.snapshot(), **changes})
    joint = np.array([[3, 1, 0]])
    assert_close(engine.replies(joint), [[25, 29, 33, 37]])
    by_first, by_second = engine.table(joint, Links(np.array([0, 0]), np.array([1, 2]), 2)).values
    assert_close(by_first, [[9, 25], [13, 29], [17, 33], [21, 37]])
    assert_close(by_second, [[25, 57], [29, 61], [33, 65], [37, 69]])


@pytest.mark.clause("UE-1", "ENC-1")
def test_a_game_without_bits_is_learned_by_the_biases():
    engine = UtilityEngine(seats((1, 1)), Settings(learning_rate=0.2))
    joint = np.zeros((1, 2), int)
    for _ in range(40):
        engine.learn(Observation(joint, floats(6)))
    assert_close(engine.replies(joint), [[6]], within=0.01)


@pytest.mark.clause("UE-1", "SIM-3")
def test_members_learn_as_each_would_alone():
    counts, settings, rng = (3, 2, 3), Settings(memory=4), np.random.default_rng(0)
    both, alone = (UtilityEngine(seats(counts, places), settings) for places in [(0, 2), (2,)])
    for _ in range(8):
        joint, payoff = rng.integers(counts, size=(2, 3)), rng.normal(size=2)
        both.learn(Observation(joint, payoff))
        alone.learn(Observation(joint[1:], payoff[1:]))
    for name, leaf in flatten(both.state).items():
        assert_close(leaf[1:], flatten(alone.state)[name])


@pytest.mark.clause("UE-2")
@pytest.mark.parametrize("units", [500, 4096])
def test_tables_that_are_too_large_for_one_piece_are_those_of_each_link_alone(units):
    engine = UtilityEngine(seats((16, 16), (0,) * 7), Settings(hidden_units=units))
    joint = np.arange(14).reshape(7, 2)
    engine.learn(Observation(joint, np.arange(1.0, 8.0)))
    owner, peer = np.arange(7), np.ones(7, np.int64)
    alone = [engine.table(joint, Links(owner[[i]], peer[[i]], 16)).values[0] for i in owner]
    assert_close(engine.table(joint, Links(owner, peer, 16)).values, alone)


@pytest.mark.clause("UE-1", "SAMPLE-5", "LAYOUT-2")
def test_by_default_the_first_payoff_is_foreseen_and_only_the_action_played_is_trained():
    engine, joint = UtilityEngine(seats((3, 2)), Settings(lesson_size=1)), np.array([[1, 0]])
    assert_close(engine.learn(Observation(joint, floats(40))), [40])
    assert_close(engine.learn(Observation(joint + 1, floats(50))), [40])
    low, same, high = engine.replies(joint + 1)[0]
    assert low == same == 40 < high
