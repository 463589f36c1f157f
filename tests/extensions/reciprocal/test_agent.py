from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layla_ref.baselines.deceiver import Deceiver
from layla_ref.baselines.fictitious_play import FictitiousPlay
from layla_ref.baselines.tit_for_tat import TitForTat
from layla_ref.extensions.reciprocal import Reciprocal
from layla_ref.fixed import Constant
from layla_ref.games.classic import prisoners_dilemma, public_goods, stag_hunt
from layla_ref.games.lines import reference_lines
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import TableGame
from layla_ref.simulation import QUIET, Noise, Simulation
from tests.extensions.reciprocal.builders import relabelled, zero_sum
from tests.support import seats

pytestmark = pytest.mark.clause("REC-2", "REC-3")

AGENT = Reciprocal()
HASTY = Reciprocal(exploration=0.1, patience=20)


def played(simulation, rounds):
    """The joint actions, ``(rounds, runs, players)``."""
    return np.array([simulation.step().joint for _ in range(rounds)])


def final_payoffs(game, kinds, rounds, noise=QUIET):
    """Each agent's mean over the last 300 rounds of three runs."""
    joints = played(Simulation(game, kinds, range(3), noise), rounds)
    return game.payoffs(joints[-300:]).mean(axis=0)


def test_self_play_takes_turns_and_shares_the_optimum_evenly():
    game = LoadGame(5, 4)
    assert final_payoffs(game, [AGENT] * 5, 1600) == pytest.approx(reference_lines(game).optimum)


def test_turns_survive_noise():
    game = LoadGame(4, 2)
    payoffs = final_payoffs(game, [AGENT] * 4, 1200, Noise(action=0.01, payoff=1))
    assert payoffs.mean(axis=-1).min() > 0.9 * reference_lines(game).optimum


def test_agents_need_not_explore_equally_long():
    game, kinds = LoadGame(4, 2), [Reciprocal(exploration=scale) for scale in (1, 1, 1, 1.8)]
    assert final_payoffs(game, kinds, 1100) == pytest.approx(reference_lines(game).optimum)


@pytest.mark.parametrize(
    ("game", "kinds", "payoff"),
    [
        (relabelled(prisoners_dilemma(), 1), [AGENT] * 2, 3),
        (prisoners_dilemma(), [AGENT, TitForTat()], 3),
        (relabelled(stag_hunt(), 0), [AGENT] * 2, 4),
        (relabelled(public_goods(), 1, 3), [AGENT] * 5, 3),
    ],
    ids=["relabelled dilemma", "tit for tat", "relabelled stag hunt", "relabelled public goods"],
)
def test_dilemmas_end_in_cooperation(game, kinds, payoff):
    assert final_payoffs(game, kinds, 1500) == pytest.approx(payoff)


@pytest.mark.parametrize(("retaliation", "least", "most"), [(True, 1, 1.1), (False, 5, 5)])
def test_it_is_retaliation_that_makes_betrayal_a_loss(retaliation, least, most):
    kind = Reciprocal(exploration=0.3, patience=100, retaliation=retaliation)
    payoffs = final_payoffs(prisoners_dilemma(), [Deceiver(kind, 450, 1), kind], 800)
    assert least <= payoffs[:, 0].mean() <= most


@pytest.mark.clause("HABIT-2")
@pytest.mark.parametrize(("imitation", "rest"), [(True, 0), (False, 1)])
def test_a_mistaken_agent_falls_in_with_the_others(imitation, rest):
    simulation = Simulation(LoadGame(4, 2), [Reciprocal(imitation=imitation)] * 4, [0])
    team = simulation.teams[0].team
    played(simulation, team.length[0] + 1)
    team.state.prospects.rests[0], team.state.prospects.helpful[0, :, 1] = 1, True
    own = played(simulation, 250)[-20:, 0, 0]
    assert set(own.tolist()) == {rest, 3}


@pytest.mark.clause("STANCE-5")
@pytest.mark.parametrize(("renewal", "payoff"), [(True, 3), (False, 1)])
def test_a_deal_that_was_missed_is_found_by_renewal(renewal, payoff):
    kind = Reciprocal(exploration=0.1, patience=0, haggling=False, renewal=renewal)
    assert final_payoffs(prisoners_dilemma(), [kind] * 2, 800) == pytest.approx(payoff)


def test_alone_among_the_greedy_it_is_greedy():
    game = LoadGame(6, 2)
    payoffs = final_payoffs(game, [AGENT] + [Constant(3)] * 5, 700)
    assert payoffs == pytest.approx(reference_lines(game).greedy)


def test_with_nothing_to_gain_it_holds_its_security_level():
    payoffs = final_payoffs(zero_sum([[1, -1], [-1, 1]]), [HASTY, FictitiousPlay()], 900)
    assert payoffs[:, 0].mean() > -0.1


@pytest.mark.parametrize("game", [LoadGame(3, 2), LoadGame(6, 2)], ids=["tiny", "large"])
def test_neither_the_batch_nor_a_snapshot_changes_an_action(game):
    kinds, noise = [HASTY] * game.players, Noise(action=0.02)
    together = played(Simulation(game, kinds, [4, 5, 6], noise), 330)[:, 1:2]
    pieces, snapshot = [], None
    for rounds in (20, 30, 100, 180):
        alone = Simulation(game, kinds, [5], noise)
        if snapshot:
            alone.restore(snapshot)
        pieces.append(played(alone, rounds))
        snapshot = deepcopy(alone.snapshot())
    assert (np.concat(pieces) == together).all()


def test_team_mates_might_as_well_be_strangers():
    game, twin = LoadGame(4, 2), Deceiver(HASTY, after=1000, action=0)
    apart = played(Simulation(game, [HASTY, twin] * 2, [0]), 250)
    assert (apart == played(Simulation(game, [HASTY] * 4, [0]), 250)).all()


def test_the_unit_of_payoff_does_not_matter():
    table = public_goods(3, 2).table
    plain, scaled = (
        played(Simulation(TableGame(table * unit), [HASTY] * 3, [0]), 200)
        for unit in (1, [2.0**-900, 1, 2.0**400])
    )
    assert (plain == scaled).all()


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from([1, 2, 3, 13]), min_size=1, max_size=4),
    st.lists(st.sampled_from([0, 1, -1, 5e-324, 1e-300, 1e150, -1e150]), min_size=1, max_size=3),
    st.sampled_from([QUIET, Noise(action=0.2, payoff=1)]),
    st.sampled_from([0.01, 0.1]),
)
def test_any_game_can_be_played(counts, payoffs, noise, exploration):
    game = TableGame(np.random.default_rng(0).choice(payoffs, (*counts, len(counts))))
    kind = Reciprocal(exploration=exploration, patience=5)
    simulation = Simulation(game, [kind] * len(counts), [0], noise)
    joints = played(simulation, 90)
    assert ((joints >= 0) & (joints < counts)).all()
    assert all(np.isfinite(leaf).all() for leaf in simulation.snapshot().values())


@pytest.mark.clause("REC-4")
@pytest.mark.parametrize("counts", [(2, 2), (4,) * 5, (32,) * 50, (2, 70_000)])
def test_the_estimate_of_memory(counts):
    used = sum(leaf.nbytes for leaf in AGENT.team(seats(counts)).snapshot().values())
    assert AGENT.state_bytes(counts, 0) == pytest.approx(used, rel=0.1)
