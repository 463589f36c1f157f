from dataclasses import fields

import pytest

from layla_ref.batch.team import Observation, Seats
from tests.support import seats


def test_seats_know_their_members_and_their_own_action_count():
    team = seats((2, 5, 3, 5), (1, 3, 1))
    assert (team.size, team.actions) == (3, 5)


@pytest.mark.clause("SIM-2")
def test_an_agent_is_handed_nothing_that_could_hold_the_payoffs_of_others():
    assert [field.name for field in fields(Seats)] == ["action_counts", "seat", "draws", "seeds"]
    assert [field.name for field in fields(Observation)] == ["joint", "payoff"]
