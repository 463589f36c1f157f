"""The state of each member of a team by itself, so that it can join another team."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from layla_ref.arrays import Ints
from layla_ref.batch.state import Leaf, Snapshot
from layla_ref.batch.team import LinkedTeam, Team
from layla_ref.errors import require


def member_states(team: Team, members: int) -> list[dict[str, Leaf]]:
    """A copy of each member's rows of the team's arrays, and of the scalars that all share."""
    states: list[dict[str, Leaf]] = [{} for _ in range(members)]
    for _, leaf, shares in _shares(team, members):
        for member, name, rows in shares:
            states[member][name] = leaf[rows] if leaf.ndim else leaf.copy()
    return states


def restore_members(team: Team, states: Sequence[Snapshot]) -> None:
    """Give each member of a team one of the states that :func:`member_states` made."""
    snapshot = {}
    for path, leaf, shares in _shares(team, len(states)):
        saved = []
        for member, name, rows in shares:
            fits = name in states[member] and states[member][name].shape == (
                (len(rows), *leaf.shape[1:]) if leaf.ndim else ()
            )
            require(fits, f"the saved agent has no '{name}' of the right shape")
            saved.append(states[member][name])
        if leaf.ndim:
            order = np.concatenate([rows for _, _, rows in shares])
            snapshot[path] = np.concatenate(saved)[order.argsort()] if saved else leaf
        else:
            snapshot[path] = saved[0]
    team.restore(snapshot)


def _shares(team: Team, members: int) -> Iterator[tuple[str, Leaf, list[tuple[int, str, Ints]]]]:
    """Each array of the snapshot, with the members that have rows in it, their name and rows."""
    # A team numbers its groups of links by what all its members have. So that a member's names
    # do not depend on the others, it numbers afresh those in which it has rows.
    seen: Counter[tuple[int, str]] = Counter()
    for path, leaf in team.snapshot().items():
        owners = np.arange(members)
        if leaf.ndim:
            owners = team.row_owners(path) if isinstance(team, LinkedTeam) else owners
            require(len(owners) == len(leaf), f"'{path}' of these agents has no row for each")
        stem, shares = re.sub(r"\.\d+\b", "", path), []
        ends = np.bincount(owners, minlength=members).cumsum()
        for member, rows in enumerate(np.split(owners.argsort(kind="stable"), ends[:-1])):
            if len(rows):
                shares.append((member, f"{stem}.{seen[member, stem]}", rows))
                seen[member, stem] += 1
        yield path, leaf, shares
