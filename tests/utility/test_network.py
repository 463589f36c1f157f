import numpy as np
import pytest
import torch
from hypothesis import given

from layla_ref.batch.state import flatten, map_leaves
from layla_ref.utility.network import (
    Network,
    Weights,
    forward,
    gradient,
    network_inputs,
    new_network,
    train_network,
)
from tests.strategies import generators, unit
from tests.support import any_batch, assert_batch_is_one_at_a_time, assert_close, bits, floats

WEIGHTS = Weights(floats([2, 1], [-1, 1], [1, -3]), floats([3, 5, 7]), floats([0.5]))
INPUTS = floats([1, 1], [-1, 1])  # z = (3, 0, -2) and (-1, 2, -4)


def random_weights(rng, batch=(), scale=1.0):
    return Weights(*(scale * rng.normal(size=batch + shape) for shape in [(4, 3), (2, 4), (2, 1)]))


@pytest.mark.clause("NET-1")
def test_a_new_network_has_small_hidden_weights_and_gives_zero():
    network = new_network(floats([0, 0.5], [0.75, 0.25], [0.5, 0.5]), 2, 0.5)
    zero = Weights(np.zeros((3, 2)), np.zeros((2, 3)), np.zeros((2, 1)))
    hidden = [[-0.25, 0], [0.125, -0.125], [0, 0]]
    assert_close(network, Network(Weights(hidden, zero.output, zero.bias), zero))
    assert_close(forward(network.weights, INPUTS), np.zeros((2, 2)))


@pytest.mark.clause("NET-2")
def test_bits_become_signs_over_the_root_of_their_number():
    assert_close(network_inputs(bits(1, 0, 0, 1), 4), [0.5, -0.5, -0.5, 0.5, 1])
    assert_close(network_inputs(bits(0), 1), [-1, 1])
    assert_close(network_inputs(bits(), 0), [1])


@pytest.mark.clause("NET-2")
def test_the_forward_pass_rectifies_the_hidden_units():
    assert_close(forward(WEIGHTS, INPUTS), [[9.5, 10.5]])


@pytest.mark.clause("NET-3")
@pytest.mark.parametrize("mode", [torch.enable_grad, torch.no_grad, torch.inference_mode])
def test_a_gradient_by_hand_in_which_a_unit_at_zero_passes_nothing(mode):
    with mode():
        slope = gradient(WEIGHTS, INPUTS, np.array([0, 0]), floats(7.5, 14.5))  # e = (1, -2)
    assert_close(slope, Weights([[3, 3], [10, -10], [0, 0]], [[3, -4, 0]], [[-1]]))


@pytest.mark.clause("NET-3")
def test_the_gradient_is_the_slope_of_the_loss():
    rng = np.random.default_rng(0)
    weights, inputs, targets = random_weights(rng), rng.normal(size=(5, 3)), rng.random(5)
    trained = np.array([0, 1, 1, 0, 1])
    direction = flatten(random_weights(rng))

    def loss(step):
        moved = map_leaves(lambda name, leaf: leaf + step * direction[name], weights)
        return ((forward(moved, inputs)[trained, range(5)] - targets) ** 2).mean() / 2

    slope = flatten(gradient(weights, inputs, trained, targets))
    along = sum((slope[name] * direction[name]).sum() for name in slope)
    assert_close(along, (loss(1e-6) - loss(-1e-6)) / 2e-6, within=1e-6)


@pytest.mark.clause("NET-4")
def test_a_step_by_hand():
    def weights(*numbers):
        return Weights(*(floats([number]) for number in numbers))

    network = Network(weights(1, 2, 3), weights(15.999, 8.999, 0.749))
    expected = Network(weights(0.7, 2.4, 2.75), weights(24.999, 24.999, 0.999))
    assert_close(train_network(network, weights(3, -4, 0.5), 0.5), expected)


@pytest.mark.clause("NET-4")
@given(generators, unit)
def test_no_step_moves_a_weight_by_more_than_the_rate(rng, rate):
    network = new_network(rng.random((4, 3)), 2, 0.5)
    old = {name: leaf.copy() for name, leaf in flatten(network.weights).items()}
    new = train_network(network, random_weights(rng, scale=10 ** rng.uniform(-9, 99)), rate)
    for name, weight in flatten(new.weights).items():
        assert np.abs(weight - old[name]).max() <= rate + 1e-15


@any_batch
def test_batches(batch):
    rng = np.random.default_rng(0)
    weights, inputs = random_weights(rng, batch), rng.normal(size=(*batch, 5, 3))
    assert_batch_is_one_at_a_time(batch, lambda code: network_inputs(code, 3), np.int8(inputs > 0))
    assert_batch_is_one_at_a_time(batch, lambda draws: new_network(draws, 2, 0.5), inputs)
    assert_batch_is_one_at_a_time(batch, forward, weights, inputs)
    assert_batch_is_one_at_a_time(batch, lambda each: forward(each, np.eye(3)), weights)
    assert_batch_is_one_at_a_time(
        batch, gradient, weights, inputs, rng.integers(2, size=(*batch, 5)), rng.random((*batch, 5))
    )
