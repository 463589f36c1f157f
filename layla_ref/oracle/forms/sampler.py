"""The random choices behind a generated case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

import numpy as np

from layla_ref.arrays import Floats, Ints
from layla_ref.oracle.versions import DIALECTS, SPEC_VERSION, Dialect, Version

Shape: TypeAlias = tuple[int, ...]
Option = TypeVar("Option")

_SHORT = 6


@dataclass
class Sampler:
    """A random generator, and the kind of case that is wanted of it."""

    generator: np.random.Generator
    version: Version = SPEC_VERSION
    dialects: Sequence[Dialect] = DIALECTS
    lengths: Mapping[str, int] = field(default_factory=dict)
    """The lengths that some axes must have. All others are short."""
    count: int = 0
    """If not 0, the case is from late in a run, and its counters are about this high."""
    coarse: bool = False
    """Whether reals lie on a coarse grid, where ties and edge cases are common."""

    @property
    def is_large(self) -> bool:
        """Whether the case is there for a long axis or a high counter."""
        return bool(self.lengths or self.count)

    def uniform(self, shape: Shape = ()) -> Floats:
        """Numbers in [0, 1)."""
        return np.asarray(self.generator.random(shape))

    def reals(self, low: float, high: float, shape: Shape = ()) -> Floats:
        """Numbers in a range; if coarse, its ends and quarters."""
        unit = self.uniform(shape)
        if len(shape) == 1 and shape[0] > _SHORT and self.chance(0.5):
            unit = np.roll(unit, -1 - unit.argmax())  # The greatest comes last, as in `index`.
        return np.asarray(low + (high - low) * (np.floor(5 * unit) / 4 if self.coarse else unit))

    def draws(self, shape: Shape = (), steps: int = 2**24) -> Floats:
        """Draws that float32 holds exactly."""
        return np.asarray(np.floor(self.uniform(shape) * steps) / steps)

    def below(self, bound: int | Ints, shape: Shape = ()) -> Ints:
        """Integers from 0 to one less than the bound."""
        return np.asarray(self.uniform(shape) * bound, np.int64)

    def index(self, length: int | Ints, shape: Shape = ()) -> Ints:
        """Places on an axis. On a long one, half are the last, which fast code most often drops."""
        is_last = self.uniform(shape) < 0.5 * (np.asarray(length) > _SHORT)
        return np.where(is_last, length - 1, self.below(length, shape))

    def size(self, least: int, most: int) -> int:
        """An integer in a range that includes its ends."""
        return least + int(self.below(most - least + 1))

    def length(self, axis: str, least: int, most: int) -> int:
        """The length of an axis. Beside a long axis none is 1, which would hide a wrong stride."""
        return self.lengths.get(axis) or self.size(max(least, 2 * self.is_large), most)

    def chance(self, probability: float) -> bool:
        """True so often."""
        return bool(self.uniform() < probability)

    def one_of(self, options: Sequence[Option]) -> Option:
        """One of the options."""
        return options[int(self.below(len(options)))]
