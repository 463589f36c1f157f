import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layla_ref.agent import Layla
from layla_ref.baselines import QLearning
from layla_ref.baselines.deceiver import Deceiver
from layla_ref.errors import InputError
from layla_ref.fixed import Constant
from layla_ref.games.load import LoadGame
from layla_ref.simulation import Simulation
from tests.baselines.play import played

pytestmark = pytest.mark.clause("DECEIVE-1")


@settings(max_examples=10)
@given(st.integers(0, 40))
def test_it_cannot_be_told_from_the_inner_kind_until_it_turns(after):
    inner, game = QLearning(warmup=5), LoadGame(2, 2)
    honest, _ = played(game, [inner, inner], 40, range(8))
    joint, _ = played(game, [inner, Deceiver(inner, after, action=3)], 40, range(8))
    assert np.array_equal(joint[:after], honest[:after])
    assert (joint[after:, :, 1] == 3).all()


@pytest.mark.parametrize(
    ("inner", "after", "rounds"),
    [(QLearning(warmup=5), 9, 5), (QLearning(warmup=5), 3, 3), (Constant(0), 9, 0)],
)
def test_it_explores_while_it_poses_as_an_explorer(inner, after, rounds):
    kind = Deceiver(inner, after, action=3)
    assert kind.exploration_rounds((4, 4), 0) == rounds
    simulation = Simulation(LoadGame(2, 2), [kind] * 2, [0])
    for played_so_far in range(8):
        assert simulation.teams[0].team.exploring().tolist() == [played_so_far < rounds] * 2
        simulation.step()


def test_the_rows_of_its_saved_arrays_have_the_owners_of_the_inner_team():
    for inner in Layla(), QLearning():
        team = Simulation(LoadGame(3, 2), [Deceiver(inner, 9, 3)] * 3, [0]).teams[0].team
        for path, leaf in team.snapshot().items():
            assert leaf.ndim == 0 or len(team.row_owners(path)) == len(leaf)


def test_freezing_reaches_the_inner_agents():
    team = Simulation(LoadGame(2, 2), [Deceiver(QLearning(), 9, 3)] * 2, [0]).teams[0].team
    team.freeze(np.array([False, True]))
    assert team.inner.learning.tolist() == [True, False]


@pytest.mark.parametrize(
    ("memory", "after", "action", "message"),
    [("none", -1, 0, "after must be"), ("none", 1, 16, "no action 16"), ("joint", 1, 0, "limit")],
)
def test_it_refuses_what_it_cannot_play(memory, after, action, message):
    with pytest.raises(InputError, match=message):
        Deceiver(QLearning(memory=memory), after, action).state_bytes((16,) * 5, 0)
