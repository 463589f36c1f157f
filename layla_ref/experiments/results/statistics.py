"""Intervals, fairness, and the lines to hold a result against."""

from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from layla_ref.arrays import Floats, ratio
from layla_ref.games.lines import ReferenceLines, reference_lines
from layla_ref.games.normal_form import MAX_TABLE_PLAYERS, Game, TableGame, payoff_table

RESAMPLES = 9999
_VALUES_AT_ONCE = 1_000_000
_JOINT_ACTIONS_TRIED = 10_000


@dataclass(frozen=True)
class Estimate:
    """A mean over seeds and its 95% interval. One seed gives no interval."""

    mean: float
    low: float | None
    high: float | None

    def __str__(self) -> str:
        if self.low is None or self.high is None:
            return f"{self.mean:.4g}"
        return f"{self.mean:.4g} [{self.low:.4g}, {self.high:.4g}]"


def estimate(per_seed: ArrayLike) -> Estimate:
    """The mean and its percentile bootstrap interval, which is the same on every call."""
    values = np.sort(np.asarray(per_seed, dtype=np.float64))
    if len(values) == 1:
        return Estimate(float(values[0]), None, None)
    if values[0] == values[-1]:
        return Estimate(*[float(values[0])] * 3)
    from scipy.stats import bootstrap  # it takes half a second to load

    low, high = bootstrap(
        (values,),
        np.mean,
        n_resamples=RESAMPLES,
        batch=max(_VALUES_AT_ONCE // len(values), 1),
        method="percentile",
        rng=np.random.default_rng(0),
    ).confidence_interval
    return Estimate(float(values.mean()), float(low), float(high))


def fairness(payoffs: Floats) -> Floats:
    """Jain's index over the last axis: 1 for equal shares, and 1/n when one of n gets all.

    Shares cannot be negative, so the index is NaN where a payoff is.
    """
    top = np.abs(payoffs).max(axis=-1, keepdims=True)
    shares = ratio(payoffs, top, top > 0, otherwise=1)
    index = shares.mean(axis=-1) ** 2 / (shares**2).mean(axis=-1)
    return np.where((payoffs >= 0).all(axis=-1), index, np.nan)


def lines_of(game: Game) -> ReferenceLines:
    """A game's lines. A payoff function is tabulated if small, and else sampled for random play."""
    lines, counts = reference_lines(game), game.action_counts
    if lines.random is not None:
        return lines
    if prod(counts) <= _JOINT_ACTIONS_TRIED and len(counts) <= MAX_TABLE_PLAYERS:
        return reference_lines(TableGame(payoff_table(game)))
    joint = np.random.default_rng(0).integers(counts, size=(_JOINT_ACTIONS_TRIED, len(counts)))
    return ReferenceLines(random=float(game.payoffs(joint).mean()))
