"""Evaluates a network on every variation of a few of its inputs, without reading the rest again."""

from collections.abc import Callable

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.batch.chunks import chunks

_ACTIVATIONS_AT_ONCE = 2**18


def vary_inputs(
    forward: Callable[[Floats, Ints, Floats], Floats],
    hidden: Floats,
    inputs: Floats,
    member: Ints,
    free: Ints,
    cases: Floats,
) -> Floats:
    """The outputs ``(rows, cases)`` with each case in the ``free`` places of a member's inputs.

    ``hidden`` is the first layer, ``(members, units, inputs)``. Each row names a ``member`` and its
    ``free`` places, and ``cases`` is ``(cases, places + 1)`` with a last column of ones. The other
    inputs go into the biases of a smaller layer, for ``forward(layer, members, cases)``.
    """
    at = (member[:, None], free)
    columns = hidden.mT[at].mT
    biases = np.matvec(hidden, inputs)[member] - np.matvec(columns, inputs[at])
    smaller = np.concat([columns, biases[..., None]], axis=-1)
    parts = chunks(len(member), len(cases) * hidden.shape[-2], _ACTIVATIONS_AT_ONCE)
    return np.concat([forward(smaller[part], member[part], cases) for part in parts])
