"""What is read off a run. Each figure is one number for each seed, over the last third."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from layla_ref.agent import Layer
from layla_ref.arrays import Floats
from layla_ref.choice import TIE
from layla_ref.experiments.results.results import Results
from layla_ref.games.equilibria import pure_equilibria
from layla_ref.games.normal_form import payoff_table
from layla_ref.games.security import maximin, security_level
from layla_ref.reproduction.evidence import Evidence

Reading: TypeAlias = Callable[[Results], Floats]
Measure: TypeAlias = Callable[[Evidence], Floats | float]
"""Gives a number for each seed, or one exact number."""


def scaled(results: Results, payoffs: Floats) -> Floats:
    """Payoffs of a load game as cooperation scores."""
    scores = results.scores(payoffs)
    assert scores is not None, "only load games are scored"
    return scores


def payoff(results: Results) -> Floats:
    """The society's mean payoff."""
    return np.asarray(results.final_payoffs.mean(axis=-1))


def score(results: Results) -> Floats:
    """The society's cooperation score."""
    return scaled(results, payoff(results))


def random_payoff(results: Results) -> Floats:
    """The expected payoff of uniform play, which is the same for every seed."""
    return np.full(len(results.seeds), results.lines.random)


def random_score(results: Results) -> Floats:
    """Its score."""
    return scaled(results, random_payoff(results))


def best_score(results: Results) -> Floats:
    """The score of the optimum."""
    return scaled(results, np.full(len(results.seeds), results.lines.optimum))


def lead(results: Results) -> Floats:
    """How far the society's score is above random play's."""
    return score(results) - random_score(results)


def worst_off(results: Results) -> Floats:
    """The score of the poorest agent."""
    return scaled(results, results.final_payoffs.min(axis=-1))


def below_greedy(results: Results) -> Floats:
    """The share of agents that earn less than in greedy play."""
    return np.asarray((scaled(results, results.final_payoffs) < -TIE).mean(axis=-1))


def gap(results: Results) -> Floats:
    """The score of the richest agent, less that of the poorest."""
    return np.asarray(np.ptp(scaled(results, results.final_payoffs), axis=-1))


def first_kind(results: Results) -> Floats:
    """The score of the agents of the first table: in a mixed society, those who conform."""
    return scaled(results, _group_payoff(results, 0))


def last_payoff(results: Results) -> Floats:
    """The payoff of the agents of the last table: in a mixed society, those who deviate."""
    return _group_payoff(results, -1)


def last_kind(results: Results) -> Floats:
    """Their score."""
    return scaled(results, last_payoff(results))


def _group_payoff(results: Results, place: int) -> Floats:
    _, seats = results.experiment.groups[place]
    return np.asarray(results.final_payoffs[:, seats].mean(axis=-1))


def score_curve(results: Results) -> Floats:
    """The society's score in each window, ``(runs, windows)``."""
    return scaled(results, results.payoffs.mean(axis=-1))


def _last_third(results: Results) -> slice:
    return slice(2 * results.experiment.history // 3, None)


def drift(results: Results) -> Floats:
    """The score in the second half of the last third, less that in its first half."""
    earlier, later = np.array_split(score_curve(results)[:, _last_third(results)], 2, axis=-1)
    return np.asarray(later.mean(axis=-1) - earlier.mean(axis=-1))


def rise(results: Results) -> Floats:
    """The score in the last third, less that in the middle third."""
    _, middle, last = np.array_split(score_curve(results), 3, axis=-1)
    return np.asarray(last.mean(axis=-1) - middle.mean(axis=-1))


def social_share(results: Results) -> Floats:
    """The social layer's share of the decisions."""
    counts = results.record.decisions[:, _last_third(results)].sum(axis=(1, 2))
    return np.asarray(counts[:, Layer.SOCIAL] / counts.sum(axis=-1))


def utility_error(results: Results) -> Floats:
    """The utility model's running error, as a share of the payoff range."""
    return np.asarray(results.record.utility_error[:, _last_third(results)].mean(axis=(1, 2)))


def strategy_error(results: Results) -> Floats:
    """The share of the opponents' actions that are mispredicted."""
    return np.asarray(results.record.strategy_error[:, _last_third(results)].mean(axis=(1, 2)))


def of(study: str, name: str, reading: Reading = score) -> Measure:
    """A reading at one point of a study."""
    return lambda evidence: reading(evidence.results(study, name))


def less(first: Measure, second: Measure) -> Measure:
    """The difference between two measures, seed by seed."""
    return lambda evidence: first(evidence) - second(evidence)


def exact(value: float) -> Measure:
    """A number that needs no play."""
    return lambda evidence: value


def advance(study: str, name: str, reading: Reading = payoff) -> Measure:
    """The share of the way from the worst pure equilibrium's mean payoff to the best mean."""

    def measure(evidence: Evidence) -> Floats:
        earned, table = reading(evidence.results(study, name)), _table(evidence, study, name)
        means = table.mean(axis=-1)
        worst = means[pure_equilibria(table)].min()
        return np.asarray((earned - worst) / (means.max() - worst))

    return measure


def shortfall(study: str, name: str) -> Measure:
    """The share of its payoff range by which the first table's worst agent is below security."""

    def measure(evidence: Evidence) -> Floats:
        results, table = evidence.results(study, name), _table(evidence, study, name)
        shares = []
        for seat in results.experiment.groups[0][1]:
            own = np.moveaxis(table[..., seat], seat, 0).reshape(table.shape[seat], -1)
            missing = security_level(maximin(own), own) - results.final_payoffs[:, seat]
            shares.append(missing / np.ptp(own))
        return np.asarray(np.max(shares, axis=0))

    return measure


def _table(evidence: Evidence, study: str, name: str) -> Floats:
    return payoff_table(evidence.points[study, name].experiment.game)
