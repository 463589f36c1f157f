import numpy as np
import pytest
from hypothesis import given

from layla_ref.batch.state import flatten
from layla_ref.batch.team import Observation
from layla_ref.extensions.reciprocal.state import initial_state
from tests.extensions.reciprocal.play import AGENT, action_counts
from tests.support import seats

pytestmark = pytest.mark.clause("STATE-1")


@given(action_counts)
def test_each_member_has_one_row_and_all_start_alike(counts):
    for leaf in flatten(initial_state(3, counts, counts[0])).values():
        assert len(leaf) == 3
        assert (leaf == leaf[0]).all()


def test_streaks_and_slips_are_counted():
    team, draws = AGENT.team(seats((2, 2))), np.zeros((1, 1))
    chosen = [team.step(None, draws).item()]
    for joint in [0, 1], [1, 1], [0, 1]:
        chosen.append(team.step(Observation(np.array([joint]), np.zeros(1)), draws).item())
    assert chosen == [0, 1, 1, 0]
    assert team.state.streak.tolist() == [[1, 3]]
    assert team.state.slip_rate == 1 / 200
