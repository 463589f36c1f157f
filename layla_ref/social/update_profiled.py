"""UPDATEPOM_PROFILED: learning from a round in which both players act with intent."""

import numpy as np

from layla_ref.arrays import Column, Entry, Floats, Own, Peer, Row, batch_index, swapped
from layla_ref.social.beliefs import Beliefs
from layla_ref.social.evidence import Evidence, Relation
from layla_ref.social.pom import Pom, add, precedence, ranks_at
from layla_ref.social.profile import frequencies


def rise(pom: Pom[Row, Column], relation: Relation[Row, Column], delta: Floats) -> Floats:
    """Add the relation, and give the rise in its probability (:clause:`PROFILED-1`)."""
    higher, lower = relation.higher, relation.lower
    before = precedence(ranks_at(pom, higher), ranks_at(pom, lower))
    add(pom, higher, lower, delta)
    return np.maximum(precedence(ranks_at(pom, higher), ranks_at(pom, lower)) - before, 0)


def update_profiled_weighted(
    beliefs: Beliefs,
    evidence: Evidence,
    now: Entry[Own, Peer],
    before: Entry[Own, Peer],
    delta: Floats,
) -> None:
    """Carry each change upward with the weight that it has in E (:clause:`PROFILED-1`)."""
    members, own_frequency = batch_index(delta.shape), frequencies(beliefs.own_counts)
    s3_rise = rise(beliefs.s3, evidence.of_peer, delta)
    s2_rise = rise(beliefs.s2, evidence.of_self, s3_rise * own_frequency[*members, now.row])
    reference = ranks_at(beliefs.s3, swapped(before))[..., None, :]
    appeal = np.vecdot(precedence(beliefs.s3.p[*members, now.column], reference), own_frequency)
    add(beliefs.s1, evidence.of_peer.higher, evidence.of_peer.lower, s2_rise * appeal)


def update_profiled_full(beliefs: Beliefs, evidence: Evidence, delta: Floats) -> None:
    """Carry the evidence upward at full strength (:clause:`PROFILED-2`)."""
    add(beliefs.s3, evidence.of_peer.higher, evidence.of_peer.lower, delta)
    add(beliefs.s2, evidence.of_self.higher, evidence.of_self.lower, delta)
    add(beliefs.s1, evidence.of_peer.higher, evidence.of_peer.lower, delta)
