"""The most that a player can make sure of, whatever the others do."""

from fractions import Fraction

import numpy as np

from layla_ref.arrays import Floats
from layla_ref.choice import TIE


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
    if solution.success:
        own, others = _shares(np.asarray(solution.x)), _shares(-solution["ineqlin"].marginals)
        if _is_optimal(own, others, payoffs - worst.max()):
            return own
    # An action that always pays less than another's worst is often all that spoilt the scale.
    useful, strategy = payoffs.max(axis=1) >= worst.max(), np.zeros(actions)
    strategy[useful] = _exact_maximin(payoffs) if useful.all() else maximin(payoffs[useful])
    return strategy


def _shares(weights: Floats) -> Floats:
    weights = weights.clip(min=0)
    return np.asarray(weights / weights.sum())


def _is_optimal(own: Floats, others: Floats, payoffs: Floats) -> bool:
    """No strategy can secure more than the best reply to the others' strategy earns."""
    gap = (payoffs @ others).max() - security_level(own, payoffs)
    return bool(gap <= TIE * (own @ np.abs(payoffs) @ others))


def _exact_maximin(payoffs: Floats) -> Floats:
    """The simplex method in whole numbers, for payoffs too unlike in size for a float solver."""
    exact = np.frompyfunc(Fraction, 1, 1)(payoffs.astype(object))
    whole = (exact - exact.min()) * max(each.denominator for each in exact.flat) // 1 + 1
    actions, profiles = payoffs.shape
    # The others' side of the program. Its last row ends up holding the own weights.
    tableau = np.block(
        [
            [whole, np.eye(actions, dtype=object), np.ones((actions, 1), object)],
            [-np.ones((1, profiles), object), np.zeros((1, actions + 1), object)],
        ]
    )
    basis, divisor, stalled = list(range(profiles, profiles + actions)), 1, False
    while (improving := tableau[-1] < 0).any():
        column = improving.argmax() if stalled else tableau[-1].argmin()  # Bland's rule ends cycles
        step, _, row = min(
            (Fraction(tableau[row, -1], tableau[row, column]), basis[row], row)
            for row in range(actions)
            if tableau[row, column] > 0
        )
        pivot_row = tableau[row]
        tableau = (tableau * pivot_row[column] - np.outer(tableau[:, column], pivot_row)) // divisor
        tableau[row], basis[row] = pivot_row, int(column)
        divisor, stalled = pivot_row[column], step == 0
    weights = tableau[-1, profiles:-1]
    return np.asarray(weights / weights.sum(), np.float64)


def security_level(strategy: Floats, payoffs: Floats) -> Floats:
    """What the strategy earns against the worst that the others can do (:clause:`SEC-1`)."""
    return np.asarray(np.vecmat(strategy, payoffs).min(axis=-1))
