"""Choices, games, lines and noise against their transcriptions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref import choice, simulation
from layla_ref.games import classic, lines, load
from layla_ref.games.normal_form import TableGame
from tests.transcription import choice as slow_choice
from tests.transcription import games as slow
from tests.transcription.comparison import cases
from tests.transcription.comparison.plain import assert_same, mask_of, members

nearly_tied = st.sampled_from([0.0, 0.25, 0.25 + 4e-10, 0.25 + 2e-9, 1.0]) | st.floats(1e-3, 1)


@pytest.mark.clause("CHOICE-1", "CHOICE-2", "CHOICE-3", "CHOICE-4", "CHOICE-5")
@given(st.lists(st.tuples(nearly_tied, st.booleans()), min_size=1, max_size=6), cases.draws)
def test_choices(items, draw):
    scores = [score for score, _ in items]
    some = [place for place, (_, chosen) in enumerate(items) if chosen]
    d, array, mask = np.array(draw), np.array(scores), mask_of(some, len(items))
    assert choice.uniform_index(d, len(items)) == slow_choice.uniform_index(draw, len(items))
    assert choice.weighted_index(d, array) == slow_choice.weighted_index(draw, scores)
    assert members(choice.best(array, mask)) == slow_choice.best(scores, some)
    assert choice.pick(d, mask) == slow_choice.pick(draw, some)
    assert choice.lead(array, mask) == slow_choice.margin(scores, some)


def assert_same_load_game(game, described, rng):
    joint = rng.integers(game.action_counts)
    assert_same(game.payoffs(joint), slow.load_payoffs(described, joint.tolist()))
    assert load.greed_is_dominant(game) == slow.greedy_is_strict(described)
    found = lines.reference_lines(game)
    greedy, fair = slow.load_greedy(described), slow.load_fair(described)
    assert_same(
        [found.greedy, found.random, found.fair, found.optimum],
        [greedy, slow.load_random(described), fair, slow.load_optimum(described)],
    )
    score = slow.cooperation_score(7.0, greedy, fair)
    if score is None:
        score = slow.cooperation_score(7.0, found.equilibrium, found.optimum)
    assert lines.cooperation_score(7.0, found) == pytest.approx(score)


@pytest.mark.clause(
    "LOAD-1", "LOAD-2", "LOAD-4", "LINES-1", "LINES-2", "LINES-3", "LINES-4", "LINES-6"
)
@given(st.integers(1, 9), cases.sizes, cases.generators)
def test_load_games(players, resources, rng):
    ranges = {"values": (1, 100), "costs": (-1, 4), "slope": (0.1, 2), "latency": (0, 2)}
    described = {name: rng.uniform(*ends, resources).tolist() for name, ends in ranges.items()}
    game = load.LoadGame(players, resources, *described.values())
    assert_same_load_game(game, {"players": players, **described}, rng)


@pytest.mark.clause("LOAD-3")
@pytest.mark.parametrize("size", [(1, 1), (3, 1), (2, 2), (2, 3), (5, 4), (10, 5), (50, 5)])
def test_default_load_games(size):
    rng = np.random.default_rng(0)
    assert_same_load_game(load.LoadGame(*size), slow.default_load_game(*size), rng)


@pytest.mark.clause("GAME-1", "GAME-2", "LINES-1", "LINES-4", "LINES-5")
@given(st.lists(st.integers(1, 3), min_size=1, max_size=3), cases.generators)
def test_tables(counts, rng):
    table = rng.integers(-1, 2, (*counts, len(counts))).tolist()
    game, joints = TableGame(table), slow.joint_actions(counts)
    assert_same(game.payoffs(np.array(joints)), [slow.table_payoffs(table, a) for a in joints])
    greedy = tuple(slow.table_greedy_action(table, counts, seat) for seat in range(len(counts)))
    assert lines.greedy_actions(game) == greedy
    found = lines.reference_lines(game)
    assert found.greedy == pytest.approx(slow.table_greedy(table, counts))
    assert_same(found.random, slow.table_random(table, counts))
    assert_same(found.optimum, slow.table_optimum(table, counts))


@pytest.mark.clause("CLASSIC-1")
@pytest.mark.parametrize("name", slow.CLASSIC)
def test_symmetric_games(name):
    assert getattr(classic, name)().table.tolist() == slow.symmetric_table(*slow.CLASSIC[name])


@pytest.mark.clause("CLASSIC-2")
@given(st.lists(st.integers(0, 1), min_size=1, max_size=5), st.floats(0, 6))
def test_public_goods(joint, multiplier):
    game = classic.public_goods(len(joint), multiplier)
    assert_same(game.payoffs(np.array(joint)), slow.public_goods_payoffs(multiplier, joint))


@pytest.mark.clause("SIM-4", "SIM-5")
@given(cases.generators, cases.shares)
def test_noise(rng, level):
    draws = cases.edgy_draws(rng, 4)
    action = simulation.add_action_noise(np.array(2), np.array(5), level, *draws[:2])
    assert action == slow.noisy_action(2, 5, level, draws)
    payoff = simulation.add_payoff_noise(np.array(3.0), level, *draws[2:])
    assert_same(payoff, slow.noisy_payoff(3.0, level, draws))
