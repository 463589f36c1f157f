"""Calls for mypy to check, never to run.

Strict mypy reports an ignore that is not needed, so this file passes only if each marked line is
rejected for the reason given and every other line is accepted.
"""

from dataclasses import replace

from layla_ref.arrays import Bools, Entry, Floats, Grid, Own, Peer, swapped, value_at
from layla_ref.social.beliefs import Beliefs
from layla_ref.social.decide import desirability, expected_gain
from layla_ref.social.evidence import evidence_of_moves
from layla_ref.social.pom import add, comparisons
from layla_ref.social.prediction import Comparisons, nested_prediction, normalise
from layla_ref.social.profile import frequencies, update_action_probs
from layla_ref.social.update_unprofiled import update_unprofiled


def swapped_actions(b: Beliefs, s0: Grid[Own, Peer], l: Own, k: Peer, delta: Floats) -> None:
    lk, kl = Entry(l, k), Entry(k, l)

    value_at(s0, lk)
    value_at(s0, kl)  # type: ignore[misc]

    add(b.s2, lk, lk, delta)
    add(b.s2, kl, lk, delta)  # type: ignore[misc]
    add(b.s2, lk, kl, delta)  # type: ignore[misc]
    add(b.s2, kl, kl, delta)  # type: ignore[misc]

    comparisons(b.s1, swapped(lk))
    comparisons(b.s1, lk)  # type: ignore[misc]

    evidence_of_moves(lk, lk)
    evidence_of_moves(kl, lk)  # type: ignore[arg-type]


def s1_for_s2(b: Beliefs, lk: Entry[Own, Peer], s0: Grid[Own, Peer], numbers: Floats) -> None:
    add(b.s2, lk, lk, numbers)
    add(b.s1, lk, lk, numbers)  # type: ignore[misc]

    update_unprofiled(b.s2, lk.row, lk.row, frequencies(b.peer_counts), numbers)
    update_unprofiled(b.s2, lk.row, lk.row, frequencies(b.own_counts), numbers)  # type: ignore[misc]
    update_unprofiled(b.s1, lk.row, lk.row, frequencies(b.peer_counts), numbers)  # type: ignore[misc]

    replace(b, s2=b.s2)
    replace(b, s2=b.s1)  # type: ignore[arg-type]

    c1, c2 = comparisons(b.s1, swapped(lk)), comparisons(b.s2, lk)
    Comparisons(c1, c2, c1)
    Comparisons(c1, c1, c1)  # type: ignore[arg-type]

    desirability(c1)
    desirability(c2)  # type: ignore[arg-type]

    expected_gain(c2, s0)
    expected_gain(c1, s0)  # type: ignore[arg-type]


def vectors(b: Beliefs, above: Comparisons, lk: Entry[Own, Peer], active: Bools) -> None:
    own, peer = frequencies(b.own_counts), frequencies(b.peer_counts)

    normalise(above.s1.transpose() * peer)
    normalise(above.s1 * peer)  # type: ignore[operator]

    nested_prediction(above, own)
    nested_prediction(above, peer)  # type: ignore[arg-type]

    above.s2 @ (above.s3 @ own)
    above.s1 @ (above.s3 @ own)  # type: ignore[operator]

    update_action_probs(b.own_counts, lk.row, active)
    update_action_probs(b.own_counts, lk.column, active)  # type: ignore[misc]
