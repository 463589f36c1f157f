import pytest

from layla_ref.baselines import Satisficing
from layla_ref.fixed import Constant
from layla_ref.games.classic import prisoners_dilemma
from tests.baselines.play import Record, played

pytestmark = pytest.mark.clause("SAT-1")


def test_it_follows_the_specification():
    record = Record(Satisficing(learning_rate=0.1, optimism=1.2, warmup=5), 200)
    aspiration = record.origin
    for t in record.responses:
        stay = [float(action == record.own[t]) for action in range(3)]
        assert record.follows(t, stay if record.payoff[t] >= aspiration else [1 / 3] * 3)
        aspiration = 0.9 * aspiration + 0.1 * record.payoff[t]


def test_self_play_settles_on_mutual_cooperation():
    joint, _ = played(prisoners_dilemma(), [Satisficing()] * 2, 3000, range(30))
    assert (joint[-100:] == 0).all(axis=(0, 2)).mean() >= 0.9


def test_it_mostly_learns_to_defect_against_a_defector():
    joint, _ = played(prisoners_dilemma(), [Satisficing(), Constant(1)], 3000, range(30))
    assert (joint[-100:] == 1).all(axis=(0, 2)).mean() >= 0.9
