import numpy as np
import pytest

from layla_ref.extensions.reciprocal import effects
from layla_ref.games.load import LoadGame


def sample_of(payoff_of, players=5, actions=3, rounds=600):
    joint = np.random.default_rng(1).integers(actions, size=(rounds, players))
    payoff = payoff_of(joint[:, 0], joint[:, 1:])
    scaled = (payoff - payoff.min()) / np.ptp(payoff)
    return effects.Sample(joint[:, 0], joint[:, 1:], scaled, actions, np.full(players - 1, actions))


def cournot(own, peers):
    return own * (12 - own - peers.sum(axis=-1))


def load(own, peers):
    return LoadGame(5, 3).payoffs(np.column_stack([own, peers]))[:, 0]


@pytest.mark.clause("EFF-1")
def test_the_formula():
    helps = np.array([[0.0, 1.0], [10.0, 20.0]])
    model = effects.Effects(np.array([5.0, 7.0]), np.array([2.0, 3.0]), helps, None, None)
    assert effects.predicted(model, np.array(1), np.array([1, 0])) == 7 + 3 * (1 + 10)


@pytest.mark.clause("EFF-2")
def test_a_wild_block_weighs_as_much_less_as_its_variance_is_more():
    payoff = np.tile([0, 0.1], 75) * np.repeat([1, 1, 10], 50)
    assert effects.steadiness(payoff) == pytest.approx(np.repeat([1, 1, 0.01], 50), rel=1e-4)


@pytest.mark.clause("EFF-3")
@pytest.mark.parametrize("pooled", [True, False])
def test_a_game_of_the_models_form_is_recovered(pooled):
    sample = sample_of(cournot)
    predicted = effects.predicted(effects.fitted(sample, pooled), sample.own, sample.peers)
    assert predicted == pytest.approx(sample.payoff, abs=0.01)


@pytest.mark.clause("EFF-3")
def test_what_never_occurred_is_marked():
    own, peers = np.array([0, 2, 0, 2]), np.array([[0, 1], [0, 1], [1, 1], [1, 1]])
    sample = effects.Sample(own, peers, np.array([0, 0.5, 0.5, 1]), 3, np.array([3, 3]))
    model = effects.fitted(sample, pooled=False)
    assert model.tried.tolist() == [True, False, True]
    assert model.seen.tolist() == [[True, True, False], [False, True, False]]
    assert (model.base[1], model.exposure[1]) == (0, 1)


@pytest.mark.clause("EFF-4")
@pytest.mark.parametrize(
    ("sample", "interchangeable"),
    [
        (sample_of(cournot), True),
        (sample_of(load, actions=8), True),
        (sample_of(lambda own, peers: own + peers @ [1, -1, 1, -1]), False),
        (sample_of(lambda own, peers: own + peers[:, 0]), False),
        (sample_of(lambda own, peers: load(own, peers ^ [0, 0, 0, 7]), actions=8), False),
    ],
    ids=["cournot", "load", "opposites", "one neighbour", "load with a relabelled peer"],
)
def test_peers_are_pooled_only_if_they_are_alike(sample, interchangeable):
    model, found = effects.learned(sample, pooling=True)
    assert found == interchangeable == (model.help == model.help[0]).all()
    assert not effects.learned(sample, pooling=False)[1]


@pytest.mark.clause("EFF-5")
def test_accuracy():
    fits, misfits = sample_of(cournot), sample_of(load, actions=8)
    assert effects.explains_peers(fits, effects.fitted(fits, pooled=True))
    assert not effects.explains_peers(misfits, effects.fitted(misfits, pooled=True))
