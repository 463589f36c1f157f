"""SOCCER-2: one round of reasoning about one neighbour."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Entry, Floats, Grid, Own, Peer
from layla_ref.batch.state import select
from layla_ref.settings import Settings
from layla_ref.social.beliefs import Beliefs
from layla_ref.social.decide import (
    desirability,
    expected_gain,
    feasible_paper,
    feasible_slides,
    gain_terms,
    slack,
)
from layla_ref.social.gains import running_gains, update_gm
from layla_ref.social.prediction import Comparisons, conditional_prediction, nested_prediction
from layla_ref.social.profile import frequencies, update_action_probs
from layla_ref.social.update_profiled import update_profiled_full, update_profiled_weighted
from layla_ref.social.update_unprofiled import update_unprofiled


@dataclass(frozen=True, slots=True)
class Appraisal:
    """What an agent makes of one neighbour before it chooses."""

    gains: Grid[Own, Peer]
    above: Comparisons
    prediction: Grid[Own, Peer]
    expected_gain: Floats
    slack: Floats
    """The margin of each action's membership of ``feasible``."""
    feasible: Bools
    scores: Floats


def recorded(
    beliefs: Beliefs, now: Entry[Own, Peer], payoffs: Grid[Own, Peer], active: Bools
) -> Beliefs:
    """UPDATEACTIONPROBS and UPDATEGM, which open every round (:clause:`S2-1`)."""
    return Beliefs(
        select(active, update_gm(beliefs.s0, payoffs), beliefs.s0),
        beliefs.s1,
        beliefs.s2,
        beliefs.s3,
        update_action_probs(beliefs.own_counts, now.row, active),
        update_action_probs(beliefs.peer_counts, now.column, active),
    )


def update_poms(
    beliefs: Beliefs,
    now: Entry[Own, Peer],
    before: Entry[Own, Peer],
    profiled: Bools,
    explored: Bools,
    active: Bools,
    settings: Settings,
) -> None:
    """Update the POMs in place, each link by its own branch of Figure 2 (:clause:`S2-2`)."""
    delta = settings.delta * active
    if (only_own := explored & ~profiled).any():
        peer_frequency = frequencies(beliefs.peer_counts)
        update_unprofiled(beliefs.s2, now.row, before.row, peer_frequency, delta * only_own)
    if (only_peer := profiled & ~explored).any():
        own_frequency = frequencies(beliefs.own_counts)
        for pom in (beliefs.s1, beliefs.s3):
            update_unprofiled(pom, now.column, before.column, own_frequency, delta * only_peer)
    if (both := profiled & explored).any():
        update = update_profiled_full if settings.carry == "full" else update_profiled_weighted
        update(beliefs, now, before, delta * both)


def predict_peer(beliefs: Beliefs, above: Comparisons, settings: Settings) -> Grid[Own, Peer]:
    """The peer's next move, as the dialect predicts it (:clause:`S2-3`)."""
    if settings.dialect == "paper":
        return nested_prediction(above, frequencies(beliefs.own_counts))
    if settings.prior == "frequency":
        return conditional_prediction(above.s1, frequencies(beliefs.peer_counts))
    return conditional_prediction(above.s1, np.ones(beliefs.peer_counts.shape))


def appraised(
    beliefs: Beliefs, above: Comparisons, now: Entry[Own, Peer], values: Floats, settings: Settings
) -> Appraisal:
    """The socially feasible actions toward one peer, and their scores (:clause:`S2-3`)."""
    gains = running_gains(beliefs.s0, settings.optimism)
    prediction = predict_peer(beliefs, above, settings)
    expected = expected_gain(prediction, gain_terms(gains, now, settings.gain_reading))
    margin = slack(values, expected, settings.compromise)
    paper = settings.dialect == "paper"
    feasible = feasible_paper(margin, values) if paper else feasible_slides(margin)
    return Appraisal(gains, above, prediction, expected, margin, feasible, desirability(above.s1))
