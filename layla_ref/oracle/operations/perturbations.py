"""The nearby inputs whose answers are permitted too (:clause:`TOL-2`).

Each function gives the other values that rounding could have made of one input, lowest first. The
permitted answers are what the normative code gives for them, so no rule is written twice.
"""

import numpy as np

from layla_ref.arrays import Floats
from layla_ref.choice import TIE
from layla_ref.social.pom import IMPOSSIBLE

_MOST_GAPS = 100


def scale(value: Floats, band: float) -> list[Floats]:
    """A little smaller, and a little larger."""
    return [np.asarray(value * (1 - band)), np.asarray(value * (1 + band))]


def scale_share(value: Floats, band: float) -> list[Floats]:
    """The same for a draw or a threshold, which stays below 1."""
    return [np.asarray(np.minimum(each, 1 - 2**-53)) for each in scale(value, band)]


def scale_if_tiny(p: Floats, band: float) -> list[Floats]:
    """Probabilities that are small enough for a sum of products to lie at the threshold."""
    return scale(p, band) if p.min(initial=1) ** 4 <= 2 * IMPOSSIBLE else []


def shift_ties(scores: Floats, band: float) -> list[Floats]:
    """Scores stretched so that each gap near the tie tolerance falls on either side of it.

    Stretching keeps equal scores equal, so exact ties always follow the tie rule.
    """
    levels = np.unique(scores)
    reach = band * np.abs(levels).max()
    if np.diff(levels).min(initial=np.inf) > TIE + reach:
        return []
    gaps = np.unique(levels[:, None] - levels)
    near = gaps[(gaps > 0) & (np.abs(gaps - TIE) <= reach)][:_MOST_GAPS]
    if not near.size:
        return []
    # The stretch itself rounds, so the limits keep clear of the gaps by more than that.
    blur = 4 * np.spacing(np.abs(levels).max())
    limits = [max(near[0] - blur, near[0] / 2), *near + blur]
    return [scores * (TIE / limit) for limit in limits]


def shift_gates(hidden: Floats, inputs: Floats, band: float) -> list[Floats]:
    """Hidden weights under which a unit whose input is nearly 0 in some case is open or shut.

    Only the biases of such units move. Moving them all would move a wide network's output.
    """
    excitation, reach = hidden @ inputs.T, band * (np.abs(hidden) @ np.abs(inputs.T))
    near = (np.abs(excitation) <= reach) & (reach > 0)
    if not near.any():
        return []
    is_bias = np.arange(hidden.shape[-1]) == hidden.shape[-1] - 1
    shift = (reach * near).max(axis=-1, keepdims=True) * is_bias
    alone = [shift * (np.arange(len(hidden)) == unit)[:, None] for unit in shift.nonzero()[0]]
    return [hidden + each for each in (-shift, *(-one for one in alone), *alone, shift)]
