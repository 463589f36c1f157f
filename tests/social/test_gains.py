from dataclasses import replace
from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.arrays import Grid
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import payoff_table
from layla_ref.social.gains import (
    Extremes,
    empty_memory,
    exact_gains,
    extremes_of,
    gain,
    mean_gain,
    merge_extremes,
    running_gains,
    update_gm,
)
from tests.strategies import action_counts, generators, payoffs, unit
from tests.support import (
    EPSILON,
    any_batch,
    assert_batch_is_one_at_a_time,
    assert_close,
    floats,
    grid,
)

CONTEXTS = [[1, 5, 3], [4, 4, 4]], [[2, 0, 8], [6, 7, 6]]

tables = payoffs(action_counts(least_players=2, most_actions=3))


def memory_of(contexts):
    return reduce(update_gm, map(Grid, contexts), empty_memory((), *contexts[0].shape))


@pytest.mark.clause("GAIN-1")
def test_the_extremes_of_two_contexts_by_hand():
    expected = Extremes([[0, 0, 2], [0, 0, 0]], [[2, 4, 8], [0, 1, 0]], [0, 4], [8, 7])
    assert_close(merge_extremes(*(extremes_of(grid(*context)) for context in CONTEXTS)), expected)


@pytest.mark.clause("GAIN-2")
def test_optimism_weighs_the_best_gain_against_the_worst():
    gains = exact_gains(np.stack(CONTEXTS, axis=-1) * 1.0, 0.75)
    assert_close(gains.values, [[1.5 / 8, 3 / 8, 6.5 / 8], [0, 0.75 / 3, 0]])


@pytest.mark.clause("GAIN-2", "GAIN-3")
def test_in_the_load_game_a_peer_helps_by_leaving_the_agents_resources():
    gains = exact_gains(payoff_table(LoadGame(2, 2))[..., 0], 0.5)
    assert_close(gains.values, [[0, 0, 0, 0], [1, 0, 1, 0], [1, 1, 0, 0], [1, 0.5, 0.5, 0]])


@pytest.mark.clause("GAIN-2")
@given(tables, unit, st.floats(1e-3, 1e3), st.floats(-100, 100))
def test_gains_are_in_the_unit_interval_and_ignore_affine_changes(table, optimism, scale, shift):
    gains = exact_gains(table, optimism).values
    assert 0 <= gains.min() <= gains.max() <= 1
    assert_close(exact_gains(scale * table + shift, optimism).values, gains, within=1e-9)


@pytest.mark.clause("GAIN-3")
@pytest.mark.parametrize(
    ("row", "top"),
    [
        ([0, 0], 0),
        ([0, 1e-20], 1),
        ([100, 100 + 50 * EPSILON], 0),
        ([-100, -100 + 50 * EPSILON], 0),
        ([100, 100 + 200 * EPSILON], 1),
        ([10**9 - 1, 10**9], 0),
        ([-(10**9), 1 - 10**9], 0),
    ],
)
def test_a_risk_that_is_only_rounding_gives_no_gain(row, top):
    assert_close(exact_gains(floats(row), 1).values, [[0, top]])


@pytest.mark.clause("GAIN-3")
def test_rounding_never_lifts_a_gain_above_one():
    extremes = extremes_of(grid([0, 3.1]))
    assert max(gain(extremes, share / 100).values.max() for share in range(101)) == 1


@pytest.mark.clause("GAIN-4")
def test_before_any_context_all_is_zero():
    memory = empty_memory((1,), 2, 3)
    assert (memory.contexts.tolist(), memory.contexts.dtype) == ([0], np.int64)
    assert_close(running_gains(memory, 0.5).values, np.zeros((1, 2, 3)))


@pytest.mark.clause("GAIN-4")
@pytest.mark.parametrize(
    ("count", "first"), [(1, 1), (2, 1), (3, 1), (4, 2), (7, 2), (8, 4), (17, 8)]
)
def test_only_the_contexts_since_the_last_power_of_two_but_one_count(count, first):
    contexts = [floats([10, 20 - number, 40 - number]) for number in range(1, count + 1)]
    exact = exact_gains(np.stack(contexts[first - 1 :], axis=-1), 0.3)
    assert_close(running_gains(memory_of(contexts), 0.3), exact)


@pytest.mark.clause("GAIN-4")
@given(payoffs((2, 3, 4)), unit, generators)
def test_running_gains_reach_the_exact_ones_after_a_wild_start(table, optimism, rng):
    wild = list(1000 * rng.normal(size=(3, 2, 3)))
    seen = [table[..., context] for context in [*rng.permutation(4), *rng.integers(4, size=3)]]
    assert_close(running_gains(memory_of(wild + seen), optimism), exact_gains(table, optimism))


@any_batch
def test_batches(batch):
    def update(memory, table):
        memory = update_gm(memory, table)
        return memory, running_gains(memory, 0.3)

    first, second = map(Grid, np.random.default_rng(0).normal(size=(2, *batch, 2, 3)))
    memory = update_gm(empty_memory(batch, 2, 3), first)
    counts = np.arange(np.prod(batch, dtype=int)).reshape(batch)
    assert_batch_is_one_at_a_time(batch, update, replace(memory, contexts=counts), second)


@pytest.mark.clause("GAIN-3")
@pytest.mark.parametrize(("scale", "gains"), [("zero", [0, 0, 0]), ("received", [1, 1, 0])])
def test_on_the_received_scale_a_large_constant_hides_no_risk(scale, gains):
    table = Grid(1e12 + np.array([[0, 300], [100, 101], [5, 5.0]]))
    assert (
        running_gains(update_gm(empty_memory((), 3, 2), table), 1, scale).values[:, 1].tolist()
        == gains
    )


@pytest.mark.clause("GAIN-3")
@pytest.mark.parametrize(("risk", "expected"), [(0.9e-8, 0), (1.1e-8, 1)])
def test_on_the_received_scale_a_risk_is_held_against_the_whole_range(risk, expected):
    extremes = extremes_of(Grid(np.array([[0, risk], [-4, 6]])))
    assert gain(extremes, 1, "received").values[0, 1] == expected


@pytest.mark.clause("GAIN-5")
def test_the_mean_gain_of_the_dilemma_is_a_half_and_falls_with_more_players():
    assert mean_gain(exact_gains(np.array([[3.0, 0], [5, 1]]), 1)) == 0.5
    means = [mean_gain(exact_gains(payoff_table(LoadGame(n, 2))[..., 0], 0.5)) for n in (2, 3, 4)]
    assert means[0] > means[1] > means[2]
    assert mean_gain(Grid(np.arange(12.0).reshape(2, 2, 3))).tolist() == [2.5, 8.5]
