from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layla_ref.baselines.deceiver import Deceiver
from layla_ref.batch.state import flatten
from layla_ref.extensions.reciprocal import Reciprocal
from layla_ref.extensions.reciprocal.state import ALONE, DEALING
from layla_ref.games.classic import prisoners_dilemma, public_goods, stag_hunt
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import TableGame
from layla_ref.simulation import QUIET, Change, Noise, Simulation
from tests.extensions.reciprocal.play import (
    AGENT,
    after_meeting,
    final_payoffs,
    games,
    played,
    random_game,
)
from tests.support import seats
from tests.tools.bargaining_games import PrivateLoadGame
from tests.tools.imperfect_agents import Late

pytestmark = pytest.mark.clause("REC-2")

LOAD, OPTIMUM = LoadGame(5, 4), 79.2


@pytest.mark.parametrize(
    ("game", "payoff"),
    [
        (LOAD, OPTIMUM),
        (stag_hunt(), 4),
        (public_goods(), 3),
        (TableGame([[(3, 2), (0, 0)], [(0, 0), (2, 3)]]), 2.5),
    ],
    ids=["load", "stag hunt", "public goods", "battle of the sexes"],
)
def test_copies_share_the_optimum_evenly(game, payoff):
    assert final_payoffs(game, [AGENT] * len(game.action_counts), 550) == pytest.approx(payoff)


def test_neither_labels_nor_settings_need_be_alike():
    game = PrivateLoadGame(5, 4, runs=3)
    game.meaning = np.random.default_rng(0).permuted(game.meaning, axis=-1)
    kinds = [*[AGENT] * 4, Reciprocal(exploration=1.5, goodwill=3)]
    assert final_payoffs(game, kinds, 650) == pytest.approx(OPTIMUM)


@pytest.mark.parametrize("meanwhile", [0, 15, None])
def test_a_late_starter_is_taken_in(meanwhile):
    kinds = [*[AGENT] * 4, Late(AGENT, 500, meanwhile)]
    assert final_payoffs(LOAD, kinds, 1100) == pytest.approx(OPTIMUM)


def test_a_deal_survives_noise():
    assert final_payoffs(LOAD, [AGENT] * 5, 800, Noise(0.01, payoff=2)).mean() > 0.9 * OPTIMUM


def test_a_changed_game_gets_a_new_deal():
    swapped = TableGame(prisoners_dilemma().table[::-1, ::-1])
    changes = [Change(700, game=swapped)]
    joints = played(Simulation(prisoners_dilemma(), [AGENT] * 2, [0], changes=changes), 850)
    assert (joints[100:699] == 0).all()
    assert (joints[-40:] == 1).all()


@pytest.mark.parametrize("retaliation", [True, False])
def test_it_is_retaliation_that_makes_betrayal_a_loss(retaliation):
    kind = Reciprocal(retaliation=retaliation)
    earned = final_payoffs(LOAD, [Deceiver(kind, 450, 15), *[kind] * 4], 1000)[:, 0].mean()
    assert (earned < OPTIMUM) == retaliation


@settings(max_examples=3)
@given(st.sampled_from([LoadGame(2, 2), LoadGame(5, 2)]), st.integers(0, 99))
def test_neither_the_batch_nor_a_snapshot_changes_an_action(game, seed):
    kinds, noise = [AGENT] * game.players, Noise(action=0.02)
    together = played(Simulation(game, kinds, [100, seed, 101], noise), 450)[:, 1:2]
    pieces, snapshot = [], None
    for rounds in (10, 30, 100, 260, 50):
        alone = Simulation(game, kinds, [seed], noise)
        if snapshot:
            alone.restore(snapshot)
        pieces.append(played(alone, rounds))
        snapshot = deepcopy(alone.snapshot())
    assert (np.concat(pieces) == together).all()


def test_team_mates_might_as_well_be_in_different_teams():
    game, twin, noise = LoadGame(5, 2), Deceiver(AGENT, after=1000, action=0), Noise(0.02, 1)
    apart = played(Simulation(game, [AGENT, twin] * 2 + [AGENT], [0], noise), 550)
    assert (apart == played(Simulation(game, [AGENT] * 5, [0], noise), 550)).all()


@settings(max_examples=6)
@given(games | st.just(random_game((17, 17), 0)), st.integers(-400, 400))
def test_the_unit_of_payoff_does_not_matter(game, exponent):
    scaled = game.table.copy()
    scaled[..., 0] *= 2.0**exponent
    kinds = [AGENT] * len(game.action_counts)
    first, second = (played(Simulation(g, kinds, [0]), 350) for g in (game, TableGame(scaled)))
    assert (first == second).all()


@settings(max_examples=20)
@given(
    st.lists(st.sampled_from([1, 2, 3, 17]), min_size=1, max_size=3),
    st.lists(st.sampled_from([0, 1, -1, 5e-324, 1e-300, 1e150, -1e150]), min_size=1, max_size=3),
    st.sampled_from([QUIET, Noise(action=0.1, payoff=1)]),
    st.sampled_from([0.01, 0.2]),
)
def test_any_game_can_be_played(counts, payoffs, noise, exploration):
    game = TableGame(np.random.default_rng(0).choice(payoffs, (*counts, len(counts))))
    simulation = Simulation(game, [Reciprocal(exploration=exploration)] * len(counts), [0], noise)
    joints = played(simulation, 300)
    assert ((joints >= 0) & (joints < counts)).all()
    assert not any(np.isnan(leaf).any() for leaf in simulation.snapshot().values())


@pytest.mark.clause("REC-3")
@pytest.mark.parametrize(("rounds", "stage"), [(0, ALONE), (50, ALONE), (200, DEALING)])
def test_a_frozen_agent_learns_nothing_even_if_the_game_changes(rounds, stage):
    changes = [Change(rounds + 5, game=stag_hunt())]
    simulation = Simulation(prisoners_dilemma(), [AGENT] * 2, [0], changes=changes)
    played(simulation, rounds)
    team = simulation.teams[0].team
    team.freeze(np.ones(2, bool))

    def learned():
        return deepcopy(flatten((team.state.minutes, team.state.experience.payoffs)))

    before = learned()
    played(simulation, 150)
    np.testing.assert_equal(learned(), before)
    assert (team.state.stage == stage).all()


@pytest.mark.clause("REC-4")
@settings(max_examples=6)
@given(st.sampled_from([(2, 2), (3, 3, 3), (17, 17), (2,) * 9]), st.integers(0, 99))
def test_exploration_ends_within_the_stated_rounds(counts, seed):
    simulation, _ = after_meeting(random_game(counts, seed))
    assert simulation.rounds_played <= AGENT.exploration_rounds(counts, 0)


@pytest.mark.clause("REC-4")
@pytest.mark.parametrize("counts", [(2, 2), (4,) * 4, (32,) * 50, (70_000, 2)])
def test_the_estimate_of_memory(counts):
    used = sum(leaf.nbytes for leaf in AGENT.team(seats(counts)).snapshot().values())
    assert AGENT.state_bytes(counts, 0) == pytest.approx(used, rel=0.1)
