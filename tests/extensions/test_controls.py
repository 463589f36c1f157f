import pickle
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.agent import Layer, Layla
from layla_ref.arrays import Entry, Grid, swapped
from layla_ref.batch.team import Links, Observation
from layla_ref.errors import InputError
from layla_ref.extensions.controls import (
    SOCIAL_CONTROLS,
    STRATEGY_CONTROLS,
    UTILITY_CONTROLS,
    true_gains,
    wandering,
)
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import FunctionGame, TableGame, payoff_table
from layla_ref.settings import Settings
from layla_ref.simulation import Simulation
from layla_ref.social.gains import exact_gains
from layla_ref.social.pom import Pom, comparisons, ranking
from layla_ref.social.soccer_n import SocialEngine

UNEVEN = TableGame(np.random.default_rng(0).integers(-3, 4, size=(2, 3, 4, 3)))
LOPSIDED = LoadGame(4, 2, value=[10, 70], cost=[3, -1], slope=[1, 2], latency=[0, 5])
EAGER = Settings(
    min_exploration=5, max_exploration=5, profile_evidence=1, profile_threshold=0, randomisation=0
)


def controlled(game, strategy="repeat", social="none", settings=EAGER):
    return Layla(
        settings,
        UTILITY_CONTROLS["exact"](game),
        STRATEGY_CONTROLS[strategy](game),
        SOCIAL_CONTROLS[social](game),
    )


def society(game, seeds=(0,), **controls):
    return Simulation(game, [controlled(game, **controls)] * len(game.action_counts), seeds)


@pytest.mark.clause("CTRL-1")
@pytest.mark.parametrize("game", [UNEVEN, LOPSIDED, FunctionGame((2, 3), lambda a: (a[1], -a[0]))])
def test_the_exact_model_agrees_with_the_game(game):
    counts, rng = game.action_counts, np.random.default_rng(1)
    for seated in society(game, seeds=range(3)).teams:
        model, member = seated.team.utility, np.arange(len(seated.seat))
        joint = rng.integers(counts, size=(len(member), len(counts)))
        peer = (seated.seat + 1) % len(counts)
        links = Links(member[::-1], peer[::-1], counts[peer[0]])
        table, replies = model.table(joint, links).values[::-1], model.replies(joint)
        for (who, own, other), payoff in np.ndenumerate(table):
            changed = joint[who].copy()
            changed[seated.seat[who]], changed[peer[who]] = own, other
            assert payoff == pytest.approx(game.payoffs(changed)[seated.seat[who]])
        assert replies == pytest.approx(table[member, :, joint[member, peer]])
        predicted = model.learn(Observation(joint, np.zeros(len(member))), member >= 0)
        assert predicted == pytest.approx(game.payoffs(joint)[member, seated.seat])


@pytest.mark.clause("CTRL-2")
def test_repeat_expects_the_last_joint_action():
    simulation = society(UNEVEN)
    last = simulation.step().joint
    simulation.step()
    assert all(np.array_equal(seated.team.trace.expected, last) for seated in simulation.teams)


@pytest.mark.clause("CTRL-3")
def test_the_random_predictor_is_right_by_chance_alone():
    simulation = society(LoadGame(3, 2), seeds=range(100), strategy="random")
    team, guesses = simulation.teams[0].team, []
    for _ in range(12):
        simulation.step()
        guesses += [team.trace.expected[::3]] if team.trace else []
    own, others = np.array(guesses)[6:, :, 0], np.array(guesses)[..., 1:]
    assert (own == 3).all()
    assert np.bincount(others.ravel()) / others.size == pytest.approx([0.25] * 4, abs=0.03)
    assert (others[1:] == others[:-1]).mean() == pytest.approx(0.25, abs=0.05)


@pytest.mark.clause("CTRL-4")
def test_noise_is_uniform_new_for_each_link_and_round_and_replaces_s1_alone():
    simulation, heard = society(UNEVEN, seeds=range(20), social="noise-s1"), []
    engine, now = simulation.teams[1].team.social, Entry(*np.zeros((2, 20), np.int64))
    for _ in range(12):
        simulation.step()
        for group, beliefs in enumerate(engine.state):
            above = engine.compare(group, beliefs, now)
            learned = SocialEngine.compare(engine, group, beliefs, now)
            assert above.s1.values.shape == learned.s1.values.shape
            assert np.array_equal(above.s2.values, learned.s2.values)
            assert np.array_equal(above.s3.values, learned.s3.values)
            heard += above.s1.values.ravel().tolist()
    assert len(set(heard)) == len(heard)
    assert np.quantile(heard, [0, 0.25, 0.5, 1]) == pytest.approx([0, 0.25, 0.5, 1], abs=0.03)


