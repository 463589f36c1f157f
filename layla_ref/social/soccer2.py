"""SOCCER-2: one round of reasoning about one neighbour."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from layla_ref.arrays import (
    ActionSet,
    Bools,
    Entry,
    Floats,
    Grid,
    Own,
    Peer,
    Vector,
    any_true,
    same_entry,
)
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
from layla_ref.social.profile import frequencies, is_profiled, profile_margin, update_action_probs
from layla_ref.social.update_profiled import update_profiled_full, update_profiled_weighted
from layla_ref.social.update_unprofiled import update_unprofiled

Compare: TypeAlias = Callable[[Beliefs, Entry[Own, Peer]], Comparisons]
"""Holds every entry of the three POMs against a pair of actions."""


@dataclass(frozen=True, slots=True)
class LinkInput:
    """What SOCCER-2 is told about a round."""

    now: Entry[Own, Peer]
    """The pair of actions just played."""
    before: Entry[Own, Peer]
    payoffs: Grid[Own, Peer]
    """The estimated payoff of every pair, with the other players acting as they just did."""
    values: Vector[Own]
    explored: Bools
    active: Bools
    """Whether the social layer is learning."""


@dataclass(frozen=True, slots=True)
class Appraisal:
    """What an agent makes of one neighbour before it chooses."""

    gains: Grid[Own, Peer]
    above: Comparisons
    prediction: Grid[Own, Peer]
    expected_gain: Vector[Own]
    slack: Vector[Own]
    """The margin of each action's membership of ``feasible``."""
    feasible: ActionSet[Own]
    scores: Vector[Own]


@dataclass(frozen=True, slots=True)
class LinkResult:
    """What SOCCER-2 makes of a round."""

    beliefs: Beliefs
    profile_margin: Floats
    consulted: Bools
    """Where the last branch of Figure 2 was taken, so that the neighbour counts in the decision."""
    appraisal: Appraisal | None
    """``None`` if no link was consulted. It has a meaning only for those that were."""


def soccer2(beliefs: Beliefs, seen: LinkInput, settings: Settings, compare: Compare) -> LinkResult:
    """Figure 2 of the paper (:clause:`S2-1`, :clause:`S2-2`, :clause:`S2-3`).

    Where the figure calls EXPLORE or NOCOORDDECIDENEXT, the neighbour is not consulted, and the
    choice falls to a lower layer (:clause:`AGENT-4`).
    """
    # UPDATEACTIONPROBS and UPDATEGM
    beliefs = recorded(beliefs, seen.now, seen.payoffs, seen.active)
    # profiled(j)
    margin = profile_margin(
        beliefs.peer_counts, settings.profile_threshold, settings.profile_evidence
    )
    profiled = is_profiled(margin)
    # UPDATEPOM_UNPROFILED or UPDATEPOM_PROFILED, by the four branches
    update_poms(beliefs, seen.now, seen.before, profiled, seen.explored, seen.active, settings)
    # SOCDECIDENEXT, in the last branch
    appraisal = None
    if any_true(consulted := profiled & seen.explored):
        appraisal = appraised(beliefs, compare(beliefs, seen.now), seen.now, seen.values, settings)
    return LinkResult(beliefs, margin, consulted, appraisal)


def recorded(
    beliefs: Beliefs, now: Entry[Own, Peer], payoffs: Grid[Own, Peer], active: Bools
) -> Beliefs:
    """The beliefs after UPDATEACTIONPROBS and UPDATEGM (:clause:`S2-1`).

    ``now`` is the pair just played, and ``payoffs`` the utility model's table for the round,
    ``(..., own, peer)``. Members that are not ``active`` keep their beliefs.
    """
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
    """Update the POMs in place, each link by its own branch of Figure 2 (:clause:`S2-2`).

    ``now`` and ``before`` are the last two pairs played. The three flags, ``(...)``, say whether
    the peer is profiled, the agent has ended its exploration, and its social layer is learning.
    """
    if not any_true(learns := active & ~same_entry(now, before)):
        return
    if any_true(branch := learns & ~profiled & explored):
        delta = np.where(branch, settings.delta, 0)
        update_unprofiled(beliefs.s2, now.row, before.row, frequencies(beliefs.peer_counts), delta)
    if any_true(branch := learns & profiled & ~explored):
        delta = np.where(branch, settings.delta, 0)
        for pom in beliefs.s1, beliefs.s3:
            update_unprofiled(
                pom, now.column, before.column, frequencies(beliefs.own_counts), delta
            )
    if any_true(branch := learns & profiled & explored):
        update = update_profiled_full if settings.carry == "full" else update_profiled_weighted
        update(beliefs, now, before, np.where(branch, settings.delta, 0))


def predict_peer(beliefs: Beliefs, above: Comparisons, settings: Settings) -> Grid[Own, Peer]:
    """The peer's next move, as the dialect predicts it (:clause:`S2-3`)."""
    if settings.dialect == "paper":
        return nested_prediction(above, frequencies(beliefs.own_counts))
    if settings.prior == "frequency":
        return conditional_prediction(above.s1, frequencies(beliefs.peer_counts))
    return conditional_prediction(above.s1, np.ones_like(beliefs.peer_counts, np.float64))


def appraised(
    beliefs: Beliefs,
    above: Comparisons,
    now: Entry[Own, Peer],
    values: Vector[Own],
    settings: Settings,
) -> Appraisal:
    """The socially feasible actions toward one peer, and their scores (:clause:`S2-3`).

    ``above`` holds the POMs' comparisons with the pair ``now``, and ``values`` the action values
    m, ``(..., own)``.
    """
    gains = running_gains(beliefs.s0, settings.optimism)
    prediction = predict_peer(beliefs, above, settings)
    expected = expected_gain(prediction, gain_terms(gains, now, settings.gain_reading))
    margin = slack(values, expected, settings.compromise)
    paper = settings.dialect == "paper"
    feasible = feasible_paper(margin, values) if paper else feasible_slides(margin)
    return Appraisal(gains, above, prediction, expected, margin, feasible, desirability(above.s1))
