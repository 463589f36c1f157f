"""Decision boundaries: the nearby inputs whose answers are permitted too (:clause:`TOL-2`).

A *nudge* gives the other values that rounding could have made of one input, lowest first. The
permitted answers are what the normative code gives for them, so no rule is written twice.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import is_dataclass, replace
from typing import TypeAlias

import numpy as np

from layla_ref.arrays import Floats
from layla_ref.choice import TIE
from layla_ref.oracle.forms import part
from layla_ref.social.pom import IMPOSSIBLE

_MOST_GAPS = 100

Nudge: TypeAlias = Callable[..., Sequence[object]]
"""Takes a value and the profile's band."""


def scaled(value: Floats, band: float) -> list[Floats]:
    """A little smaller, and a little larger."""
    return [np.asarray(value * (1 - band)), np.asarray(value * (1 + band))]


def scaled_share(value: Floats, band: float) -> list[Floats]:
    """The same for a draw or a threshold, which stays below 1."""
    return [np.asarray(np.minimum(each, 1 - 2**-53)) for each in scaled(value, band)]


def faint(p: Floats, band: float) -> list[Floats]:
    """Probabilities that are small enough for a sum of products to lie at the threshold."""
    return scaled(p, band) if p.min(initial=1) ** 4 <= 2 * IMPOSSIBLE else []


def tied(scores: Floats, band: float) -> list[Floats]:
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


def gated(hidden: Floats, band: float) -> list[Floats]:
    """Biases moved a little, which opens or shuts a unit whose input is nearly 0."""
    shift = np.zeros_like(hidden)
    shift[:, -1] = band * np.abs(hidden).sum(axis=-1)
    return [hidden - shift, hidden + shift]


def found(value: object, path: str) -> object:
    """What lies at a path such as ``trace.links[0].table``."""
    for name in path.replace("[", ".").replace("]", "").split("."):
        value = value[int(name)] if isinstance(value, list) else part(value, name)
    return value


def changed(value: object, path: str, new: object) -> object:
    """A copy with something new at a dotted path."""
    name, _, rest = path.partition(".")
    new = changed(part(value, name), rest, new) if rest else new
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{name: new})
    assert isinstance(value, Mapping)
    return {**value, name: new}
