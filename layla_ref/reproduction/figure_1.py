"""Figure 1 of the 1999 paper: three POMs as printed, and as add gives them."""

from itertools import pairwise

import numpy as np

from layla_ref.arrays import Floats
from layla_ref.social.pom import empty_ranks, precedence, shift_ranks

ENTRIES = ("(0,0)", "(0,1)", "(1,0)", "(1,1)")
DELTA = 0.3

_PERCENT = {
    "a": [[25, 25, 25, 25], [40, 29, 19, 12], [12, 19, 29, 40], [25, 25, 25, 25]],
    "b": [[96, 2, 1, 1], [2, 92, 4, 2], [2, 4, 92, 2], [1, 1, 2, 96]],
    "c": [[44, 16, 14, 26], [3, 92, 4, 1], [1, 4, 92, 3], [33, 12, 11, 44]],
}
PRINTED: dict[str, Floats] = {panel: np.array(rows) / 100 for panel, rows in _PERCENT.items()}

_CHAIN = list(pairwise(range(len(ENTRIES)))) * 20
_RELATIONS = {"a": [(1, 2)] * 2, "b": _CHAIN, "c": _CHAIN + [(3, 0)] * 2}


def after(relations: list[tuple[int, int]]) -> Floats:
    """The rows of an empty POM after adding each (higher, lower) pair of entries in turn."""
    rows = empty_ranks((), 2, 2, len(ENTRIES)).reshape(len(ENTRIES), -1)
    for higher, lower in relations:
        rows[higher], rows[lower] = shift_ranks(rows[higher], rows[lower], np.array(DELTA))
    return rows


def computed(panel: str) -> Floats:
    """A panel as this implementation gives it."""
    return after(_RELATIONS[panel])


def largest_error(panel: str) -> float:
    """How far a computed probability is from the printed one, at most."""
    return float(np.abs(computed(panel) - PRINTED[panel]).max())


def printed_rise() -> float:
    """By how much each of the two adds of the printed panel (a) raises its relation."""
    before, now = after([]), PRINTED["a"]
    return float(precedence(now[1], now[2]) - precedence(before[1], before[2])) / 2


def weakest_inference() -> float:
    """The least probability in panel (b) of an order that follows only by transitivity."""
    rows = computed("b")
    return min(float(precedence(rows[x], rows[y])) for x, y in [(0, 2), (1, 3), (0, 3)])


def extra_shift() -> float:
    """How much further two adds move a top rank's probability in panel (c) than in (a)."""
    in_c = computed("b")[0, 0] - computed("c")[0, 0]
    return float(in_c - (computed("a")[1, 0] - after([])[1, 0]))
