"""SOCCER-2: one round of reasoning about one neighbour."""

from collections.abc import Callable
from dataclasses import dataclass, replace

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
    relative_gains,
    slack,
)
from layla_ref.social.evidence import Evidence, evidence_of_moves, evidence_of_payoffs
from layla_ref.social.gains import GainMemory, mean_gain, running_gains, update_gm
from layla_ref.social.prediction import Comparisons, conditional_prediction, nested_prediction
from layla_ref.social.profile import (
    foresight_margin,
    frequencies,
    is_profiled,
    profile_margin,
    update_action_probs,
    update_foresight,
)
from layla_ref.social.update_profiled import update_profiled_full, update_profiled_weighted
from layla_ref.social.update_unprofiled import update_unprofiled


@dataclass(frozen=True, slots=True)
class Readers:
    """How a link's models are read. The engine's readers reuse what has not changed."""

    gains: Callable[[GainMemory], Grid[Own, Peer]]
    compare: Callable[[Beliefs, Entry[Own, Peer]], Comparisons]
    """Holds every entry of the three POMs against a pair of actions."""


@dataclass(frozen=True, slots=True)
class OwnGains:
    """s0, and the typical gain that gives it a scale."""

    s0: Grid[Own, Peer]
    typical: Floats


@dataclass(frozen=True, slots=True)
class LinkInput:
    """What SOCCER-2 is told about a round."""

    now: Entry[Own, Peer]
    """The pair of actions just played."""
    before: Entry[Own, Peer]
    payoffs: Grid[Own, Peer]
    """The estimated payoff of every pair, with the other players acting as they just did."""
    values: Vector[Own]
    foreseen: Bools
    """Whether the Strategy Engine had predicted the peer's action."""
    typical_gain: Floats
    """The mean gain over all the agent's neighbours, before this round."""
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
    profiled: Bools
    consulted: Bools
    """Where the last branch of Figure 2 was taken, so that the neighbour counts in the decision."""
    appraisal: Appraisal | None
    """``None`` if no link was consulted. It has a meaning only for those that were."""


def soccer2(beliefs: Beliefs, seen: LinkInput, settings: Settings, read: Readers) -> LinkResult:
    """Figure 2 of the paper (:clause:`S2-1`, :clause:`S2-2`, :clause:`S2-3`).

    Where the figure calls EXPLORE or NOCOORDDECIDENEXT, the neighbour is not consulted, and the
    choice falls to a lower layer (:clause:`AGENT-4`).
    """
    # UPDATEACTIONPROBS and UPDATEGM
    beliefs = recorded(beliefs, seen.now, seen.payoffs, seen.active)
    # profiled(j)
    foresight = update_foresight(
        beliefs.foresight, seen.foreseen, settings.error_window, seen.active
    )
    beliefs = replace(beliefs, foresight=foresight)
    margin, profiled = judge_profile(beliefs, settings)
    consulted = profiled & seen.explored
    gains = OwnGains(read.gains(beliefs.s0), seen.typical_gain) if any_true(consulted) else None
    # UPDATEPOM_UNPROFILED or UPDATEPOM_PROFILED, by the four branches
    update_poms(
        beliefs, seen.now, seen.before, profiled, seen.explored, seen.active, settings, gains
    )
    # SOCDECIDENEXT, in the last branch
    appraisal = None
    if gains is not None:
        above = read.compare(beliefs, seen.now)
        appraisal = appraised(beliefs, above, seen.now, seen.values, settings, gains)
    return LinkResult(beliefs, margin, profiled, consulted, appraisal)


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
        beliefs.foresight,
    )


def judge_profile(beliefs: Beliefs, settings: Settings) -> tuple[Floats, Bools]:
    """The margin of the peer's spread, and whether either test profiles it (:clause:`S2-1`)."""
    counts, threshold = beliefs.peer_counts, settings.foresight_threshold
    by_spread = profile_margin(counts, settings.profile_threshold, settings.profile_evidence)
    by_foresight = foresight_margin(beliefs.foresight, counts.shape[-1], threshold)
    return by_spread, is_profiled(np.maximum(by_spread, by_foresight))


def lone_gains(beliefs: Beliefs, settings: Settings) -> OwnGains:
    """The gains of an agent with this one neighbour (:clause:`GAIN-5`)."""
    s0 = running_gains(beliefs.s0, settings.optimism, settings.payoff_scale)
    return OwnGains(s0, mean_gain(s0))


def update_poms(
    beliefs: Beliefs,
    now: Entry[Own, Peer],
    before: Entry[Own, Peer],
    profiled: Bools,
    explored: Bools,
    active: Bools,
    settings: Settings,
    gains: OwnGains | None = None,
) -> None:
    """Update the POMs in place, each link by its own branch of Figure 2 (:clause:`S2-2`).

    ``now`` and ``before`` are the last two pairs played. The three flags, ``(...)``, say whether
    the peer is profiled, the agent has ended its exploration, and its social layer is learning.
    The ``gains`` are by default those of an agent with this one neighbour.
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
        delta = np.where(branch, settings.delta, 0)
        evidence = find_evidence(gains or lone_gains(beliefs, settings), now, before, settings)
        if settings.carry == "full":
            update_profiled_full(beliefs, evidence, delta)
        else:
            update_profiled_weighted(beliefs, evidence, now, before, delta)


def find_evidence(
    gains: OwnGains, now: Entry[Own, Peer], before: Entry[Own, Peer], settings: Settings
) -> Evidence:
    """The relations that the last branch adds, as the settings read a move (:clause:`S2-2`)."""
    if settings.evidence == "moves":
        return evidence_of_moves(now, before)
    tolerance = settings.gain_tolerance * gains.typical
    return evidence_of_payoffs(gains.s0, now, before, settings.own_weight, tolerance)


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
    gains: OwnGains | None = None,
) -> Appraisal:
    """The socially feasible actions toward one peer, and their scores (:clause:`S2-3`).

    ``above`` holds the POMs' comparisons with the pair ``now``, and ``values`` the action values
    m, ``(..., own)``. The ``gains`` are by default those of an agent with this one neighbour.
    """
    gains = gains or lone_gains(beliefs, settings)
    if settings.gain_reading == "relative":
        terms = relative_gains(gains.s0, gains.typical, settings.typical_gain)
    else:
        terms = gain_terms(gains.s0, now, settings.gain_reading)
    prediction = predict_peer(beliefs, above, settings)
    expected = expected_gain(prediction, terms)
    margin = slack(values, expected, settings.compromise)
    paper = settings.dialect == "paper"
    feasible = feasible_paper(margin, values) if paper else feasible_slides(margin)
    return Appraisal(
        gains.s0, above, prediction, expected, margin, feasible, desirability(above.s1)
    )
