"""The three operations of a utility model agree with one another."""

import numpy as np
import pytest

from layla_ref.batch.team import Links, Observation
from layla_ref.games.normal_form import TableGame
from layla_ref.settings import Settings
from layla_ref.utility.engine import UtilityEngine
from tests.support import TrueUtility, assert_close, seats

COUNTS = (3, 5, 3, 5)
GAME = TableGame(np.random.default_rng(0).normal(size=(*COUNTS, 4)))


@pytest.mark.clause("UM-1")
@pytest.mark.parametrize(
    "factory",
    [lambda team: UtilityEngine(team, Settings()), lambda team: TrueUtility(GAME, team)],
    ids=["learned", "exact"],
)
def test_learning_replies_and_tables_show_one_estimate(factory):
    model, rng = factory(seats(COUNTS, (0, 2))), np.random.default_rng(0)
    links = Links(np.array([0, 1, 1]), np.array([3, 1, 3]), 5)
    model.learn(Observation(np.zeros((2, 4), int), np.ones(2)), np.ones(2, bool))  # SAMPLE-5
    for _ in range(6):
        joint = rng.integers(COUNTS, size=(2, 4))
        replies, table = model.replies(joint), model.table(joint, links).values
        assert (replies.shape, table.shape) == ((2, 3), (3, 3, 5))
        for link, k in np.ndindex(3, 5):
            changed, owner = joint.copy(), links.owner[link]
            changed[owner, links.peer[link]] = k
            assert_close(table[link, :, k], model.replies(changed)[owner])
        predicted = model.learn(Observation(joint, rng.normal(size=2)), np.ones(2, bool))
        assert_close(predicted, replies[[0, 1], joint[[0, 1], [0, 2]]])
