"""The feed-forward network that approximates an agent's payoff function.

Weights are numpy arrays like all other state; torch back-propagates on the same memory.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from typing import TypeVar

import numpy as np
import torch

from layla_ref.arrays import Bits, Floats

Array = TypeVar("Array", Floats, torch.Tensor)

INITIAL_SPREAD = 0.5
"""The width of the interval round 0 that the first hidden weights are drawn from."""

DAMPING = 1e-3
"""Keeps the steps of a weight in proportion to its gradient until it has seen larger ones."""


@dataclass(frozen=True, slots=True)
class Weights:
    """One hidden layer of rectified linear units, and one linear output."""

    hidden: Floats
    """``(..., units, bits + 1)``. The last column holds the biases."""
    output: Floats
    """``(..., 1, units)``"""
    bias: Floats
    """``(..., 1, 1)``"""


@dataclass(frozen=True, slots=True)
class Network:
    """Weights, and for each the sum of the squares of all its gradients so far."""

    weights: Weights
    squares: Weights


def new_network(draws: Floats) -> Network:
    """A network from ``(..., units, bits + 1)`` draws. Its output is 0 (:clause:`NET-1`)."""
    *batch, units, _ = draws.shape
    zero = Weights(np.zeros_like(draws), np.zeros((*batch, 1, units)), np.zeros((*batch, 1, 1)))
    return Network(Weights(INITIAL_SPREAD * (draws - 0.5), zero.output, zero.bias), zero)


def network_inputs(bits: Bits, length: int) -> Floats:
    """Bits of a code of this length as inputs, then a 1 for the biases (:clause:`NET-2`)."""
    inputs = np.ones((*bits.shape[:-1], bits.shape[-1] + 1))
    inputs[..., :-1] = (2 * bits - 1) / sqrt(max(length, 1))
    return inputs


def _propagate(
    product: Callable[[Array, Array], Array],
    rectified: Callable[[Array], Array],
    hidden: Array,
    output: Array,
    bias: Array,
    inputs: Array,
) -> Array:
    """The network, in torch where a gradient is wanted, and else in the quicker numpy."""
    return product(output, rectified(product(hidden, inputs))) + bias


def _rectified_in_place(excitation: Floats) -> Floats:
    # numpy vectorises the maximum of two arrays, but not that of an array and a number.
    return np.maximum(excitation, np.zeros(excitation.shape[-2:]), out=excitation)


def forward(weights: Weights, inputs: Floats) -> Floats:
    """The outputs ``(..., cases)`` for inputs ``(..., cases, bits + 1)`` (:clause:`NET-2`).

    Inputs without batch axes go to every member.
    """
    arrays = (weights.hidden, weights.output, weights.bias, inputs.mT.copy())
    return _propagate(np.matmul, _rectified_in_place, *arrays)[..., 0, :]


def gradient(weights: Weights, inputs: Floats, targets: Floats) -> tuple[Weights, Floats]:
    """The gradient of the loss by back-propagation, and the outputs (:clause:`NET-3`)."""
    arrays = (weights.hidden, weights.output, weights.bias, inputs.mT)
    # Torch is quickest with exactly one batch axis.
    *leaves, cases = (torch.from_numpy(each.reshape(-1, *each.shape[-2:])) for each in arrays)
    hidden, output, bias = (leaf.requires_grad_() for leaf in leaves)
    with torch.enable_grad():
        graph = _propagate(torch.bmm, torch.relu_, hidden, output, bias, cases).view(-1)
        outputs = graph.detach().numpy().reshape(targets.shape)
        errors = torch.from_numpy((outputs - targets).ravel() / targets.shape[-1])
        # This has the gradient of the loss, and members share no weights, so one sum serves all.
        slopes = torch.autograd.grad(graph.dot(errors), leaves)
    shaped = (
        slope.numpy().reshape(each.shape) for slope, each in zip(slopes, arrays, strict=False)
    )
    return Weights(*shaped), outputs


def adagrad_step(
    weight: Floats, squares: Floats, slope: Floats, rate: float
) -> tuple[Floats, Floats]:
    """A step down the gradient, which is smaller after larger ones (:clause:`NET-4`)."""
    squares = squares + slope * slope
    return weight - rate * slope / np.sqrt(squares + DAMPING), squares


def train_network(network: Network, slope: Weights, rate: float) -> Network:
    """The network after one step of every weight (:clause:`NET-4`)."""
    old, past = network.weights, network.squares
    weights, squares = zip(
        adagrad_step(old.hidden, past.hidden, slope.hidden, rate),
        adagrad_step(old.output, past.output, slope.output, rate),
        adagrad_step(old.bias, past.bias, slope.bias, rate),
        strict=True,
    )
    return Network(Weights(*weights), Weights(*squares))
