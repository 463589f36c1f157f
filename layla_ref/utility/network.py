"""The feed-forward network that approximates an agent's payoff function.

Weights are numpy arrays like all other state; torch back-propagates on the same memory.
"""

from dataclasses import dataclass
from math import sqrt
from typing import TypeVar

import numpy as np
import torch

from layla_ref.arrays import Bits, Floats, Ints, rectify_in_place

Array = TypeVar("Array", Floats, torch.Tensor)

DAMPING = 1e-3
"""Keeps the steps of a weight in proportion to its gradient until it has seen larger ones."""


@dataclass(frozen=True, slots=True)
class Weights:
    """One hidden layer of rectified linear units, and linear outputs."""

    hidden: Floats
    """``(..., units, inputs)``. The last column holds the biases."""
    output: Floats
    """``(..., outputs, units)``"""
    bias: Floats
    """``(..., outputs, 1)``"""


@dataclass(frozen=True, slots=True)
class Network:
    """Weights, and for each the sum of the squares of all its gradients so far."""

    weights: Weights
    squares: Weights


def new_network(draws: Floats, outputs: int, spread: float) -> Network:
    """A network from ``(..., units, inputs)`` draws. Its outputs are 0 (:clause:`NET-1`)."""
    *batch, units, _ = draws.shape
    output, bias = np.zeros((*batch, outputs, units)), np.zeros((*batch, outputs, 1))
    squares = Weights(np.zeros_like(draws), output, bias)
    return Network(Weights(spread * (draws - 0.5), output, bias), squares)


def network_inputs(bits: Bits, length: int) -> Floats:
    """The signs of some bits, and then a 1 for the biases (:clause:`NET-2`)."""
    inputs = np.ones((*bits.shape[:-1], bits.shape[-1] + 1))
    inputs[..., :-1] = (2 * bits - 1) / sqrt(max(length, 1))
    return inputs


def _relu(z: Array) -> Array:
    return z.relu_() if isinstance(z, torch.Tensor) else rectify_in_place(z)


def _propagate(hidden: Array, output: Array, bias: Array, inputs: Array) -> Array:
    return output @ _relu(hidden @ inputs) + bias


def forward(weights: Weights, inputs: Floats) -> Floats:
    """The outputs ``(..., outputs, cases)`` for some cases (:clause:`NET-2`).

    ``inputs`` is ``(..., cases, inputs)``. Without batch axes it goes to every member.
    """
    return _propagate(weights.hidden, weights.output, weights.bias, inputs.mT.copy())


def gradient(weights: Weights, inputs: Floats, trained: Ints, targets: Floats) -> Weights:
    """The gradient of the loss on some cases, by back-propagation (:clause:`NET-3`).

    ``inputs`` is ``(..., cases, inputs)``. Each case has one output that is ``trained``, and a
    target for it, both ``(..., cases)``.
    """
    with torch.inference_mode(False):  # which also turns gradients on, whatever the caller chose
        arrays = weights.hidden, weights.output, weights.bias
        hidden, output, bias = (torch.from_numpy(each).requires_grad_() for each in arrays)
        outputs = _propagate(hidden, output, bias, torch.from_numpy(inputs.mT))
        counts = np.arange(outputs.shape[-2])[:, None] == trained[..., None, :]
        errors = counts * (outputs.detach().numpy() - targets[..., None, :]) / targets.shape[-1]
        # This has the gradient of the loss, and members share no weights, so one sum serves all.
        total = (outputs * torch.from_numpy(errors)).sum()
        gradients = torch.autograd.grad(total, (hidden, output, bias))
    return Weights(*(each.numpy() for each in gradients))


def adagrad_step(
    weight: Floats, squares: Floats, gradient: Floats, rate: float
) -> tuple[Floats, Floats]:
    """A weight and its sum of squared gradients, after one step (:clause:`NET-4`)."""
    squares = squares + gradient * gradient
    return weight - rate * gradient / np.sqrt(squares + DAMPING), squares


def train_network(network: Network, gradients: Weights, rate: float) -> Network:
    """The network after one step of every weight (:clause:`NET-4`)."""
    old, past = network.weights, network.squares
    weights, squares = zip(
        adagrad_step(old.hidden, past.hidden, gradients.hidden, rate),
        adagrad_step(old.output, past.output, gradients.output, rate),
        adagrad_step(old.bias, past.bias, gradients.bias, rate),
        strict=True,
    )
    return Network(Weights(*weights), Weights(*squares))
