"""What a change of actions says about the order of two entries of a POM."""

from dataclasses import dataclass
from typing import Generic

from layla_ref.arrays import (
    Column,
    Entry,
    Floats,
    Grid,
    Number,
    Own,
    Peer,
    Row,
    either,
    swapped,
    value_at,
)
from layla_ref.choice import TIE


@dataclass(frozen=True, slots=True)
class Relation(Generic[Row, Column]):
    """That one entry ranks above another. It says nothing if the two are the same."""

    higher: Entry[Row, Column]
    lower: Entry[Row, Column]


@dataclass(frozen=True, slots=True)
class Evidence:
    """What UPDATEPOM_PROFILED is to add."""

    of_peer: Relation[Peer, Own]
    """For s1 and s3, the models of the peer's gains."""
    of_self: Relation[Own, Peer]
    """For s2, the model of the agent's own gains."""


def evidence_of_moves(now: Entry[Own, Peer], before: Entry[Own, Peer]) -> Evidence:
    """Both players prefer the new pair, since they moved to it (:clause:`EVID-1`)."""
    return Evidence(Relation(swapped(now), swapped(before)), Relation(now, before))


def evidence_of_payoffs(
    gains: Grid[Own, Peer],
    now: Entry[Own, Peer],
    before: Entry[Own, Peer],
    own_weight: Number,
    tolerance: Floats,
) -> Evidence:
    """The agent's own gains say which pair is the better, for it and a peer (:clause:`EVID-2`)."""
    own = for_peer = value_at(gains, now) - value_at(gains, before)
    if gains.values.shape[-2] == gains.values.shape[-1]:
        # Roles are exchanged on purpose here: the agent's gains stand for the peer's.
        in_its_place: Grid[Peer, Own] = Grid(gains.values)
        mirror = value_at(in_its_place, swapped(now)) - value_at(in_its_place, swapped(before))
        for_peer = mirror + own_weight * own
    return Evidence(
        relation(swapped(now), swapped(before), for_peer, tolerance),
        relation(now, before, own, tolerance),
    )


def relation(
    new: Entry[Row, Column], old: Entry[Row, Column], change: Floats, tolerance: Floats
) -> Relation[Row, Column]:
    """The order of two entries by the sign of a change, unless it is small (:clause:`EVID-2`)."""
    bar = tolerance + TIE
    return Relation(either(change > bar, new, old), either(change < -bar, new, old))
