"""How an agent measures its progress, and explores until that is enough."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bools, Floats, Ints, Number, ratio
from layla_ref.choice import TIE, uniform_index


@dataclass(frozen=True, slots=True)
class Progress:
    """A layer's running prediction error over so many samples. Both start at 0."""

    samples: Ints
    error: Floats


def track_error(progress: Progress, error: Floats, window: int) -> Progress:
    """The mean error at first, then an average that forgets (:clause:`EXPL-1`)."""
    samples = progress.samples + 1
    return Progress(
        samples, progress.error + (error - progress.error) / np.minimum(samples, window)
    )


def relative_error(error: Floats, lowest: Floats, highest: Floats) -> Floats:
    """An error as a share of the range of the payoffs received (:clause:`EXPL-2`)."""
    return ratio(error, highest - lowest, highest > lowest, 0)


def is_accurate(error: Floats, threshold: Number) -> Bools:
    """Whether an error has come down to its threshold (:clause:`EXPL-3`)."""
    return error <= threshold + TIE


def exploration_needs_fulfilled(
    rounds: Ints, error: Floats, threshold: Number, least_rounds: int, most_rounds: int
) -> Bools:
    """Whether the utility model is good enough, or has had its time (:clause:`EXPL-3`)."""
    return ((rounds >= least_rounds) & is_accurate(error, threshold)) | (rounds >= most_rounds)


def explore(draw: Floats, actions: int) -> Ints:
    """EXPLORE: a uniformly random action (:clause:`EXPL-4`)."""
    return uniform_index(draw, actions)
