"""What an agent remembers of its payoffs: a diary of its exploration, and a table."""

from dataclasses import dataclass
from math import ceil, prod

import numpy as np
from numpy.typing import NDArray

from layla_ref.arrays import Floats, Ints
from layla_ref.batch.team import Observation, Seats

MAX_CELLS = 1024
"""A game with no more joint actions than this is small, and gets a table."""

MAX_TINY_CELLS = 128
"""A game with no more than this is tiny, and exploration fills its table."""

STAGGER = 0.2
"""An agent explores longer than it has to, by a private share of up to this."""


@dataclass(frozen=True, slots=True)
class Diary:
    """The first rounds as they were. Only :func:`write_down` writes to it."""

    joint: NDArray[np.unsignedinteger]
    """``(members, pages, players)``"""
    payoff: Floats
    """``(members, pages)``"""


@dataclass(frozen=True, slots=True)
class Table:
    """The mean payoff of each joint action, ``(..., cells)``. Only :func:`tally` writes to it."""

    visits: Ints
    mean: Floats


def cell_count(action_counts: tuple[int, ...]) -> int:
    """The number of joint actions of a small game, and 0 for a large one (:clause:`DIARY-1`)."""
    cells = prod(action_counts)
    return cells if cells <= MAX_CELLS else 0


def is_tiny(action_counts: tuple[int, ...]) -> bool:
    """Whether exploration can visit every joint action (:clause:`DIARY-1`)."""
    return 0 < cell_count(action_counts) <= MAX_TINY_CELLS


def strides_of(action_counts: tuple[int, ...]) -> Ints:
    """In a small game, ``joint @ strides`` is the cell of a joint action (:clause:`DIARY-1`)."""
    return np.cumprod((1, *action_counts[:0:-1]))[::-1]


def exploration_span(action_counts: tuple[int, ...], scale: float) -> int:
    """The fewest rounds of exploration, from the size of the game alone (:clause:`DIARY-2`)."""
    for_effects = min(max(action_counts) * (50 + len(action_counts) // 5), 4000)
    for_table = 8 * cell_count(action_counts) * is_tiny(action_counts)
    return ceil(scale * max(300, for_effects, for_table))


def exploration_length(span: int, draw: Floats) -> Ints:
    """How long an agent explores. Its peers cannot know (:clause:`DIARY-2`)."""
    return span + np.floor(STAGGER * span * draw).astype(np.int64)


def diary_pages(span: int) -> int:
    """Room for the longest exploration (:clause:`DIARY-3`)."""
    return ceil((1 + STAGGER) * span)


def empty_diary(members: int, span: int, action_counts: tuple[int, ...]) -> Diary:
    """Blank pages, with actions in the smallest type that holds them (:clause:`DIARY-3`)."""
    shape, smallest = (members, diary_pages(span)), np.min_scalar_type(max(action_counts))
    return Diary(np.zeros((*shape, len(action_counts)), smallest), np.zeros(shape))


def write_down(diary: Diary, page: int, seen: Observation) -> None:
    """Note a round, while there is room (:clause:`DIARY-3`)."""
    if page < diary.payoff.shape[1]:
        diary.joint[:, page], diary.payoff[:, page] = seen.joint, seen.payoff


def tally(table: Table, cell: Ints, payoff: Floats) -> None:
    """Take each member's payoff into the mean of its cell (:clause:`DIARY-4`)."""
    at = np.arange(len(cell)), cell
    table.visits[at] += 1
    table.mean[at] += (payoff - table.mean[at]) / table.visits[at]


def replies(table: Table, seats: Seats, joint: Ints, otherwise: Floats) -> Floats:
    """What each own action pays against the rest of ``joint``, where known (:clause:`DIARY-4`)."""
    member, strides = np.arange(seats.size)[:, None], strides_of(seats.action_counts)
    change = np.arange(seats.actions) - joint[member, seats.seat[:, None]]
    at = member, (joint @ strides)[:, None] + strides[seats.seat, None] * change
    return np.where(table.visits[at] > 0, table.mean[at], otherwise)
