"""Which peers an agent models."""

import numpy as np

from layla_ref.arrays import Floats
from layla_ref.batch.team import Links, Seats
from layla_ref.draws import Purpose
from layla_ref.errors import require
from layla_ref.settings import Neighbourhood


def ring(seat: int, players: int, size: int) -> list[int]:
    """The nearest seats round a table, the higher side first (:clause:`NBR-1`)."""
    steps = (-(place // 2) if place % 2 else place // 2 for place in range(2, size + 2))
    return sorted((seat + step) % players for step in steps)


def random_peers(seat: int, size: int, draws: Floats) -> list[int]:
    """The peers with the lowest of one draw for each seat (:clause:`NBR-2`)."""
    peers = [peer for peer in np.argsort(draws, kind="stable").tolist() if peer != seat]
    return sorted(peers[:size])


def listed_peers(seat: int, players: int, lists: tuple[tuple[int, ...], ...]) -> list[int]:
    """One seat's own list, if it is a non-empty set of its peers (:clause:`NBR-3`)."""
    require(
        len(lists) == players,
        f"neighbourhood needs a list for each of the {players} seats, and has {len(lists)}",
    )
    peers = sorted(lists[seat])
    require(peers, f"neighbourhood lists no neighbour for seat {seat}")
    require(seat not in peers, f"neighbourhood lists seat {seat} as its own neighbour")
    require(len(set(peers)) == len(peers), f"neighbourhood repeats a neighbour of seat {seat}")
    require(
        peers[0] >= 0 and peers[-1] < players,
        f"the neighbours of seat {seat} must be seats from 0 to {players - 1}, not {peers}",
    )
    return peers


def neighbours_of(seat: int, rule: Neighbourhood, size: int, draws: Floats) -> list[int]:
    """One seat's neighbours in rising order, given a draw for each seat (:clause:`NBR-4`)."""
    players = len(draws)
    if isinstance(rule, tuple):
        return listed_peers(seat, players, rule)
    if rule == "random":
        return random_peers(seat, size, draws)
    return ring(seat, players, players - 1 if rule == "complete" else min(size, players - 1))


def link_groups(seats: Seats, rule: Neighbourhood, size: int) -> tuple[Links, ...]:
    """A team's links, in one group for each number of peer actions (:clause:`NBR-4`)."""
    draws = seats.draws(Purpose.NEIGHBOURHOOD, len(seats.action_counts))
    groups: dict[int, list[tuple[int, int]]] = {}
    for member, seat in enumerate(seats.seat.tolist()):
        for peer in neighbours_of(seat, rule, size, draws[member]):
            groups.setdefault(seats.action_counts[peer], []).append((member, peer))
    pairs = {actions: np.array(groups[actions]) for actions in sorted(groups)}
    return tuple(Links(both[:, 0], both[:, 1], actions) for actions, both in pairs.items())