@pytest.mark.clause("CTRL-5")
@pytest.mark.parametrize("game", [LoadGame(2, 2), LoadGame(3, 3), LOPSIDED])
@pytest.mark.parametrize("optimism", [0, 0.3, 1])
def test_the_structure_of_a_load_game_gives_the_gains_of_its_table(game, optimism):
    from_table = exact_gains(payoff_table(game)[..., 0], optimism)
    assert true_gains(game)(0, 1, optimism) == pytest.approx(from_table.values)


@pytest.mark.clause("CTRL-5")
@pytest.mark.parametrize("game", [UNEVEN, LoadGame(3, 3)])
def test_true_s1_answers_as_a_pom_that_is_sure_of_the_peers_ranks_would(game):
    settings = Settings(optimism=0.4)
    engine = society(game, social="true-s1", settings=settings).teams[0].team.social
    for group, links in enumerate(engine.groups):
        peer = links.peer[0]
        table = np.moveaxis(payoff_table(game)[..., peer], (peer, 0), (0, 1))
        ranks = ranking(Grid(exact_gains(table, 0.4).values.round(9)))
        sure = Pom(np.eye(ranks.size + 1)[ranks][None])
        for other, own in np.ndindex(ranks.shape):
            now = Entry(np.full_like(links.peer, own), np.full_like(links.peer, other))
            wanted = comparisons(sure, swapped(Entry(now.row[:1], now.column[:1])))
            above = engine.compare(group, engine.state[group], now)
            assert np.array_equal(above.s1.values[:1], wanted.values)


@pytest.mark.clause("CTRL-5")
def test_true_s1_needs_a_table_unless_the_game_is_a_load_game():
    lean = Settings(ranks=2, neighbours=1, min_exploration=1, max_exploration=1, profile_evidence=1)
    simulation = society(LoadGame(50, 5), social="true-s1", settings=lean)
    for _ in range(3):
        simulation.step()
    assert (simulation.teams[0].team.trace.layer == Layer.SOCIAL).any()
    with pytest.raises(InputError, match="a payoff table is limited"):
        SOCIAL_CONTROLS["true-s1"](FunctionGame((32,) * 50, list))


@pytest.mark.clause("CTRL-6")
def test_without_a_social_layer_the_agents_turn_greedy():
    simulation = society(LoadGame(3, 2))
    assert np.all([simulation.step().joint == 3 for _ in range(9)][5:])
    assert (simulation.teams[0].team.trace.layer == Layer.STRATEGY).all()


@pytest.mark.parametrize(("strategy", "social"), [*product(STRATEGY_CONTROLS, SOCIAL_CONTROLS)])
def test_controls_can_be_batched_sent_to_a_worker_and_resumed(strategy, social):
    kind = controlled(UNEVEN, strategy, social)
    assert len({kind, controlled(UNEVEN, strategy, social)}) == 1
    among = Simulation(UNEVEN, [kind] * 3, [4, 5])
    alone, resumed = (Simulation(UNEVEN, [pickle.loads(pickle.dumps(kind))] * 3, [5]) for _ in "ab")
    for _ in range(10):
        among.step(), alone.step()
    resumed.restore(alone.snapshot())
    for _ in range(10):
        assert np.array_equal(among.step().joint[1:], resumed.step().joint)


@pytest.mark.clause("CTRL-3")
@given(st.lists(st.integers(0, 100), min_size=2, max_size=2, unique=True))
def test_wandering_numbers_at_two_times_are_uniform_and_independent(times):
    steps = 101  # a prime, so that every pair of values must come up exactly once
    draws = (np.moveaxis(np.indices((steps, steps)), 0, -1) + np.array([0.5, 0])) / steps
    first, second = (np.floor(steps * wandering(draws, np.array(time))) for time in times)
    assert len(np.unique(first * steps + second)) == steps**2
