"""Entering a deal, agreeing to it, leaving it, and offering it again."""

from dataclasses import dataclass, replace

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints, batch_index
from layla_ref.batch.state import select
from layla_ref.choice import TIE
from layla_ref.extensions.reciprocal.agenda import Agenda, favourite, on_offer, satisfies
from layla_ref.extensions.reciprocal.deals import Deal
from layla_ref.extensions.reciprocal.prospects import (
    CONVENTIONS,
    HAGGLED,
    NO_DEAL,
    TURNS,
    WORTHLESS,
)
from layla_ref.extensions.reciprocal.trust import Trust, fresh_trust, is_broken, probation


@dataclass(frozen=True, slots=True)
class Terms:
    """A deal and where it came from. With ``NO_DEAL`` as its source, its rests mean nothing."""

    source: Ints
    rest: Ints

    @property
    def deal(self) -> Deal:
        """Only the convention of turns rotates."""
        return Deal(self.rest, self.source == TURNS)

    @property
    def exist(self) -> Bools:
        """Where there is a deal."""
        return np.asarray(self.source != NO_DEAL)


@dataclass(frozen=True, slots=True)
class Stance:
    """Where an agent stands with its peers (:clause:`STANCE-1`)."""

    keeping: Terms
    trust: Trust
    """The record of the deal that it is keeping."""
    agreed: Terms
    """The last deal that passed its probation."""
    idle: Ints
    """The rounds in a row in which it has kept no deal, since its exploration."""
    renewals: Ints
    """How often it has led an offer since the search ended."""


def no_stance(batch: tuple[int, ...], players: int) -> Stance:
    """No deal, and none to go back to (:clause:`STANCE-1`)."""
    none = Terms(np.full(batch, NO_DEAL), np.zeros((*batch, players), np.int64))
    zero = np.zeros(batch, np.int64)
    return Stance(none, fresh_trust(np.zeros(batch), players), none, zero, zero)


def _left(stance: Stance, leaves: Bools) -> Stance:
    source = np.where(leaves, NO_DEAL, stance.keeping.source)
    return replace(stance, keeping=Terms(source, stance.keeping.rest))


def _entered(stance: Stance, enters: Bools, terms: Terms, advance: Floats) -> Stance:
    enters = enters & terms.exist
    trust = select(enters, fresh_trust(advance, terms.rest.shape[-1]), stance.trust)
    return replace(stance, keeping=select(enters, terms, stance.keeping), trust=trust)


def _convention(rests: Ints, source: Ints) -> Terms:
    return Terms(source, rests[*batch_index(source.shape), source % len(CONVENTIONS)])


def after_round(stance: Stance, trust: Trust, explored: Bools, retaliation: bool) -> Stance:
    """Take over the new record, and leave a deal that a peer has broken (:clause:`STANCE-2`)."""
    idle = (stance.idle + 1) * (explored & ~stance.keeping.exist)
    leaves = is_broken(trust) & (retaliation | ~stance.agreed.exist)
    return _left(replace(stance, trust=trust, idle=idle), leaves)


def reviewed(stance: Stance, agenda: Agenda, bar: Floats) -> tuple[Stance, Agenda]:
    """After probation agree, unless a convention paid too little (:clause:`STANCE-3`)."""
    keeping, trust = stance.keeping, stance.trust
    ripe = keeping.exist & (trust.age == probation(keeping.rest.shape[-1]))
    if not ripe.any():
        return stance, agenda
    tried = ripe[..., None] & (keeping.source[..., None] == CONVENTIONS)
    failed = tried & (trust.earned[..., None] <= trust.age[..., None] * (bar + TIE))
    leaves = failed.any(axis=-1)
    stance = replace(stance, agreed=select(ripe & ~leaves, keeping, stance.agreed))
    return _left(stance, leaves), replace(agenda, worth=np.where(failed, WORTHLESS, agenda.worth))


def sought(
    stance: Stance, agenda: Agenda, rests: Ints, joint: Ints, appeal: Floats, advance: float
) -> Stance:
    """Offer a convention, or else repeat a joint action that satisfied (:clause:`STANCE-4`)."""
    seeking = (agenda.time_left > 0) & ~stance.keeping.exist
    if not seeking.any():
        return stance
    offer = on_offer(agenda)
    content = (offer == NO_DEAL) & satisfies(agenda, appeal[..., None])[..., 0]
    terms = select(content, Terms(np.full_like(offer, HAGGLED), joint), _convention(rests, offer))
    enters = seeking & (content | (stance.idle > 0))
    return _entered(stance, enters, terms, np.where(content, 0, advance))


def protest(action: Ints, actions: int, agenda: Agenda, own_rests: Ints) -> Ints:
    """Between two offers never rest, or a peer would take it for consent (:clause:`STANCE-4`)."""
    offered = on_offer(agenda)[..., None] == CONVENTIONS
    rests = (offered & (action[..., None] == own_rests)).any(axis=-1)
    return np.asarray((action + rests) % actions)


def renewed(
    stance: Stance, agenda: Agenda, rests: Ints, before: Ints, joint: Ints, advance: float
) -> Stance:
    """After the search, lead an offer ever more rarely, or join one (:clause:`STANCE-5`)."""
    wait = 3 * probation(joint.shape[-1])
    ready = (agenda.time_left == 0) & (stance.idle >= wait)
    if not ready.any():
        return stance
    terms = select(stance.agreed.exist, stance.agreed, _convention(rests, favourite(agenda.worth)))
    invited = (joint == terms.rest).sum(axis=-1) > (before == terms.rest).sum(axis=-1)
    leads = ready & (stance.idle >= wait * 2.0 ** (stance.renewals + 1))
    stance = replace(stance, renewals=stance.renewals + leads)
    return _entered(stance, leads | (ready & invited), terms, np.full(ready.shape, advance))
