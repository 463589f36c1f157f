"""How a population of entrants changes when the better paid are imitated.

All payoffs here are ``payoffs[i, j, k]``, ``(entrants, entrants, players)``: what an agent of
entrant i earns when k of the other players are of entrant i too, and the rest are of entrant j.
"""

from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, logsumexp, softmax, xlogy

from layla_ref.arrays import Floats, Ints
from layla_ref.errors import require
from layla_ref.experiments.config.tables import match_name
from layla_ref.formats.text import Sheet

MAX_POPULATION = 10_000
MAX_DURATION = 10_000
"""The longest duration of the replicator dynamics, times the range of the payoffs."""

_DURATION = 100
_TIMES = 201


def _log_ways(among: Ints | int, chosen: Ints) -> Floats:
    """The logarithm of a binomial coefficient. scipy.stats would take a second to load."""
    return np.asarray(gammaln(among + 1) - gammaln(chosen + 1) - gammaln(among - chosen + 1))


def fitness(payoffs: Floats, shares: Floats) -> Floats:
    """Each entrant's expected payoff in an infinite population with these shares.

    With over two players there must be just two entrants, as no match mixes more.
    """
    players = payoffs.shape[-1]
    if players == 2:
        return payoffs[..., 0] @ shares
    alike, own = np.arange(players), shares[:, None]
    chances = np.exp(
        _log_ways(players - 1, alike) + xlogy(alike, own) + xlogy(alike[::-1], own[::-1])
    )
    return np.asarray((chances * payoffs[[0, 1], [1, 0]]).sum(axis=-1))


def replicator_dynamics(
    payoffs: Floats, start: ArrayLike | None = None, duration: float | None = None
) -> tuple[Floats, Floats]:
    """Solve dx_i/dt = x_i (f_i - mean f), where x holds the shares and f the fitness.

    Args:
        payoffs: ``(entrants, entrants, players)``
        start: A weight for each entrant, in proportion to its first share; by default equal.
        duration: The last time; by default 100 divided by the range of the payoffs.

    Returns:
        201 times, and the shares at each, ``(times, entrants)``.
    """
    from scipy.integrate import solve_ivp

    weights = np.ones(len(payoffs)) if start is None else np.asarray(start, np.float64)
    require(
        weights.shape == (len(payoffs),) and weights.min() >= 0 and 0 < weights.sum() < inf,
        f"start must hold {len(payoffs)} shares, none negative and not all 0",
    )
    spread = float(np.ptp(payoffs)) or 1
    span = _DURATION if duration is None else duration * spread
    require(
        0 < span <= MAX_DURATION, f"duration must be above 0 and at most {MAX_DURATION / spread:g}"
    )
    scaled, times = (payoffs - payoffs.min()) / spread, np.linspace(0, span, _TIMES)
    offsets = np.log(weights, out=np.full(len(weights), -inf), where=weights > 0)

    # Each share is in proportion to its start times exp(its fitness, summed over time). Solving
    # for that sum keeps the shares positive, however small they get.
    def growth(time: float, summed: Floats) -> Floats:
        return fitness(scaled, softmax(offsets + summed))

    solution = solve_ivp(growth, (0, span), 0 * weights, t_eval=times, rtol=1e-9, atol=1e-9)
    return times / spread, softmax(offsets + solution.y.T, axis=-1)


def log_fixation(payoffs: Floats, population: int, selection: float) -> Floats:
    """The logarithm of the chance that one mutant takes over a population, ``[mutant, resident]``.

    In each step a random agent copies another with probability 1 / (1 + exp(-selection * d)),
    where d is the other's lead in expected payoff. Groups are drawn without replacement.
    """
    players = payoffs.shape[-1]
    require(
        players <= population <= MAX_POPULATION and population == int(population),
        f"population must be a whole number from {players} to {MAX_POPULATION:,}",
    )
    require(0 <= selection <= 1e100, "selection must be a finite number from 0 up")
    # How many others are of an agent's own entrant: in the population, and in its group.
    kin, alike = np.arange(population - 1)[:, None], np.arange(players)
    chances = softmax(_log_ways(kin, alike) + _log_ways(population - 1 - kin, alike[::-1]), axis=-1)
    logs = np.empty(payoffs.shape[:2])
    for mutant in range(len(logs)):
        # Measured from the mutant's self-play, equal payoffs cancel without rounding.
        sides = np.array([payoffs[mutant], payoffs[:, mutant]]) - payoffs[mutant, mutant, 0]
        mutants, residents = sides @ chances.T
        lead = mutants - residents[:, ::-1]  # when there are 1, 2, ... mutants
        odds = np.cumulative_sum(-selection * lead, axis=-1, include_initial=True)
        logs[mutant] = -logsumexp(odds, axis=-1)
    return logs


def stationary_distribution(log_chances: Floats) -> Floats:
    """The share of time for which each entrant fills the population, if mutations are rare.

    ``log_chances`` comes from :func:`log_fixation`. The method is the state reduction of Grassmann,
    Taksar and Heyman (1985), in logarithms, since strong selection makes the chances underflow.
    """
    rates, log_sum = log_chances.T.copy(), np.logaddexp.reduce  # from a resident to a mutant
    for last in range(len(rates) - 1, 0, -1):
        rates[:last, last] -= log_sum(rates[last, :last])
        detours = rates[:last, last, None] + rates[last, :last]
        rates[:last, :last] = np.logaddexp(rates[:last, :last], detours)
    weights = np.zeros(len(rates))
    for state in range(1, len(rates)):
        weights[state] = log_sum(weights[:state] + rates[:state, state])
    shares = np.exp(weights - weights.max())
    return np.asarray(shares / shares.sum())


@dataclass(frozen=True, eq=False)
class Evolution:
    """What becomes of a population of a tournament's entrants. Printing it gives a table."""

    entrants: list[str]
    population: int
    selection: float
    fixation: Floats
    """The chance that one mutant takes over, ``[mutant, resident]``; 1 / population if neutral."""
    stationary: Floats
    """The share of time for which each entrant fills the population, if mutations are rare."""
    times: Floats | None
    """Those of the replicator dynamics; ``None`` with over two players and over two entrants."""
    shares: Floats | None
    """Each entrant's share of an infinite population, ``(times, entrants)``."""

    def invades(self, mutant: str, resident: str) -> bool:
        """Whether selection favours a mutant: it takes over more often than a neutral one."""
        row, column = (
            self.entrants.index(match_name(name, self.entrants, "entrant"))
            for name in (mutant, resident)
        )
        return bool(self.fixation[row, column] * self.population > 1 + 1e-9)

    def sheet(self) -> Sheet:
        """The table."""
        heading = [
            f"Evolution in a population of {self.population:,}, with selection {self.selection:g}."
        ]
        rows = [["entrant", "share of time", "replicator share", "invades (chance of taking over)"]]
        for row, name in enumerate(self.entrants):
            invaded = [
                f"{resident} ({chance:.1%})"
                for resident, chance in zip(self.entrants, self.fixation[row], strict=True)
                if self.invades(name, resident)
            ]
            last = "" if self.shares is None else f"{self.shares[-1, row]:.1%}"
            rows.append([name, f"{self.stationary[row]:.1%}", last, ", ".join(invaded) or "none"])
        neutral = (
            f"A mutant invades if its chance is above a neutral one's {100 / self.population:.3g}%."
        )
        return Sheet(heading, rows, [neutral])

    def __str__(self) -> str:
        return self.sheet().text()

    def _repr_html_(self) -> str:
        return self.sheet().html()
