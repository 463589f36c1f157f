import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layla_ref.baselines import Satisficing
from layla_ref.fixed import Constant
from layla_ref.games.classic import prisoners_dilemma
from layla_ref.simulation import Simulation
from tests.baselines.play import Record, games, played

pytestmark = pytest.mark.clause("SAT-1")


def test_it_follows_the_specification():
    record = Record(Satisficing(learning_rate=0.1, optimism=1.2, warmup=5), 200)
    aspiration = record.origin
    for t in record.responses:
        stay = [float(action == record.own[t]) for action in range(3)]
        assert record.follows(t, stay if record.payoff[t] >= aspiration else [1 / 3] * 3)
        aspiration = 0.9 * aspiration + 0.1 * record.payoff[t]


@settings(max_examples=15)
@given(games, st.floats(0.2, 1))
def test_a_round_that_satisfies_everyone_is_repeated_for_ever(game, rate):
    kind = Satisficing(learning_rate=rate, optimism=0, warmup=3)
    simulation = Simulation(game, [kind] * len(game.action_counts), range(20))
    for _ in range(20):
        last = simulation.step()
    satisfied = np.ones(last.joint.shape, bool)
    for seated in simulation.teams:
        aspiration = seated.team.knowledge.level + seated.team.scale.origin
        satisfied[seated.run, seated.seat] = (
            last.told[seated.run, seated.seat] >= aspiration - 1e-12
        )
    settled = satisfied.all(axis=1)
    for _ in range(20):
        assert np.array_equal(simulation.step().joint[settled], last.joint[settled])


def test_self_play_settles_on_mutual_cooperation():
    joint, _ = played(prisoners_dilemma(), [Satisficing()] * 2, 3000, range(30))
    assert (joint[-100:] == 0).all(axis=(0, 2)).mean() >= 0.9


def test_it_mostly_learns_to_defect_against_a_defector():
    joint, _ = played(prisoners_dilemma(), [Satisficing(), Constant(1)], 3000, range(30))
    assert (joint[-100:] == 1).all(axis=(0, 2)).mean() >= 0.9
