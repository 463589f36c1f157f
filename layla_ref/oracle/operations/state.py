"""One whole agent as it travels between the oracle and a port."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TYPE_CHECKING, cast

from layla_ref.agent import Control, Layla, LaylaTeam, memory_needed
from layla_ref.batch.state import StateOwner, flatten
from layla_ref.batch.team import Seats
from layla_ref.errors import require
from layla_ref.oracle.forms.common import PEER, ActionCounts
from layla_ref.oracle.forms.containers import ListOf, Object
from layla_ref.oracle.operations import control, models, strategy, utility
from layla_ref.oracle.operations.teams import blank_seats, member, stack
from layla_ref.settings import Settings
from layla_ref.social.beliefs import Beliefs
from layla_ref.social.soccer_n import SocialEngine
from layla_ref.strategy.engine import StrategyEngine
from layla_ref.strategy.rules import Population

if TYPE_CHECKING:
    from layla_ref.utility.engine import Estimate

MAX_BYTES = 2**27
"""The most memory for the agents of one request (:clause:`PROTO-4`)."""


@dataclass(frozen=True)
class Link:
    """What an agent remembers of one neighbour."""

    peer: int
    beliefs: Beliefs


@dataclass(frozen=True)
class State:
    """The whole state of one agent (:clause:`AGENT-6`)."""

    control: Control
    utility: "Estimate"
    strategy: Population
    links: list[Link]


STATE = Object(
    {
        "control": control.CONTROL,
        "utility": utility.ESTIMATE,
        "strategy": strategy.POPULATIONS,
        "links": ListOf(Object({"peer": PEER, "beliefs": models.BELIEFS}, Link, "Link")),
    },
    State,
    "State",
)


def new_team(seats: Seats, settings: Settings) -> LaylaTeam:
    """Agents in their first state, unless they are too large."""
    needed = seats.size * memory_needed(settings, seats.action_counts, int(seats.seat[0]))
    require(needed <= MAX_BYTES, f"the agent would be over the limit of {MAX_BYTES:,} bytes")
    return Layla(settings).team(seats)


def state_of(team: LaylaTeam, place: int = 0) -> State:
    """The state of one member, which shares the team's arrays."""
    social = cast("SocialEngine", team.social)
    links = [
        Link(int(links.peer[row]), member(beliefs, row))
        for links, beliefs in zip(social.groups, social.state, strict=True)
        for row in (links.owner == place).nonzero()[0]
    ]
    estimate = cast("StateOwner[Estimate]", team.utility).state
    populations = cast("StrategyEngine", team.strategy).state
    return State(*member((team.control.state, estimate, populations), place), links)


def restore_team(
    action_counts: ActionCounts, settings: Settings, seats: Sequence[int], states: Sequence[State]
) -> LaylaTeam:
    """A team in these states. They, and no longer the settings, say who the neighbours are."""
    peers = [tuple(link.peer for link in state.links) for state in states]
    if len(action_counts) > 1:
        lists = dict.fromkeys(range(len(action_counts)), ()) | dict(zip(seats, peers, strict=True))
        settings = replace(settings, neighbourhood=tuple(lists.values()))
    team = new_team(blank_seats(action_counts, seats), settings)
    groups: dict[int, list[Beliefs]] = {}
    for place, state in enumerate(states):
        for link, due in zip_longest(state.links, state_of(team, place).links):
            require(
                link and due and link.peer == due.peer,
                "state.links must be in the order of soccer.neighbours",
            )
            has_ranks = link.beliefs.s1.p.shape == due.beliefs.s1.p.shape
            require(has_ranks, "state.links must have the ranks that the settings give")
            groups.setdefault(action_counts[link.peer], []).append(link.beliefs)
    lower = stack(*((state.control, state.utility, state.strategy) for state in states))
    social = tuple(stack(*groups[actions]) for actions in sorted(groups))
    parts = dict(zip(("control", "utility", "strategy", "social"), (*lower, social), strict=True))
    team.restore({f"{n}.{path}": x for n in parts for path, x in flatten(parts[n]).items()})
    return team
