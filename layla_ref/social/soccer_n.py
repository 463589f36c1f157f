"""SOCCER-N: the Social Behaviour Engine over a whole neighbourhood."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol, TypeAlias

import numpy as np

from layla_ref.arrays import (
    ActionSet,
    Bools,
    Column,
    Entry,
    Floats,
    Grid,
    Ints,
    Own,
    Peer,
    Row,
    Vector,
    any_true,
    same_entry,
    swapped,
)
from layla_ref.batch.cache import ByIdentity, RowCache
from layla_ref.batch.links import mean_by_member, pairs_in, sum_by_member
from layla_ref.batch.mixing import settings_of
from layla_ref.batch.state import Snapshot, Stateful, StateOwner, take
from layla_ref.batch.team import Links, Seats
from layla_ref.settings import Settings
from layla_ref.social.beliefs import Beliefs, empty_beliefs
from layla_ref.social.gains import GainMemory, mean_gain, running_gains
from layla_ref.social.neighbourhood import link_groups
from layla_ref.social.pom import Pom, comparisons
from layla_ref.social.prediction import Comparisons
from layla_ref.social.soccer2 import Appraisal, LinkInput, Readers, soccer2
from layla_ref.utility.model import UtilityModel


@dataclass(frozen=True, slots=True)
class SocialInput:
    """What the lower layers tell the social layer in a round."""

    before: Ints
    """The joint action of the round before; after round 1, the same as ``now``."""
    now: Ints
    utility: UtilityModel
    values: Vector[Own]
    foreseen: Bools
    """Whose actions in ``now`` the Strategy Engine had predicted, ``(members, players)``."""
    explored: Bools
    active: Bools
    """Whose social layer is learning."""


@dataclass(frozen=True, slots=True)
class GroupTrace:
    """One round of SOCCER-2 for a group of links."""

    links: Links
    profile_margin: Floats
    profiled: Bools
    consulted: Bools
    """The links that took the last branch of Figure 2, and so count in the decision."""
    appraisal: Appraisal | None
    """``None`` if no link was consulted. It has a meaning only for those that were."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """The union L and the summed scores, both ``(members, actions)``, and their sources."""

    feasible: ActionSet[Own]
    scores: Vector[Own]
    groups: tuple[GroupTrace, ...]


class SocialModel(Stateful, Protocol):
    """The top layer, for the members of a team (:clause:`AGENT-6`)."""

    def step(self, inputs: SocialInput) -> Proposal:
        """Learn from the round and propose actions. An empty proposal defers to the layer below."""


SocialFactory: TypeAlias = Callable[[Seats, Settings], SocialModel]


def proposal(groups: tuple[GroupTrace, ...], members: int, actions: int) -> Proposal:
    """Unite the feasible sets and add up the scores (:clause:`SN-2`)."""
    votes, scores = np.zeros((2, members, actions))
    for group in groups:
        if (found := group.appraisal) is not None:
            votes += sum_by_member(found.feasible, group.links.owner, group.consulted, members)
            scores += sum_by_member(found.scores, group.links.owner, group.consulted, members)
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
        self._link_settings = [settings_of(settings, links.owner) for links in self.groups]
        self._readers = [
            Readers(_gain_reader(each), partial(self.compare, group))
            for group, each in enumerate(self._link_settings)
        ]
        self._caches = self._empty_caches()
        self._equals_s1 = [
            ByIdentity(partial(self._stays_equal_to_s1, group), keep=1)
            for group in range(len(self.groups))
        ]

    def step(self, inputs: SocialInput) -> Proposal:
        """Run SOCCER-2 for every link, and pool the results (:clause:`SN-1`)."""
        typical = self._typical_gain() if any_true(inputs.explored) else np.zeros(self.seats.size)
        steps = [self._step_group(group, inputs, typical) for group in range(len(self.groups))]
        self.state = tuple(beliefs for beliefs, _ in steps)
        return proposal(tuple(trace for _, trace in steps), self.seats.size, self.seats.actions)

    def gains(self, group: int) -> Grid[Own, Peer]:
        """s0 of each link of a group (:clause:`GAIN-4`)."""
        return self._readers[group].gains(self.state[group].s0)

    def compare(self, group: int, beliefs: Beliefs, now: Entry[Own, Peer]) -> Comparisons:
        """Read a group's POMs. Controls override this to stand in for a model (:clause:`S2-3`)."""
        s1, s2, s3 = self._caches[group]
        c1, c2 = _read(s1, beliefs.s1, swapped(now)), _read(s2, beliefs.s2, now)
        c3 = c1 if self._equals_s1[group](beliefs.s3) else _read(s3, beliefs.s3, swapped(now))
        return Comparisons(c1, c2, c3)

    def restore(self, snapshot: Snapshot, missing: Snapshot | None = None) -> None:
        """Take over a snapshot. One of version 1 has no foresight, which then starts at 0."""
        groups = enumerate(self.groups)
        blank = {f"{group}.foresight": np.zeros(len(links.owner)) for group, links in groups}
        super().restore(snapshot, missing or blank)
        self._caches = self._empty_caches()

    def _typical_gain(self) -> Floats:
        means = [mean_gain(self.gains(group)) for group in range(len(self.groups))]
        return mean_by_member(means, self.groups, self.seats.size)

    def _step_group(
        self, group: int, inputs: SocialInput, typical_gain: Floats
    ) -> tuple[Beliefs, GroupTrace]:
        links, owner = self.groups[group], self.groups[group].owner
        seen = LinkInput(
            now=pairs_in(inputs.now, self.seats.seat, links),
            before=pairs_in(inputs.before, self.seats.seat, links),
            payoffs=inputs.utility.table(inputs.now, links),
            values=inputs.values[owner],
            foreseen=inputs.foreseen[owner, links.peer],
            typical_gain=typical_gain[owner],
            explored=inputs.explored[owner],
            active=inputs.active[owner],
        )
        moved = ~same_entry(seen.now, seen.before)
        for cache in self._caches[group]:
            cache.forget(moved)
        result = soccer2(self.state[group], seen, self._link_settings[group], self._readers[group])
        found = result.profile_margin, result.profiled, result.consulted, result.appraisal
        return result.beliefs, GroupTrace(links, *found)

    def _stays_equal_to_s1(self, group: int, s3: Pom[Peer, Own]) -> bool:
        """The full carry does the same to both (:clause:`PROFILED-2`)."""
        return self.settings.carry == "full" and np.array_equal(self.state[group].s1.p, s3.p)

    def _empty_caches(self) -> list[list[RowCache]]:
        poms = ((beliefs.s1.p, beliefs.s2.p, beliefs.s3.p) for beliefs in self.state)
        return [[RowCache(p.shape[:-1], p[0].nbytes) for p in three] for three in poms]


def _gain_reader(settings: Settings) -> Callable[[GainMemory], Grid[Own, Peer]]:
    read = partial(running_gains, optimism=settings.optimism, scale=settings.payoff_scale)
    return ByIdentity(read, keep=1)


def _read(cache: RowCache, pom: Pom[Row, Column], pair: Entry[Row, Column]) -> Grid[Row, Column]:
    return Grid(cache.get(lambda links: comparisons(take(pom, links), take(pair, links)).values))
