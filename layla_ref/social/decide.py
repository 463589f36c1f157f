"""SOCDECIDENEXT: the compromise that an agent is willing to make."""

from typing import Literal

import numpy as np

from layla_ref.arrays import (
    ActionSet,
    Entry,
    Floats,
    Grid,
    Ints,
    Number,
    Own,
    Peer,
    Vector,
    any_true,
    value_at,
)
from layla_ref.choice import TIE, best, pick


def gain_terms(
    gains: Grid[Own, Peer],
    played: Entry[Own, Peer],
    reading: Literal["level", "difference", "indicator"],
) -> Grid[Own, Peer]:
    """The number that ``s0((l, k) > (l0, k0))`` stands for (:clause:`DEC-1`)."""
    if reading == "level":
        return gains
    difference = gains.values - value_at(gains, played)[..., None, None]
    return Grid(difference if reading == "difference" else (difference > TIE).astype(np.float64))


def relative_gains(gains: Grid[Own, Peer], typical: Floats, wanted: Number) -> Grid[Own, Peer]:
    """The gains, scaled so that the agent's ``typical`` gain is as ``wanted`` (:clause:`DEC-1`)."""
    factor = wanted / np.where(typical > TIE, typical, np.inf)
    return Grid(gains.values * factor[..., None, None])


def expected_gain(prediction: Grid[Own, Peer], terms: Grid[Own, Peer]) -> Vector[Own]:
    """g: what the peer's next move should bring under each own action (:clause:`DEC-2`)."""
    return np.asarray(np.vecdot(prediction.values, terms.values))


def slack(values: Vector[Own], gain: Vector[Own], compromise: Number) -> Vector[Own]:
    """By how much the expected gain outweighs the sacrifice (:clause:`DEC-3`)."""
    gamma = np.asarray(compromise)[..., None]
    return np.asarray(values + gamma * gain - values.max(axis=-1, keepdims=True))


def feasible_paper(margin: Vector[Own], values: Vector[Own]) -> ActionSet[Own]:
    """L by steps 1 and 2 of the paper (:clause:`DEC-3`, :clause:`DEC-4`)."""
    feasible = margin >= -TIE
    if any_true(empty := ~feasible.any(axis=-1, keepdims=True)):
        return np.where(empty, best(values, np.ones_like(feasible)), feasible)
    return feasible


def feasible_slides(margin: Vector[Own]) -> ActionSet[Own]:
    """L by the slides, which may be empty (:clause:`DEC-5`)."""
    return margin > TIE


def desirability(s1_above: Grid[Peer, Own]) -> Vector[Own]:
    """How much the peer is thought to like each own action (:clause:`DEC-6`)."""
    return s1_above.column_sums()


def finalists(feasible: ActionSet[Own], scores: Vector[Own], values: Vector[Own]) -> ActionSet[Own]:
    """The most desirable feasible actions, and of those the most valuable (:clause:`DEC-7`)."""
    return best(values, best(scores, feasible))


def soc_decide_next(
    feasible: ActionSet[Own], scores: Vector[Own], values: Vector[Own], draw: Floats
) -> Ints:
    """Step 4: the feasible action that the peer seems to like best (:clause:`DEC-7`).

    The set, the scores and the action values are ``(..., own)``. The uniform ``draw``, ``(...)``,
    breaks ties. The result has a meaning only where some action is feasible.
    """
    return pick(draw, finalists(feasible, scores, values))
