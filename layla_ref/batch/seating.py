"""Gathers the agents of any runs into as few teams as can hold them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.batch.team import AgentKind, MixableKind, Observation, Seats, Team, TrainedKind
from layla_ref.draws import Purpose, RoundDraws, stream


class Member(NamedTuple):
    """One agent of one run."""

    kind: AgentKind
    run: int
    seed: int
    seat: int
    rounds: range
    """The numbers of the rounds in which it holds the seat."""


@dataclass(frozen=True, slots=True)
class SeatedTeam:
    """A team, and the run and seat of each of its members."""

    team: Team
    run: Ints
    seat: Ints
    draws: RoundDraws
    rounds: range
    """The numbers of the rounds in which it plays."""
    earlier_rounds: int
    """How many rounds its members played before this run. Their draws go on from there."""
    first_observation: Observation | None
    """The last of those rounds."""


def seat_teams(
    action_counts: tuple[int, ...], members: Iterable[Member], mix: bool
) -> list[SeatedTeam]:
    """A team for each kind, number of actions and span of rounds, in order of first appearance.

    With ``mix``, kinds that differ only in some numbers share a team too.
    """
    keys: dict[tuple[AgentKind, int], object] = {}
    teams: defaultdict[object, list[Member]] = defaultdict(list)
    for member in members:
        kind, seat = member.kind, member.seat
        if (kind, seat) not in keys:
            kind.state_bytes(action_counts, seat)  # refuses a seat that the kind cannot play
            keys[kind, seat] = (
                (type(kind), kind.mixing_key()) if mix and isinstance(kind, MixableKind) else kind
            )
        teams[keys[kind, seat], action_counts[seat], member.rounds].append(member)
    return [_seat_team(action_counts, team) for team in teams.values()]


def _seat_team(action_counts: tuple[int, ...], members: Sequence[Member]) -> SeatedTeam:
    kinds, runs, seeds, places, spans = zip(*members, strict=True)
    kind, owners = kinds[0], list(zip(seeds, places, strict=True))
    seats = seats_of(action_counts, owners)
    if isinstance(kind, MixableKind) and len(set(kinds)) > 1:
        team = kind.mixed_team(seats, kinds)
    else:
        team = kind.team(seats)
    past = kind.past(seats) if isinstance(kind, TrainedKind) else (0, None)
    draws = RoundDraws(owners, Purpose.ROUNDS, team.draws_per_round)
    return SeatedTeam(team, np.array(runs), seats.seat, draws, spans[0], *past)


def seats_of(action_counts: tuple[int, ...], owners: Sequence[tuple[int, int]]) -> Seats:
    """What the agents of these (seed, seat) pairs know before play starts."""

    def first_draws(purpose: Purpose, count: int) -> Floats:
        return np.array([stream(*owner, purpose, 0, count) for owner in owners])

    seeds, places = zip(*owners, strict=True)
    return Seats(action_counts, np.array(places), first_draws, seeds)
