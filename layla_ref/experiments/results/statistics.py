"""Intervals over seeds, and fairness."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, sqrt

import numpy as np
from numpy.typing import ArrayLike

from layla_ref.arrays import Floats, ratio
from layla_ref.formats.text import number_format


@dataclass(frozen=True)
class Estimate:
    """A mean over seeds and its 95% interval. One seed gives no interval."""

    mean: float
    low: float | None
    high: float | None

    @property
    def ends(self) -> tuple[float, float]:
        """The ends of the interval, or the mean twice if there is none."""
        if self.low is None or self.high is None:
            return self.mean, self.mean
        return self.low, self.high

    def text(self, number: Callable[[float], str]) -> str:
        """The mean and the interval, with each number as ``number`` prints it."""
        interval = "" if self.low is None else " [{}, {}]".format(*map(number, self.ends))
        return number(self.mean) + interval

    def __str__(self) -> str:
        return self.text(number_format([self.mean, *self.ends]))


def estimate(per_seed: ArrayLike, within: tuple[float, float] = (-inf, inf)) -> Estimate:
    """The mean of one value for each seed, and its 95% interval by Student's t distribution.

    The interval is cut to the range that the values are known to lie ``within``.
    """
    values = np.sort(np.asarray(per_seed, dtype=np.float64))
    if len(values) == 1:
        return Estimate(float(values[0]), None, None)
    if values[0] == values[-1]:
        return Estimate(*[float(values[0])] * 3)
    from scipy.special import stdtrit  # it takes a moment to load

    mean, error = float(values.mean()), float(values.std(ddof=1)) / sqrt(len(values))
    half = float(stdtrit(len(values) - 1, 0.975)) * error
    return Estimate(mean, max(mean - half, within[0]), min(mean + half, within[1]))


def fairness(payoffs: Floats) -> Floats:
    """Jain's index over the last axis: 1 for equal shares, and 1/n when one of n gets all.

    Shares cannot be negative, so the index is NaN where a payoff is.
    """
    top = np.abs(payoffs).max(axis=-1, keepdims=True)
    shares = ratio(payoffs, top, top > 0, otherwise=1)
    index = shares.mean(axis=-1) ** 2 / (shares**2).mean(axis=-1)
    return np.where((payoffs >= 0).all(axis=-1), index, np.nan)
