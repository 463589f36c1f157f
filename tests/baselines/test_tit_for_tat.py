import numpy as np
import pytest

from layla_ref.baselines import TitForTat
from layla_ref.errors import InputError
from layla_ref.fixed import Constant, UniformRandom
from layla_ref.games.classic import prisoners_dilemma, public_goods
from layla_ref.games.load import LoadGame
from tests.baselines.play import played

pytestmark = pytest.mark.clause("TFT-1")


@pytest.mark.parametrize("cooperate", [0, 1])
def test_with_two_actions_it_opens_kindly_and_then_copies(cooperate):
    kinds = [TitForTat(cooperate=cooperate), UniformRandom()]
    own, other = played(prisoners_dilemma(), kinds, 30)[0][:, 0].T
    assert own.tolist() == [cooperate, *other[:-1]]


def test_one_defector_among_many_is_enough():
    joint, _ = played(public_goods(3), [TitForTat(), Constant(0), Constant(1)], 3)
    assert joint[:, 0, 0].tolist() == [0, 1, 1]


def test_players_can_cooperate_by_different_actions():
    first = TitForTat(cooperate=1, expect=2)
    joint, _ = played(LoadGame(2, 2), [first, TitForTat(cooperate=2, expect=1)], 3)
    assert np.all(joint == [1, 2])
    for kind, answer in [(first, 3), (TitForTat(cooperate=1, defect=0), 0)]:
        assert played(LoadGame(2, 2), [kind, Constant(3)], 2)[0][:, 0, 0].tolist() == [1, answer]


@pytest.mark.parametrize(
    ("settings", "counts", "message"),
    [
        ({}, (1, 2), "needs two actions"),
        ({"cooperate": 2}, (2, 3), "seat 0 has no action 2"),
        ({"defect": 2}, (2, 3), "seat 0 has no action 2"),
        ({"cooperate": 2}, (3, 2), "which seat 1 does not have"),
        ({"defect": 0}, (2, 2), "must be different"),
    ],
)
def test_impossible_scripts_are_refused(settings, counts, message):
    with pytest.raises(InputError, match=message):
        TitForTat(**settings).state_bytes(counts, 0)
