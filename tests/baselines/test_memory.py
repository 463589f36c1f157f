import numpy as np
import pytest

from layla_ref.baselines import FictitiousPlay, MQubed, QLearning, WolfPhc
from layla_ref.baselines.memory import StateNumbering, resolve_memory, state_count
from layla_ref.batch.team import Seats
from layla_ref.errors import InputError
from layla_ref.games.normal_form import joint_actions

pytestmark = pytest.mark.clause("RIVAL-4")


@pytest.mark.parametrize("seat", range(3))
def test_states_count_through_the_own_action_and_then_the_others_in_seat_order(seat):
    counts = (2, 3, 4)
    joint = np.moveaxis(joint_actions(counts), seat, 0).reshape(-1, 3)
    seats, own = Seats(counts, np.full(24, seat), None), joint[:, seat]
    assert StateNumbering(seats, "joint").state(joint, own).tolist() == list(range(24))
    assert (
        StateNumbering(seats, "joint").profile(joint).tolist()
        == [*range(24 // counts[seat])] * counts[seat]
    )
    assert np.array_equal(StateNumbering(seats, "own").state(joint, own), own)
    assert not StateNumbering(seats, "none").state(joint, own).any()


def test_auto_keeps_the_joint_action_only_in_small_games():
    assert resolve_memory("auto", (8, 8), 0) == "joint"
    assert resolve_memory("auto", (5, 13), 0) == "own"
    assert [resolve_memory("auto", (256, 257), seat) for seat in range(2)] == ["own", "none"]
    assert resolve_memory("none", (2, 2), 0) == "none"


def test_the_limit_is_on_states_times_actions():
    assert state_count("own", (256, 2), 0) == 256
    with pytest.raises(InputError, match="65,536"):
        state_count("own", (257, 2), 0)


@pytest.mark.parametrize("kind", [FictitiousPlay, MQubed, QLearning, WolfPhc])
@pytest.mark.parametrize("counts", [(16,) * 5, (2**16,) * 10_000])
def test_a_joint_memory_of_a_large_game_is_refused(kind, counts):
    with pytest.raises(InputError, match='memory = "joint"'):
        kind(memory="joint").state_bytes(counts, 0)
