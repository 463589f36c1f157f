import numpy as np
import pytest

from layla_ref.baselines import QLearning
from layla_ref.baselines.deceiver import Deceiver
from layla_ref.errors import InputError
from layla_ref.games.load import LoadGame
from tests.baselines.play import played

pytestmark = pytest.mark.clause("DECEIVE-1")


@pytest.mark.parametrize("after", [0, 1, 30])
def test_it_cannot_be_told_from_the_inner_kind_until_it_turns(after):
    inner, game = QLearning(warmup=5), LoadGame(2, 2)
    honest, _ = played(game, [inner, inner], 40, range(8))
    joint, _ = played(game, [inner, Deceiver(inner, after, action=3)], 40, range(8))
    assert np.array_equal(joint[:after], honest[:after])
    assert (joint[after:, :, 1] == 3).all()


@pytest.mark.parametrize(
    ("memory", "after", "action", "message"),
    [("none", -1, 0, "after must be"), ("none", 1, 16, "no action 16"), ("joint", 1, 0, "limit")],
)
def test_it_refuses_what_it_cannot_play(memory, after, action, message):
    with pytest.raises(InputError, match=message):
        Deceiver(QLearning(memory=memory), after, action).state_bytes((16,) * 5, 0)
