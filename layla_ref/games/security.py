"""The most that a player can make sure of, whatever the others do."""

import numpy as np

from layla_ref.arrays import Floats


def maximin(payoffs: Floats) -> Floats:
    """The mixed strategy with the best worst case in ``payoffs[own, others]`` (:clause:`SEC-1`)."""
    actions, profiles = payoffs.shape
    worst = payoffs.min(axis=1)
    if worst.max() >= payoffs.max(axis=0).min():
        return np.asarray(np.arange(actions) == worst.argmax(), np.float64)
    from scipy.optimize import linprog  # slow to load, and a saddle point needs none of it

    # With every payoff from 1 to 2, the lightest weights that earn 1 against all are maximin.
    scaled = 1 + (payoffs - payoffs.min()) / np.ptp(payoffs)
    solution = linprog(np.ones(actions), A_ub=-scaled.T, b_ub=-np.ones(profiles))
    weights = np.asarray(solution.x, np.float64).clip(min=0)
    return np.asarray(weights / weights.sum())


def security_level(strategy: Floats, payoffs: Floats) -> Floats:
    """What the strategy earns against the worst that the others can do (:clause:`SEC-1`)."""
    return np.asarray(np.vecmat(strategy, payoffs).min(axis=-1))
