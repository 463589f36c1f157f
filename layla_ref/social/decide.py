"""SOCDECIDENEXT: the compromise that an agent is willing to make."""

import numpy as np

from layla_ref.arrays import Bools, Entry, Floats, Grid, Ints, Own, Peer, value_at
from layla_ref.choice import TIE, best, pick
from layla_ref.settings import GainReading


def gain_terms(
    gains: Grid[Own, Peer], played: Entry[Own, Peer], reading: GainReading
) -> Grid[Own, Peer]:
    """The number that ``s0((l, k) > (l0, k0))`` stands for (:clause:`DEC-1`)."""
    if reading == "level":
        return gains
    difference = gains.values - value_at(gains, played)[..., None, None]
    return Grid(difference if reading == "difference" else (difference > TIE).astype(np.float64))


def expected_gain(prediction: Grid[Own, Peer], terms: Grid[Own, Peer]) -> Floats:
    """g: what the peer's next move should bring under each own action (:clause:`DEC-2`)."""
    return np.asarray(np.vecdot(prediction.values, terms.values))


def slack(values: Floats, gain: Floats, compromise: float) -> Floats:
    """By how much the expected gain outweighs the sacrifice (:clause:`DEC-3`)."""
    return np.asarray(values + compromise * gain - values.max(axis=-1, keepdims=True))


def feasible_paper(margin: Floats, values: Floats) -> Bools:
    """L by steps 1 and 2 of the paper (:clause:`DEC-3`, :clause:`DEC-4`)."""
    feasible = margin >= -TIE
    if (empty := ~feasible.any(axis=-1, keepdims=True)).any():
        return np.where(empty, best(values, np.ones_like(feasible)), feasible)
    return feasible


def feasible_slides(margin: Floats) -> Bools:
    """L by the slides, which may be empty (:clause:`DEC-5`)."""
    return margin > TIE


def desirability(s1_above: Grid[Peer, Own]) -> Floats:
    """How much the peer is thought to like each own action (:clause:`DEC-6`)."""
    return np.asarray(s1_above.values.sum(axis=-2))


def finalists(feasible: Bools, scores: Floats, values: Floats) -> Bools:
    """The most desirable feasible actions, and of those the most valuable (:clause:`DEC-7`)."""
    return best(values, best(scores, feasible))


def soc_decide_next(feasible: Bools, scores: Floats, values: Floats, draw: Floats) -> Ints:
    """Step 4. It has a meaning only where some action is feasible (:clause:`DEC-7`)."""
    return pick(draw, finalists(feasible, scores, values))
