"""Payoffs that differ only by rounding."""

import numpy as np

from layla_ref.arrays import Floats

ROUNDING = 2.0**-46
"""The relative difference, 64 units in the last place, that arithmetic is taken to cause."""


def restore_ties(table: Floats) -> Floats:
    """The table in which each player's payoffs that only rounding parts are equal again.

    See :clause:`TIES-1`. The last axis is the player. A table with no such payoffs is not copied.
    """
    restored = table
    for seat in range(table.shape[-1]):
        values = np.unique(table[..., seat])
        near = np.flatnonzero(np.diff(values) <= _tolerance(values)).tolist()
        tied = [i for i in near if not (_is_short(values[i]) and _is_short(values[i + 1]))]
        if tied:
            starts_run = np.ones(len(values), np.bool_)
            starts_run[np.add(tied, 1)] = False
            lowest = values[starts_run][np.cumsum(starts_run) - 1]
            restored = table.copy() if restored is table else restored
            restored[..., seat] = lowest[np.searchsorted(values, table[..., seat])]
    return restored


def _tolerance(values: Floats) -> Floats:
    """For each gap between sorted values. Near 0, the error is that of a payoff of usual size."""
    sizes = np.abs(values)
    usual = np.quantile(sizes[sizes > 0], 0.5, method="higher") if sizes.any() else 0
    return np.asarray(ROUNDING * np.maximum(np.maximum(sizes[:-1], sizes[1:]), usual))


def _is_short(payoff: float) -> bool:
    """Whether it looks typed, and so is meant exactly."""
    return float(f"{payoff:.12g}") == payoff or (payoff.is_integer() and abs(payoff) < 2**53)
