"""The reference lines of the load game, from its earnings ``[load - 1, resource]``."""

from math import lgamma, log

import numpy as np

from layla_ref.arrays import Floats


def random_line(earnings: Floats) -> float:
    """The expected payoff of uniform play (:clause:`LINES-2`)."""
    n = len(earnings)
    chance_of_load = np.exp(
        [lgamma(n) - lgamma(load) - lgamma(n - load + 1) - n * log(2) for load in range(1, n + 1)]
    )
    return float((chance_of_load @ earnings).sum())


def fair_line(earnings: Floats) -> float:
    """The mean payoff when the loads are as even as they can be (:clause:`LINES-3`)."""
    players, resources = earnings.shape
    load, left_over = divmod(max(players, resources), resources)
    even, one_more = _totals(earnings)[[load, min(load + 1, players)]]
    least_losses = np.sort(even - one_more)[:left_over]
    return float((even.sum() - least_losses.sum()) / players)


def optimum_line(earnings: Floats) -> float:
    """The best mean payoff of any joint action (:clause:`LINES-4`)."""
    # Crowding never adds to a resource's total, but a negative cost does.
    return float(_totals(earnings).max(axis=0).sum() / len(earnings))


def equilibrium_line(earnings: Floats, loads: tuple[tuple[int, ...], ...]) -> float:
    """The worst mean payoff among the equilibria with these loads (:clause:`LINES-7`)."""
    totals = _totals(earnings)
    worst = [totals[list(stable), resource].min() for resource, stable in enumerate(loads)]
    return float(np.sum(worst) / len(earnings))


def _totals(earnings: Floats) -> Floats:
    """What all accessors earn together, ``[load, resource]``."""
    load = np.arange(1, len(earnings) + 1)[:, None]
    return np.vstack([np.zeros_like(earnings[0]), load * earnings])
