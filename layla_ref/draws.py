"""Where uniform draws come from."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from layla_ref.arrays import Floats

_ROUNDS_PER_BLOCK = 128


class Purpose(IntEnum):
    """Each seat has one independent stream for each purpose."""

    ROUNDS = 0
    NETWORK = 1
    NEIGHBOURHOOD = 2
    SETUP = 3
    NOISE = 4


def stream(seed: int, seat: int, purpose: Purpose, start: int, count: int) -> Floats:
    """Draws ``start`` to ``start + count - 1`` of one seat's stream (:clause:`DRAW-1`)."""
    bits = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(seat, purpose.value)))
    return np.random.Generator(bits.advance(start)).random(count)


class RoundDraws:
    """A fixed number of draws a round for each (seed, seat) of a batch."""

    def __init__(self, owners: Sequence[tuple[int, int]], purpose: Purpose, per_round: int) -> None:
        self._owners = owners
        self._purpose = purpose
        self._per_round = per_round
        self._blocks: dict[int, Floats] = {}

    def at(self, rounds_played: int) -> Floats:
        """The draws, ``(owners, per_round)``, for the next round (:clause:`DRAW-2`)."""
        block, row = divmod(rounds_played, _ROUNDS_PER_BLOCK)
        if block not in self._blocks:
            size = _ROUNDS_PER_BLOCK * self._per_round
            draws = [stream(*owner, self._purpose, block * size, size) for owner in self._owners]
            shape = (len(draws), _ROUNDS_PER_BLOCK, self._per_round)
            self._blocks = {block: np.reshape(draws, shape)}
        return self._blocks[block][:, row]
