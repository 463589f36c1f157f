"""SOCCER-N: the Social Behaviour Engine over a whole neighbourhood."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np

from layla_ref.arrays import Bools, Entry, Floats, Ints, Own, Peer, same_entry, swapped
from layla_ref.batch.state import Snapshot, Stateful, StateOwner
from layla_ref.batch.team import Links, Seats
from layla_ref.settings import Settings
from layla_ref.social.beliefs import Beliefs, empty_beliefs
from layla_ref.social.neighbourhood import link_groups
from layla_ref.social.prediction import Comparisons
from layla_ref.social.profile import is_profiled, profile_margin
from layla_ref.social.recall import Recall
from layla_ref.social.soccer2 import Appraisal, appraised, recorded, update_poms
from layla_ref.utility.model import UtilityModel


@dataclass(frozen=True, slots=True)
class SocialInput:
    """What the lower layers tell the social layer in a round."""

    before: Ints
    """The joint action of the round before; after round 1, the same as ``now``."""
    now: Ints
    utility: UtilityModel
    values: Floats
    explored: Bools
    active: Bools
    """Whose social layer has started."""


@dataclass(frozen=True, slots=True)
class GroupTrace:
    """One round of SOCCER-2 for a group of links."""

    links: Links
    profile_margin: Floats
    consulted: Bools
    """The links that took the last branch of Figure 2, and so count in the decision."""
    appraisal: Appraisal | None
    """``None`` if no link was consulted. It has a meaning only for those that were."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """The union L and the summed scores, both ``(members, actions)``, and their sources."""

    feasible: Bools
    scores: Floats
    groups: tuple[GroupTrace, ...]


class SocialModel(Stateful, Protocol):
    """The top layer, for the members of a team (:clause:`AGENT-6`)."""

    def step(self, inputs: SocialInput) -> Proposal:
        """Learn from the round and propose actions. An empty proposal defers to the layer below."""


SocialFactory: TypeAlias = Callable[[Seats, Settings], SocialModel]


def sum_by_member(per_link: Floats | Bools, owner: Ints, consulted: Bools, members: int) -> Floats:
    """Each member's sum over the neighbours that it consults (:clause:`SN-2`)."""
    actions = per_link.shape[-1]
    cell = owner[:, None] * actions + np.arange(actions)
    sums = np.bincount(cell.ravel(), (per_link * consulted[:, None]).ravel(), members * actions)
    return sums.reshape(members, actions).astype(np.float64)


def proposal(groups: tuple[GroupTrace, ...], members: int, actions: int) -> Proposal:
    """Unite the feasible sets and add up the scores (:clause:`SN-2`)."""
    votes, scores = np.zeros((2, members, actions))
    for group in groups:
        if group.appraisal is not None:
            votes += sum_by_member(
                group.appraisal.feasible, group.links.owner, group.consulted, members
            )
            scores += sum_by_member(
                group.appraisal.scores, group.links.owner, group.consulted, members
            )
    return Proposal(votes > 0, scores, groups)


class SocialEngine(StateOwner[tuple[Beliefs, ...]]):
    """The :class:`SocialModel` of the sources (:clause:`SN-1`).

    ``state[g]`` holds the beliefs for the links ``groups[g]``.
    """

    def __init__(self, seats: Seats, settings: Settings) -> None:
        self.seats = seats
        self.settings = settings
        self.groups = link_groups(seats, settings.neighbourhood, settings.neighbours)
        self.state = tuple(
            empty_beliefs(links.owner.shape, seats.actions, links.peer_actions, settings.ranks)
            for links in self.groups
        )
        self._recalls = self._new_recalls()

    def restore(self, snapshot: Snapshot) -> None:
        """Take over a snapshot, and forget what was read from the old state."""
        super().restore(snapshot)
        self._recalls = self._new_recalls()

    def step(self, inputs: SocialInput) -> Proposal:
        """Run SOCCER-2 for every link, and pool the results (:clause:`SN-1`)."""
        steps = [self._soccer2(group, inputs) for group in range(len(self.groups))]
        self.state = tuple(beliefs for beliefs, _ in steps)
        return proposal(tuple(trace for _, trace in steps), self.seats.size, self.seats.actions)

    def compare(self, group: int, beliefs: Beliefs, now: Entry[Own, Peer]) -> Comparisons:
        """Read a group's POMs. Controls override this to stand in for a model (:clause:`S2-3`)."""
        s1, s2, s3 = self._recalls[group]
        return Comparisons(
            s1.read(beliefs.s1, swapped(now)),
            s2.read(beliefs.s2, now),
            s3.read(beliefs.s3, swapped(now)),
        )

    def _new_recalls(self) -> list[list[Recall]]:
        return [
            [Recall(*pom.p.shape[:-1]) for pom in (beliefs.s1, beliefs.s2, beliefs.s3)]
            for beliefs in self.state
        ]

    def _soccer2(self, group: int, inputs: SocialInput) -> tuple[Beliefs, GroupTrace]:
        links, settings = self.groups[group], self.settings
        now, before = self._pair(inputs.now, links), self._pair(inputs.before, links)
        active, explored = inputs.active[links.owner], inputs.explored[links.owner]
        payoffs = inputs.utility.table(inputs.now, links)
        beliefs = recorded(self.state[group], now, payoffs, active)
        margin = profile_margin(
            beliefs.peer_counts, settings.profile_threshold, settings.profile_evidence
        )
        profiled = is_profiled(margin)
        if (moved := ~same_entry(now, before)).any():
            update_poms(beliefs, now, before, profiled, explored, active, settings)
            for recall in self._recalls[group]:
                recall.forget(moved)
        consulted, appraisal = profiled & explored, None
        if consulted.any():
            above = self.compare(group, beliefs, now)
            appraisal = appraised(beliefs, above, now, inputs.values[links.owner], settings)
        return beliefs, GroupTrace(links, margin, consulted, appraisal)

    def _pair(self, joint: Ints, links: Links) -> Entry[Own, Peer]:
        own = joint[links.owner, self.seats.seat[links.owner]]
        return Entry(Own(own), Peer(joint[links.owner, links.peer]))
