import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layla_ref.batch.team import Links, Observation
from layla_ref.settings import Settings
from layla_ref.utility.encoding import Encoding
from layla_ref.utility.engine import UtilityEngine
from layla_ref.utility.layout import JointLayout, PerActionLayout
from layla_ref.utility.network import forward
from tests.strategies import action_counts, generators
from tests.support import assert_close, floats, seats

COUNTS = (4, 3, 2, 3)
CODE = Encoding(COUNTS)
CODES = CODE.encode(np.array([[[1, 2, 1, 0]], [[3, 1, 0, 1]]]))  # for the seats 1 and 3


@pytest.mark.clause("LAYOUT-1")
def test_the_joint_layout_reads_the_whole_code():
    layout = JointLayout(seats(COUNTS, (1, 3)), CODE)
    assert (layout.input_count, layout.output_count, layout.spread) == (8, 1, 0.5)
    assert_close(layout.inputs(CODES)[0, 0], [*floats(1, -1, -1, 1, 1, -1, -1) / 7**0.5, 1])
    assert layout.output(CODES).tolist() == [[0], [0]]


@pytest.mark.clause("LAYOUT-2")
def test_the_per_action_layout_reads_the_opponents_singly_and_pooled():
    layout = PerActionLayout(seats(COUNTS, (1, 3)), CODE)
    assert (layout.input_count, layout.output_count, layout.spread) == (8, 3, 0.125)
    first, second = floats([1, -1, 1, -1, -1, 2, -4], [1, 1, 1, -1, -1, 2, 0]) / 5**0.5
    assert_close(layout.inputs(CODES), [[[*first, 1]], [[*second, 1]]])
    assert layout.output(CODES).tolist() == [[2], [1]]


@pytest.mark.clause("LAYOUT-2", "NET-2")
def test_a_player_without_opponents_has_only_the_last_input():
    layout = PerActionLayout(seats((4,)), Encoding((4,)))
    assert_close(layout.inputs(np.ones((1, 1, 2), np.int8)), [[[1]]])


@pytest.mark.clause("LAYOUT-1", "LAYOUT-2", "UE-2")
@pytest.mark.parametrize(
    ("name", "kind"), [("joint", JointLayout), ("per_action", PerActionLayout)]
)
@given(counts=action_counts(least_players=2, most_actions=5), rng=generators)
def test_varying_a_few_inputs_equals_a_whole_forward_pass(name, kind, counts, rng):
    seat, peer = rng.permutation(len(counts))[:2]
    team, code, joint = seats(counts, (seat,)), Encoding(counts), rng.integers(counts)
    engine, layout = UtilityEngine(team, Settings(network=name)), kind(team, code)
    weights = engine.state.network.weights
    weights.output[:], engine.state.samples.high[:] = rng.normal(size=weights.output.shape), 1
    table = engine.table(joint[None], Links(np.array([0]), np.array([peer]), counts[peer])).values
    assert_close(engine.replies(joint[None]), table[..., joint[peer]])
    for pair in np.ndindex(counts[seat], counts[peer]):
        joint[[seat, peer]] = pair
        bits = code.encode(joint)[None, None]
        outputs = forward(weights, layout.inputs(bits))[0, :, 0]
        assert_close(table[0, *pair], outputs[layout.output(bits).item()])


@pytest.mark.clause("LAYOUT-2")
@settings(max_examples=10)
@given(generators, st.floats(-5, 5))
def test_an_action_that_always_pays_the_least_has_no_risk(rng, least):
    engine = UtilityEngine(seats((3, 4)), Settings(network="per_action", payoff_scale="received"))
    for joint in rng.integers((3, 4), size=(30, 1, 2)):
        engine.learn(Observation(joint, least + joint[:, 0] * (1 + joint[:, 1])))
    table = engine.table(joint, Links(np.array([0]), np.array([1]), 4)).values[0]
    assert np.ptp(table[0]) == 0 < np.ptp(table[2])
