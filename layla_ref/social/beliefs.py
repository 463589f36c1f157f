"""The nested models s0 to s3 that an agent keeps of one neighbour."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Counts, Floats, Own, Peer
from layla_ref.social.gains import GainMemory, empty_memory
from layla_ref.social.pom import Pom, empty_ranks


@dataclass(frozen=True, slots=True)
class Beliefs:
    """All that an agent remembers about one neighbour (:clause:`BEL-1`)."""

    s0: GainMemory
    """Its own gains."""
    s1: Pom[Peer, Own]
    """The peer's gains."""
    s2: Pom[Own, Peer]
    """The peer's model of its gains."""
    s3: Pom[Peer, Own]
    """The peer's model of its model of the peer's gains."""
    own_counts: Counts[Own]
    """How often it has played each action."""
    peer_counts: Counts[Peer]
    """How often the peer has."""
    foresight: Floats
    """The running share of the peer's actions that the agent predicted."""


def rank_count(own: int, peer: int, ranks: int | None) -> int:
    """The ranks of each POM: as asked, or else one for each entry (:clause:`BEL-2`)."""
    return max(own * peer, 2) if ranks is None else ranks


def empty_beliefs(batch: tuple[int, ...], own: int, peer: int, ranks: int | None) -> Beliefs:
    """The beliefs before the first round (:clause:`BEL-1`).

    ``batch`` is the shape of the batch, or ``()`` for one link. ``own`` and ``peer`` are the two
    players' numbers of actions, and ``ranks`` is as in the settings.
    """
    count = rank_count(own, peer, ranks)
    return Beliefs(
        empty_memory(batch, own, peer),
        Pom(empty_ranks(batch, peer, own, count)),
        Pom(empty_ranks(batch, own, peer, count)),
        Pom(empty_ranks(batch, peer, own, count)),
        np.zeros((*batch, own), np.int64),
        np.zeros((*batch, peer), np.int64),
        np.zeros(batch),
    )
