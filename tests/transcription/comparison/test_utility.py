"""The Utility Engine against its transcription."""

from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layla_ref.batch.team import Observation
from layla_ref.draws import Purpose
from layla_ref.social.neighbourhood import link_groups
from layla_ref.utility import exploration, network, samples
from layla_ref.utility.encoding import Encoding
from layla_ref.utility.engine import UtilityEngine
from tests.transcription import encoding as slow_encoding
from tests.transcription import network as slow_network
from tests.transcription import utility as slow
from tests.transcription.comparison import cases
from tests.transcription.comparison.plain import assert_same, plain, plain_network, plain_utility


@pytest.mark.clause("ENC-1", "ENC-2", "ENC-3")
@given(cases.action_counts, cases.generators)
def test_codes(counts, rng):
    code, joint, seat = Encoding(counts), rng.integers(counts), rng.integers(len(counts))
    bits, any_bits = code.encode(joint), rng.integers(2, size=code.length, dtype=np.int8)
    assert bits.tolist() == slow_encoding.encode(joint.tolist(), counts)
    assert code.decode(any_bits).tolist() == slow_encoding.decode(any_bits.tolist(), counts)
    others = bits[code.other_bits(np.array(seat), counts[seat])]
    assert others.tolist() == slow_encoding.opponents_code(joint.tolist(), counts, seat)


@pytest.mark.clause("NET-2", "NET-3", "NET-4")
@given(st.integers(0, 6), cases.sizes, cases.sizes, cases.shares, cases.generators)
def test_back_propagation_by_hand_agrees_with_torch(length, units, size, rate, rng):
    outputs = int(rng.integers(1, 4))
    shapes = [(units, length + 1), (outputs, units), (outputs, 1)]
    weights = network.Weights(*(rng.normal(size=shape) for shape in shapes))
    weights.hidden[rng.random(units) < 0.2] = 0  # units that sit on the kink, z = 0
    fast = network.Network(weights, network.Weights(*(rng.random(shape) for shape in shapes)))
    codes, targets = rng.integers(2, size=(size, length), dtype=np.int8), rng.random(size)
    inputs, by_hand = network.network_inputs(codes, length), plain_network(fast)
    x, trained = (
        [slow_network.inputs(code) for code in codes.tolist()],
        rng.integers(outputs, size=size),
    )
    minibatch = x, trained.tolist(), targets.tolist()

    expected = [[slow_network.forward(by_hand, case, o) for case in x] for o in range(outputs)]
    assert_same(network.forward(weights, inputs), expected)
    gradients = network.gradient(weights, inputs, trained, targets)
    assert_same(plain(gradients), slow_network.gradient(by_hand, *minibatch))
    slow_network.train(by_hand, *minibatch, rate)
    assert_same(plain_network(network.train_network(fast, gradients, rate)), by_hand)


@pytest.mark.clause("SAMPLE-1", "SAMPLE-2")
@given(st.integers(1, 10**9), st.integers(1, 65536), st.integers(1, 4096))
def test_lessons_up_to_the_largest_settings(t, memory, size):
    assert samples.minibatch_slots(np.array(t), memory, size).tolist() == slow.lesson(
        t, size, memory
    )


@pytest.mark.clause("SAMPLE-4")
@pytest.mark.parametrize("ramp", [1, 3, 512])
def test_when_lessons_are_due(ramp):
    rounds = range(1, 9 * ramp + 20)
    due = samples.training_is_due(np.array(rounds), ramp)
    assert due.tolist() == [slow.lesson_is_due(t, ramp) for t in rounds]


@pytest.mark.clause("UE-1", "UE-2", "UM-1", "NET-1", "SAMPLE-1", "SAMPLE-2", "SAMPLE-3")
@pytest.mark.clause("LAYOUT-1", "LAYOUT-2", "SAMPLE-5")
@pytest.mark.parametrize(("layout", "scale"), [("joint", "zero"), ("per_action", "received")])
@settings(max_examples=20)
@given(cases.lineups(), cases.small_settings, cases.generators)
def test_the_engine(layout, scale, lineup, chosen, rng):
    chosen = replace(chosen, network=layout, payoff_scale=scale)
    seats, counts, values = lineup.as_seats(), lineup.counts, asdict(chosen)
    fast = UtilityEngine(seats, chosen)
    first_draws = lineup.draws(Purpose.NETWORK, 100).tolist()
    engines = [
        slow.new_engine(counts, seat, values, draws)
        for seat, draws in zip(lineup.seats, first_draws, strict=True)
    ]
    for joint in cases.habitual_play(rng, counts, seats.size, 8):
        payoff = rng.choice([0.0, 0.0, -1.5, 4.0, 7.0], seats.size)
        predicted = fast.learn(Observation(joint, payoff))
        for member, engine in enumerate(engines):
            seen = lineup.seats[member], joint[member].tolist(), payoff[member].item()
            assert_same(predicted[member], slow.learn(engine, counts, *seen, values))
            assert_same(plain_utility(fast.state, member), engine)

    joint = rng.integers(counts, size=(seats.size, len(counts)))
    views = [
        (engine, counts, joint[member].tolist(), lineup.seats[member])
        for member, engine in enumerate(engines)
    ]
    assert_same(fast.replies(joint), [slow.replies(*view, layout) for view in views])
    for links in link_groups(seats, "complete", 1):
        pairs = zip(links.owner, links.peer, strict=True)
        tables = [slow.pair_table(*views[owner], peer, layout) for owner, peer in pairs]
        assert_same(fast.table(joint, links).values, tables)


@pytest.mark.clause("EXPL-1", "EXPL-2", "EXPL-3", "EXPL-4")
@given(cases.small_settings, st.sampled_from([2.0, 0.0]), cases.generators)
def test_exploration(chosen, extent, rng):
    fast, progress = exploration.Progress(np.array(0), np.array(0.0)), slow.new_progress()
    limits = chosen.utility_threshold, chosen.min_exploration, chosen.max_exploration
    for error in rng.choice([0.0, 0.6, 2.0], 9).tolist():
        fast = exploration.track_error(fast, np.array(error), chosen.error_window)
        slow.track(progress, error, chosen.error_window)
        assert_same(plain(fast), progress)
        relative = exploration.relative_error(fast.error, np.array(1.0), np.array(1 + extent))
        assert_same(relative, slow.relative_error(progress["error"], 1.0, 1 + extent))
        fulfilled = slow.exploration_needs_fulfilled(progress["samples"], relative, asdict(chosen))
        assert exploration.exploration_needs_fulfilled(fast.samples, relative, *limits) == fulfilled
    draws = cases.edgy_draws(rng, 9)
    assert exploration.explore(draws, 5).tolist() == [slow.explore(draw, 5) for draw in draws]
