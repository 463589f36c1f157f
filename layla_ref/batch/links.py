"""Moves arrays between the members of a team and their links."""

from collections.abc import Sequence

import numpy as np

from layla_ref.arrays import Bools, Entry, Floats, Ints, Own, Peer
from layla_ref.batch.team import Links


def pairs_in(joint: Ints, seat: Ints, links: Links) -> Entry[Own, Peer]:
    """Each link's own and peer's action, given each member's joint action and seat."""
    return Entry(Own(joint[links.owner, seat[links.owner]]), Peer(joint[links.owner, links.peer]))


def sum_by_member(per_link: Floats | Bools, owner: Ints, counted: Bools, members: int) -> Floats:
    """Each member's sum ``(members, actions)`` over those of its links that are counted."""
    actions = per_link.shape[-1]
    cell = owner[:, None] * actions + np.arange(actions)
    sums = np.bincount(cell.ravel(), (per_link * counted[:, None]).ravel(), members * actions)
    return sums.reshape(members, actions).astype(np.float64)


def mean_by_member(per_link: Sequence[Floats], groups: Sequence[Links], members: int) -> Floats:
    """Each member's mean of one number over its links in all groups, or 0 if it has none."""
    total, count = np.zeros((2, members))
    for values, links in zip(per_link, groups, strict=True):
        total += np.bincount(links.owner, values, members)
        count += np.bincount(links.owner, minlength=members)
    return np.asarray(total / np.maximum(count, 1))
