"""Moves arrays between the members of a team and their links."""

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
