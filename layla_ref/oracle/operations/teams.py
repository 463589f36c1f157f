"""Moves one agent's state into and out of a team, which is what the normative code works on."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TypeVar

import numpy as np

from layla_ref.batch.state import flatten, map_leaves
from layla_ref.batch.team import Seats
from layla_ref.oracle.forms.common import ActionCounts

Tree = TypeVar("Tree")


@dataclass(frozen=True)
class LazyModule:
    """A module that is imported on first use. Torch takes a second, and is not always needed."""

    path: str

    def __getattr__(self, name: str) -> object:
        return getattr(import_module(self.path), name)


def copy_of(tree: Tree) -> Tree:
    """A state that normative code may write to."""
    return map_leaves(lambda _, leaf: leaf.copy(), tree)


def stack(*members: Tree) -> Tree:
    """A copy of some agents' states, as the state of a team."""
    leaves = [flatten(member) for member in members]
    return map_leaves(lambda path, _: np.array([each[path] for each in leaves]), members[0])


def member(tree: Tree, place: int = 0) -> Tree:
    """One member of a team."""
    return map_leaves(lambda _, leaf: leaf[place, ...], tree)


def blank_seats(action_counts: ActionCounts, seats: Sequence[int]) -> Seats:
    """The seats of a team whose state is about to be replaced."""
    return Seats(action_counts, np.array(seats), lambda _, count: np.zeros((len(seats), count)))
