"""Where uniform draws come from."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from layla_ref.arrays import Floats

_ROUNDS_PER_BLOCK = 128


class Purpose(IntEnum):
    """Each seat has one independent stream for each purpose."""

    ROUNDS = 0
    NETWORK = 1
    NEIGHBOURHOOD = 2
    SETUP = 3
    NOISE = 4


def bit_generator(seed: int, seat: int, purpose: Purpose) -> np.random.PCG64:
    """The source of one seat's stream, at its start (:clause:`DRAW-1`)."""
    return np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(seat, purpose.value)))


def uniform_draws(outputs: NDArray[np.uint64]) -> Floats:
    """The top 53 bits of each output as a fraction (:clause:`DRAW-1`).

    numpy promises to keep a bit generator's output, but not what ``Generator`` makes of it.
    """
    return (outputs >> 11) * 2.0**-53


def stream(seed: int, seat: int, purpose: Purpose, start: int, count: int) -> Floats:
    """Draws ``start`` to ``start + count - 1`` of one seat's stream (:clause:`DRAW-1`)."""
    return uniform_draws(bit_generator(seed, seat, purpose).advance(start).random_raw(count))


class RoundDraws:
    """A fixed number of draws a round for each (seed, seat) of a batch."""

    def __init__(self, owners: Sequence[tuple[int, int]], purpose: Purpose, per_round: int) -> None:
        # The points of a sweep share their seeds, so an owner often comes up many times.
        distinct = {owner: place for place, owner in enumerate(dict.fromkeys(owners))}
        self._places = np.array([distinct[owner] for owner in owners])
        self._sources = [bit_generator(*owner, purpose) for owner in distinct if per_round]
        self._block = np.empty((_ROUNDS_PER_BLOCK, len(distinct), per_round))
        self._block_number = -1

    def at(self, rounds_played: int) -> Floats:
        """The draws, ``(owners, per_round)``, for the next round (:clause:`DRAW-2`)."""
        number, row = divmod(rounds_played, _ROUNDS_PER_BLOCK)
        if number != self._block_number:
            self._draw_block(number)
        draws: Floats = self._block[row].take(self._places, axis=0)
        return draws

    def _draw_block(self, number: int) -> None:
        size = self._block[:, 0].size
        skipped = (number - self._block_number - 1) * size % 2**128  # the period, to go back
        for place, source in enumerate(self._sources):
            outputs = source.advance(skipped).random_raw(size)
            self._block[:, place] = uniform_draws(outputs).reshape(_ROUNDS_PER_BLOCK, -1)
        self._block_number = number
