"""Evaluates a network on every variation of a few inputs, without reading the rest again."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.batch.chunks import chunks

_ACTIVATIONS_AT_ONCE = 2**18


@dataclass(frozen=True, slots=True)
class Variations:
    """Which inputs of whose network take which values."""

    member: Ints
    """``(rows,)``"""
    free: Ints
    """The inputs that vary, ``(rows, places)``."""
    cases: Floats
    """Their values, and then a 1 for the biases, ``(cases, places + 1)``."""
    shared: slice | None = None
    """Further inputs, one for each place, that change by ``factor`` times as much."""
    factor: float = 0


def vary_inputs(
    forward: Callable[[Floats, Ints, Floats], Floats],
    hidden: Floats,
    inputs: Floats,
    varied: Variations,
) -> Floats:
    """The outputs ``(rows, outputs, cases)`` for each variation of the members' ``inputs``.

    ``hidden`` is the first layer, ``(members, units, inputs)``. What does not vary goes into the
    biases of a smaller layer, for ``forward(layer, members, cases)``.
    """
    member, at = varied.member, (varied.member[:, None], varied.free)
    columns = hidden.mT[at].mT
    if varied.shared is not None:
        columns = columns + varied.factor * hidden[member, :, varied.shared]
    biases = np.matvec(hidden, inputs)[member] - np.matvec(columns, inputs[at])
    smaller = np.concat([columns, biases[..., None]], axis=-1)
    parts = chunks(len(member), len(varied.cases) * hidden.shape[-2], _ACTIVATIONS_AT_ONCE)
    return np.concat([forward(smaller[part], member[part], varied.cases) for part in parts])
