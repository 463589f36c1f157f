"""The feed-forward network that approximates an agent's payoff function.

Weights are numpy arrays like all other state; torch computes on the same memory.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np
import torch
from torch import Tensor, from_numpy

from layla_ref.arrays import Bits, Floats

INITIAL_SPREAD = 0.5
"""The width of the interval round 0 that the first hidden weights are drawn from."""

DAMPING = 1e-3
"""Keeps the steps of a weight in proportion to its gradient until it has seen larger ones."""


@dataclass(frozen=True, slots=True)
class Layer:
    """The weights into a layer, ``(..., inputs + 1, units)``. The last row holds the biases."""

    weights: Floats
    squares: Floats
    """For each weight, the sum of the squares of all its gradients so far."""


@dataclass(frozen=True, slots=True)
class Network:
    """One hidden layer of rectified linear units, and one linear output."""

    hidden: Layer
    output: Layer


def new_network(draws: Floats) -> Network:
    """A network from ``(..., inputs + 1, units)`` draws. Its output is 0 (:clause:`NET-1`)."""
    output_shape = (*draws.shape[:-2], draws.shape[-1] + 1, 1)
    return Network(
        Layer(INITIAL_SPREAD * (draws - 0.5), np.zeros_like(draws)),
        Layer(np.zeros(output_shape), np.zeros(output_shape)),
    )


def signals(bits: Bits, length: int) -> Floats:
    """Bits as inputs, such that a whole code has Euclidean length 1 (:clause:`NET-2`)."""
    return (2 * bits - 1) / sqrt(max(length, 1))


def _affine(inputs: Tensor, weights: Tensor) -> Tensor:
    return (inputs @ weights[..., :-1, :]).add_(weights[..., -1:, :])


def _readout(excitations: Tensor, weights: Tensor) -> Tensor:
    return _affine(excitations.relu_(), weights)[..., 0]


def excitations(hidden: Floats, inputs: Floats) -> Floats:
    """What the hidden units receive for inputs ``(..., cases, inputs)`` (:clause:`NET-2`)."""
    return _affine(from_numpy(inputs), from_numpy(hidden)).numpy()


def outputs(output: Floats, first: Floats, second: Floats) -> Floats:
    """The output for each excitation ``first[..., a, :] + second[..., b, :]`` (:clause:`NET-2`).

    Excitation is linear in the inputs, so all variations of two players' actions are sums from
    two short lists. The result has shape ``(..., a, b)``.
    """
    sums = from_numpy(first)[..., :, None, :] + from_numpy(second)[..., None, :, :]
    return _readout(sums.flatten(-3, -2), from_numpy(output)).numpy().reshape(sums.shape[:-1])


def gradients(network: Network, inputs: Floats, targets: Floats) -> tuple[Floats, Floats, Floats]:
    """The outputs, and the gradient of the loss for each layer (:clause:`NET-3`)."""
    hidden = from_numpy(network.hidden.weights).requires_grad_()
    output = from_numpy(network.output.weights).requires_grad_()
    with torch.enable_grad():
        values = _readout(_affine(from_numpy(inputs), hidden), output)
    loss_by_value = (values.detach() - from_numpy(targets)) / targets.shape[-1]
    by_hidden, by_output = torch.autograd.grad(values, (hidden, output), loss_by_value)
    return values.detach().numpy(), by_hidden.numpy(), by_output.numpy()


def descended(layer: Layer, gradient: Floats, rate: float) -> Layer:
    """One step of gradient descent, with a step size for each weight (:clause:`NET-4`)."""
    squares = layer.squares + gradient * gradient
    return Layer(layer.weights - rate * gradient / np.sqrt(squares + DAMPING), squares)


def trained(
    network: Network, inputs: Floats, targets: Floats, rate: float
) -> tuple[Network, Floats]:
    """The network after one step on some cases, and its outputs before it (:clause:`NET-4`)."""
    values, by_hidden, by_output = gradients(network, inputs, targets)
    hidden, output = (
        descended(network.hidden, by_hidden, rate),
        descended(network.output, by_output, rate),
    )
    return Network(hidden, output), values
