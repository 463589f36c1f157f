import numpy as np
import pytest

from layla_ref.batch.team import Observation
from layla_ref.fixed import Constant, UniformRandom
from tests.support import LAST_DRAW, floats, refused, seats

SEATS = seats((2, 5, 5, 5), (1, 2, 3))
DRAWS = floats([0], [0.4], [LAST_DRAW])
ANY_ROUND = pytest.mark.parametrize("seen", [None, Observation(np.ones((3, 4), int), np.ones(3))])


@pytest.mark.clause("FIXED-1")
@ANY_ROUND
def test_a_constant_agent_plays_its_action(seen):
    assert Constant(3).team(SEATS).step(seen, DRAWS).tolist() == [3, 3, 3]


@pytest.mark.clause("FIXED-1")
@pytest.mark.parametrize("action", [-1, 5])
def test_an_action_that_the_seat_lacks_is_refused(action):
    with refused(f"seat 1 has no action {action}"):
        Constant(action).state_bytes((9, 5), 1)


@pytest.mark.clause("FIXED-2")
@ANY_ROUND
def test_a_random_agent_turns_its_one_draw_into_an_action(seen):
    team = UniformRandom().team(SEATS)
    assert (team.draws_per_round, team.step(seen, DRAWS).tolist()) == (1, [0, 2, 4])


@pytest.mark.parametrize("kind", [Constant(0), Constant(4), UniformRandom()])
def test_fixed_agents_store_nothing(kind):
    assert (kind.team(SEATS).snapshot(), kind.state_bytes((2, 5), 1)) == ({}, 0)
