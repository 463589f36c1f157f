"""The random choices behind a generated case, recorded so that the case can be shrunk."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias, TypeVar

import numpy as np

from layla_ref.arrays import Floats, Ints

Tape: TypeAlias = list[Floats]
Shape: TypeAlias = tuple[int, ...]
Option = TypeVar("Option")

_SHRINKING_ATTEMPTS = 300


class Dice:
    """Choices from a generator or, given a tape, from that. Lower numbers give simpler cases."""

    def __init__(self, source: np.random.Generator | Tape) -> None:
        self.tape: Tape = []
        self._source = source
        self.coarse = self.chance(0.4)
        """Whether reals lie on a coarse grid, where ties and edge cases are common."""

    def uniform(self, shape: Shape = ()) -> Floats:
        """Numbers in [0, 1)."""
        if isinstance(self._source, np.random.Generator):
            numbers = np.asarray(self._source.random(shape))
        else:
            numbers = np.zeros(shape)
            for old in self._source[len(self.tape) :][:1]:
                if old.ndim == len(shape):
                    corner = tuple(map(slice, np.minimum(old.shape, shape)))
                    numbers[corner] = old[corner]
        self.tape.append(numbers)
        return numbers

    def reals(self, low: float, high: float, shape: Shape = ()) -> Floats:
        """Numbers in a range; if coarse, its ends and quarters."""
        unit = self.uniform(shape)
        return np.asarray(low + (high - low) * (np.floor(5 * unit) / 4 if self.coarse else unit))

    def draws(self, shape: Shape = (), steps: int = 2**24) -> Floats:
        """Draws that float32 holds exactly."""
        return np.asarray(np.floor(self.uniform(shape) * steps) / steps)

    def below(self, bound: int | Ints, shape: Shape = ()) -> Ints:
        """Integers from 0 to one less than the bound."""
        return np.asarray(self.uniform(shape) * bound, np.int64)

    def size(self, least: int, most: int) -> int:
        """An integer in a range that includes its ends."""
        return least + int(self.below(most - least + 1))

    def chance(self, probability: float) -> bool:
        """True so often."""
        return bool(self.uniform() < probability)

    def one_of(self, options: Sequence[Option]) -> Option:
        """One option, of which the first is the simplest."""
        return options[int(self.below(len(options)))]


def shrink(tape: Tape, still_fails: Callable[[Dice], bool]) -> None:
    """Try ever simpler dice, going on from each that fails too (:clause:`ORACLE-2`).

    Shrinking the choices rather than the case keeps every attempt a valid input.
    """
    attempts, before = 0, None
    while tape is not before and attempts < _SHRINKING_ATTEMPTS:
        before = tape
        for place in range(len(tape)):
            for simpler in _simpler(tape[place]) if place < len(tape) else ():
                attempts += 1
                dice = Dice([*tape[:place], simpler, *tape[place + 1 :]])
                if attempts <= _SHRINKING_ATTEMPTS and still_fails(dice):
                    tape = dice.tape
                    break


def _simpler(numbers: Floats) -> Iterator[Floats]:
    for steps in (1, 2, 4, 8):
        rounded = np.asarray(np.floor(numbers * steps) / steps)
        if (rounded == numbers).all():
            return
        yield rounded
