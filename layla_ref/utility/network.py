"""The feed-forward network that approximates an agent's payoff function.

Weights are numpy arrays like all other state; torch computes on the same memory.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np
import torch
from torch import Tensor, from_numpy

from layla_ref.arrays import Bits, Floats


@dataclass(frozen=True, slots=True)
class Weights:
    """One hidden layer of rectified linear units, and one linear output."""

    hidden: Floats
    """``(..., inputs, units)``"""
    hidden_bias: Floats
    """``(..., units)``"""
    output: Floats
    """``(..., units)``"""
    output_bias: Floats
    """``(...)``"""


def initial_weights(draws: Floats) -> Weights:
    """Weights from ``(..., inputs + 1, units)`` draws (:clause:`NET-1`)."""
    centred = draws - 0.5
    bias = centred[..., -1, :].copy()
    return Weights(
        centred[..., :-1, :].copy(), bias, np.zeros_like(bias), np.zeros(bias.shape[:-1])
    )


def signals(bits: Bits, length: int) -> Floats:
    """Bits as inputs, such that a whole code has Euclidean length 1 (:clause:`NET-2`)."""
    return (2.0 * bits - 1) / sqrt(max(length, 1))


def _excitation(inputs: Tensor, hidden: Tensor, bias: Tensor) -> Tensor:
    return (inputs[..., None] * hidden).sum(-2) + bias


def _readout(excitation: Tensor, output: Tensor, bias: Tensor) -> Tensor:
    """Outputs ``(..., cases)`` for excitations ``(..., cases, units)``, which it overwrites."""
    return (output[..., None, :] @ excitation.relu_().mT)[..., 0, :] + bias[..., None]


def excitation(weights: Weights, inputs: Floats) -> Floats:
    """What each hidden unit receives, ``(..., units)`` (:clause:`NET-2`)."""
    return _excitation(*map(from_numpy, (inputs, weights.hidden, weights.hidden_bias))).numpy()


def outputs(output: Floats, bias: Floats, first: Floats, second: Floats) -> Floats:
    """The output for each excitation ``first[..., a, :] + second[..., b, :]`` (:clause:`NET-2`).

    The excitation is linear in the inputs, so all variations of two players' actions are sums of
    two short lists. The result has shape ``(..., a, b)``.
    """
    sums = from_numpy(first)[..., :, None, :] + from_numpy(second)[..., None, :, :]
    flat = _readout(sums.flatten(-3, -2), from_numpy(output), from_numpy(bias))
    return flat.numpy().reshape(sums.shape[:-1])


def gradient(weights: Weights, inputs: Floats) -> tuple[Floats, Weights]:
    """The output and, by back-propagation, its derivative by each weight (:clause:`NET-3`)."""
    arrays = (weights.hidden, weights.hidden_bias, weights.output, weights.output_bias)
    hidden, hidden_bias, output, output_bias = leaves = [
        from_numpy(np.asarray(array)).requires_grad_() for array in arrays
    ]
    with torch.enable_grad():
        excited = _excitation(from_numpy(inputs), hidden, hidden_bias)
        value = _readout(excited[..., None, :], output, output_bias)
        # Members share no weights, so the gradient of the sum is each member's own gradient.
        slopes = torch.autograd.grad(value.sum(), leaves)
    return value.detach().numpy()[..., 0], Weights(*(slope.numpy() for slope in slopes))


def descended(weights: Weights, slope: Weights, error: Floats, rate: float) -> Weights:
    """One step down the squared error, sized to remove ``rate`` of the error (:clause:`NET-4`)."""
    steepness = (
        np.vecdot(slope.hidden, slope.hidden).sum(axis=-1)
        + np.vecdot(slope.hidden_bias, slope.hidden_bias)
        + np.vecdot(slope.output, slope.output)
        + 1
    )
    step = rate * error / steepness
    return Weights(
        weights.hidden - step[..., None, None] * slope.hidden,
        weights.hidden_bias - step[..., None] * slope.hidden_bias,
        weights.output - step[..., None] * slope.output,
        weights.output_bias - step,
    )
