"""A utility model for games of any size: own effect + own exposure * the peers' help.

These functions serve one agent, once, when its exploration ends.
"""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints, ratio

_BLOCK = 50
_PASSES = 2
_LEAST_VARIANCE = 1e-8
_NEGLIGIBLE_VARIANCE = 1e-4


@dataclass(frozen=True, slots=True)
class Sample:
    """An agent's exploration, with payoffs scaled to run from 0 to 1."""

    own: Ints
    """``(rounds,)``"""
    peers: Ints
    """``(rounds, peers)``"""
    payoff: Floats
    actions: int
    peer_actions: Ints
    """``(peers,)``"""


@dataclass(frozen=True, slots=True)
class Effects:
    """The fitted model. What was never seen has no effect, and is marked."""

    base: Floats
    """The payoff of each own action when the peers give their mean help, ``(actions,)``."""
    exposure: Floats
    """How much of their help each own action takes in, ``(actions,)``."""
    help: Floats
    """What each action of each peer adds, ``(peers, most actions)``."""
    tried: Bools
    """Like ``base``."""
    seen: Bools
    """Like ``help``."""


def predicted(effects: Effects, own: Ints, peers: Ints) -> Floats:
    """The model's payoff for ``own (...)`` against ``peers (..., peers)`` (:clause:`EFF-1`)."""
    total_help: Floats = effects.help[np.arange(peers.shape[-1]), peers].sum(axis=-1)
    return effects.base[own] + effects.exposure[own] * total_help


def steadiness(payoff: Floats) -> Floats:
    """The weight of each round: small where payoffs swing widely (:clause:`EFF-2`)."""
    blocks = np.array_split(payoff, max(len(payoff) // _BLOCK, 1))
    variances = np.array([block.var() for block in blocks])
    usual = np.median(variances) + _LEAST_VARIANCE
    return np.repeat(usual / np.maximum(variances, usual), [len(block) for block in blocks])


def _labels(sample: Sample, pooled: bool) -> Ints:
    """The number of the parameter for each action of each peer."""
    peers, most = len(sample.peer_actions), sample.peer_actions.max()
    return np.arange(most) + (0 if pooled else most) * np.arange(peers)[:, None]


def _help(sample: Sample, played: Ints, count: int, exposure: Floats, weight: Floats) -> Floats:
    """The least-squares help of each of so many labels, with the exposures held fixed."""
    from scipy.sparse import coo_array  # slow to load
    from scipy.sparse.linalg import lsqr

    root, rounds = np.sqrt(weight), len(weight)
    columns = np.column_stack([played, count + sample.own])
    entries = np.ones(columns.shape) * root[:, None]
    entries[:, :-1] *= exposure[sample.own, None]
    rows = np.repeat(np.arange(rounds), columns.shape[1])
    shape = rounds, count + sample.actions
    design = coo_array((entries.ravel(), (rows, columns.ravel())), shape).tocsr()
    centred = sample.payoff - np.average(sample.payoff, weights=weight)
    return np.asarray(lsqr(design, root * centred, damp=0.1, iter_lim=100)[0][:count])


def _lines(sample: Sample, total_help: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """For each own action, the intercept and slope of payoff on help."""

    def sums(values: Floats) -> Floats:
        return np.asarray(np.bincount(sample.own, values, sample.actions), np.float64)

    mass = sums(weight)
    mean_help, mean_payoff = (
        ratio(sums(weight * values), mass, mass > 0, 0) for values in (total_help, sample.payoff)
    )
    swing = total_help - mean_help[sample.own]
    prior = np.average(total_help**2, weights=weight) + _LEAST_VARIANCE
    slope = (sums(weight * swing * sample.payoff) + prior) / (sums(weight * swing**2) + prior)
    return mean_payoff - slope * mean_help, slope


def fitted(sample: Sample, pooled: bool) -> Effects:
    """Fit by alternating least squares; ``pooled`` gives all peers one help (:clause:`EFF-3`)."""
    weight, labels = steadiness(sample.payoff), _labels(sample, pooled)
    played = labels[np.arange(len(labels)), sample.peers]
    seen = np.bincount(played.ravel(), minlength=labels.max() + 1) > 0
    exposure = np.ones(sample.actions)
    for _ in range(_PASSES):
        helps = _help(sample, played, len(seen), exposure, weight)
        helps -= np.average(helps[played].mean(axis=1), weights=weight)
        base, exposure = _lines(sample, helps[played].sum(axis=1), weight)
    tried = np.bincount(sample.own, minlength=sample.actions) > 0
    return Effects(base, exposure, helps[labels], tried, seen[labels])


def explains_peers(sample: Sample, effects: Effects) -> bool:
    """Whether the model accounts for nine tenths of the peers' effect (:clause:`EFF-5`)."""
    weight = steadiness(sample.payoff)
    residual = sample.payoff - predicted(effects, sample.own, sample.peers)
    swing = sample.payoff - effects.base[sample.own]
    return bool(10 * weight @ residual**2 <= weight @ swing**2)


def peers_differ(sample: Sample, pooled: Effects) -> bool:
    """Whether who played an action explains what the pooled model cannot (:clause:`EFF-4`)."""
    weight, peers = steadiness(sample.payoff), len(sample.peer_actions)
    residual = sample.payoff - predicted(pooled, sample.own, sample.peers)
    played = _labels(sample, pooled=False)[np.arange(peers), sample.peers].ravel()
    pull, spread = (
        np.bincount(played, np.repeat(terms, peers))
        for terms in (weight * residual, weight**2 * (residual**2 + _NEGLIGIBLE_VARIANCE))
    )
    scores = pull[spread > 0] ** 2 / spread[spread > 0]
    return bool(scores.mean() > 1 + 7 / np.sqrt(len(scores)))


def learned(sample: Sample, pooling: bool) -> tuple[Effects, bool]:
    """The model, and whether the peers pass as interchangeable (:clause:`EFF-4`)."""
    if pooling and (sample.peer_actions == sample.actions).all():
        effects = fitted(sample, pooled=True)
        if len(sample.peer_actions) == 1 or not peers_differ(sample, effects):
            return effects, True
    return fitted(sample, pooled=False), False
