import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layla_ref.baselines.deceiver import Deceiver
from layla_ref.extensions.reciprocal.state import ALONE, DEALING
from layla_ref.fixed import Constant
from layla_ref.games.classic import prisoners_dilemma
from layla_ref.games.load import LoadGame
from layla_ref.simulation import Noise, Simulation
from tests.extensions.reciprocal.play import AGENT, after_meeting, played

LARGE = LoadGame(5, 2)


@pytest.mark.clause("MEET-1")
def test_a_meeting_in_a_dilemma_round_by_round():
    joints = played(Simulation(prisoners_dilemma(), [AGENT] * 2, [0]), 101)[:, 0].tolist()
    tour = [[0, 0], [0, 1], [1, 0], [1, 1]]
    ratings = (38, 38), (38, 38), (0, 63), (63, 0), (13, 13), (13, 13)
    digits = [[each >> place & 1 for each in pair] for pair in ratings for place in range(6)]
    meeting = [[0, 0]] * 3 + [joint for joint in tour + digits for _ in range(2)]
    assert joints[15:] == meeting + [[0, 0]] * 3


@pytest.mark.clause("MEET-1")
def test_in_a_large_game_each_takes_everything_while_the_others_abstain():
    outcomes = after_meeting(LARGE)[1].minutes.outcomes[0]
    assert outcomes[0].tolist() == [0] * 5
    assert outcomes[-6:].tolist() == [*(3 * np.eye(5)).tolist(), [3] * 5]


@pytest.mark.clause("MEET-2")
@settings(max_examples=5)
@given(st.integers(0, 999), st.floats(0, 0.05), st.floats(0, 3))
def test_all_who_meet_record_the_same(seed, slips, payoff_noise):
    state = after_meeting(LARGE, [seed], Noise(slips, payoff_noise))[1]
    stayed = np.flatnonzero(state.minutes.step == state.minutes.step.max())
    assert len(stayed) > 1
    for record in state.minutes.outcomes[stayed], state.minutes.ratings[stayed]:
        assert (record == record[0]).all()


@pytest.mark.clause("MEET-2", "MEET-3")
@pytest.mark.parametrize(
    ("last", "stage", "hopeful"),
    [
        (Constant(0), DEALING, True),
        (Constant(1), ALONE, False),
        (Deceiver(AGENT, after=80, action=3), ALONE, False),
    ],
    ids=["abstainer", "free rider", "one who walks out, and is a free rider next time"],
)
def test_only_a_harmless_player_may_stay_away(last, stage, hopeful):
    simulation = Simulation(LARGE, [*[AGENT] * 4, last], [0])
    played(simulation, 450)
    state = simulation.teams[0].team.state
    assert (state.stage == stage).all()
    assert (state.hopeful == hopeful).all()


@pytest.mark.clause("MEET-3")
def test_a_step_that_never_ends_is_given_up():
    simulation = Simulation(prisoners_dilemma(), [AGENT] * 2, [0])
    played(simulation, 30)
    team, rounds = simulation.teams[0].team, 0
    while team.exploring().any():
        team.state.streak[:] = 0
        simulation.step()
        rounds += 1
    assert (team.state.stage == ALONE).all()
    assert rounds in (48, 49)
