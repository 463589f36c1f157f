"""What is read off a run. Each figure is one number for each seed, by default of the last third."""

from collections.abc import Callable
from functools import cache
from typing import TypeAlias

import numpy as np

from layla_ref.agent import Layer
from layla_ref.arrays import Floats, ratio
from layla_ref.experiments.results.results import Results
from layla_ref.reproduction.evidence import Evidence

Reading: TypeAlias = Callable[[Results], Floats]
Measure: TypeAlias = Callable[[Evidence], Floats | float]
"""Gives a number for each seed, or one exact number."""


def as_scores(results: Results, payoffs: Floats) -> Floats:
    """Payoffs as cooperation scores."""
    scores = results.scores(payoffs)
    assert scores is not None, "only games with room for cooperation are scored"
    return scores


def payoff(results: Results) -> Floats:
    """The society's mean payoff."""
    return np.asarray(results.final_payoffs.mean(axis=-1))


def score(results: Results) -> Floats:
    """The society's cooperation score."""
    return as_scores(results, payoff(results))


def whole_score(results: Results) -> Floats:
    """The same over the whole run."""
    return as_scores(results, results.whole_payoffs.mean(axis=-1))


def random_score(results: Results) -> Floats:
    """The expected score of uniform play, which is the same for every seed."""
    return as_scores(results, np.full(len(results.seeds), results.lines.random))


def lead(results: Results) -> Floats:
    """How far the score is above that of random play, or above 0 if that is higher."""
    return score(results) - np.maximum(random_score(results), 0)


def poorest(results: Results) -> Floats:
    """The score of the poorest agent."""
    return as_scores(results, results.final_payoffs.min(axis=-1))


def poorest_lead(results: Results) -> Floats:
    """How far that is above what random play can expect."""
    return poorest(results) - random_score(results)


def below_greedy(results: Results) -> Floats:
    """The share of agents that earn less than they would without cooperation."""
    assert results.below_greedy is not None, "every game here has a pure equilibrium"
    return np.asarray(results.below_greedy.mean(axis=-1))


def conformers(results: Results) -> Floats:
    """The score of all seats but the last, which holds the deviant."""
    return as_scores(results, results.final_payoffs[:, :-1].mean(axis=-1))


def deviant(results: Results) -> Floats:
    """The score of the last seat."""
    return as_scores(results, results.final_payoffs[:, -1])


def score_curve(results: Results) -> Floats:
    """The society's score in each window, ``(runs, windows)``."""
    return as_scores(results, results.payoffs.mean(axis=-1))


def rise(results: Results) -> Floats:
    """The score in the last third, less that in the middle third."""
    _, middle, last = np.array_split(score_curve(results), 3, axis=-1)
    return np.asarray(last.mean(axis=-1) - middle.mean(axis=-1))


def _last_third(results: Results) -> slice:
    return slice(2 * results.experiment.history // 3, None)


def feasible_size(results: Results) -> Floats:
    """The mean size of the feasible set over the social decisions, or 0 if there were none."""
    record, late = results.record, _last_third(results)
    decisions = record.decisions[:, late, :, Layer.SOCIAL].sum(axis=(1, 2), dtype=np.float64)
    return ratio(record.feasible[:, late].sum(axis=(1, 2)), decisions, decisions > 0, otherwise=0)


def utility_error(results: Results) -> Floats:
    """The utility model's running error, as a share of the payoff range."""
    return np.asarray(results.record.utility_error[:, _last_third(results)].mean(axis=(1, 2)))


def explored_error(results: Results) -> Floats:
    """That error as last recorded while each agent was still exploring."""
    ended = np.searchsorted(results.window_ends, results.record.exploring, side="right")
    last = np.maximum(ended - 1, 0)[:, None]
    return np.asarray(np.take_along_axis(results.record.utility_error, last, 1).mean(axis=(1, 2)))


def strategy_error(results: Results) -> Floats:
    """The share of the opponents' actions that are mispredicted."""
    return np.asarray(results.record.strategy_error[:, _last_third(results)].mean(axis=(1, 2)))


def of(study: str, name: str, reading: Reading = score) -> Measure:
    """A reading at one point of a study."""
    return lambda evidence: reading(evidence.results(study, name))


def less(first: Measure, second: Measure) -> Measure:
    """The difference between two measures, over the seeds that both have."""

    def measure(evidence: Evidence) -> Floats:
        ours, theirs = np.atleast_1d(first(evidence), second(evidence))
        return np.asarray(ours[: len(theirs)] - theirs[: len(ours)])

    return measure


def exact(compute: Callable[..., float], *arguments: object) -> Measure:
    """A number that needs no play. It is worked out once, when it is first asked for."""
    once = cache(lambda: compute(*arguments))
    return lambda evidence: once()
