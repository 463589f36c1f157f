"""Arbitrary inputs, small enough that a few rounds reach every branch."""

from dataclasses import dataclass, replace

import numpy as np
from hypothesis import strategies as st

from layla_ref.batch.team import Seats
from layla_ref.draws import stream
from layla_ref.settings import Settings

LAST_DRAW = 1 - 2**-53

draws = st.sampled_from([0.0, LAST_DRAW]) | st.floats(0, LAST_DRAW)
shares = st.sampled_from([0.3, 0.0, 1.0]) | st.floats(1e-3, 1)
sizes = st.integers(1, 4)
action_counts = st.lists(st.sampled_from([3, 2, 1, 4, 5]), min_size=1, max_size=4).map(tuple)
# Bulk data come from a drawn seed: drawing each number would take most of the tests' time.
generators = st.integers(0, 2**32).map(np.random.default_rng)

SMALL = Settings(
    hidden_units=3,
    memory=6,
    lesson_size=3,
    training_ramp=9,
    error_window=2,
    min_exploration=4,
    max_exploration=6,
    population=3,
    strategy_threshold=0.9,
    neighbourhood="complete",
    ranks=4,
    profile_evidence=1.0,
    randomisation=0.1,
)

small_settings = st.builds(
    replace,
    st.just(SMALL),
    hidden_units=sizes,
    learning_rate=st.sampled_from([0.2, 0.0, 0.05, 1.0]),
    memory=st.integers(1, 9),
    lesson_size=sizes,
    training_ramp=st.sampled_from([5, 1, 3, 512]),
    error_window=sizes,
    utility_threshold=shares,
    min_exploration=sizes,
    max_exploration=st.integers(4, 8),
    population=st.integers(2, 5),
    mutation_rate=shares,
    strategy_threshold=st.sampled_from([1.0, 0.5, 0.0]),
    neighbourhood=st.sampled_from(["complete", "ring", "random"]),
    neighbours=sizes,
    ranks=st.sampled_from([3, 2, 5, None]),
    optimism=shares,
    compromise=st.sampled_from([1.0, 0.0, 0.2, 5.0]),
    delta=shares,
    profile_threshold=st.sampled_from([0.01, 0.0, 0.3]),
    profile_evidence=st.sampled_from([1.0, 2.5]),
    foresight_threshold=st.sampled_from([0.5, 0.0, 1.0]),
    own_weight=shares,
    gain_tolerance=st.sampled_from([0.15, 0.0, 0.7]),
    typical_gain=shares,
    randomisation=st.sampled_from([0.1, 0.0, 1.0]),
)


@dataclass(frozen=True)
class Lineup:
    """The seats of a team's members. A seat may come up twice, as it does over several runs."""

    counts: tuple[int, ...]
    seats: tuple[int, ...]
    seed: int = 0

    def draws(self, purpose, count):
        return np.array(
            [
                stream(self.seed + run, seat, purpose, 0, count)
                for run, seat in enumerate(self.seats)
            ]
        )

    def as_seats(self):
        return Seats(self.counts, np.array(self.seats), self.draws)


@st.composite
def lineups(draw):
    counts = draw(action_counts)
    actions = draw(st.sampled_from(counts))
    alike = st.sampled_from([seat for seat, count in enumerate(counts) if count == actions])
    return Lineup(counts, tuple(draw(st.lists(alike, min_size=1, max_size=3))), draw(sizes))


def edgy_draws(rng, shape):
    """Uniform draws, of which one in ten is at an end of the range."""
    ends = rng.choice([0.0, LAST_DRAW], shape)
    return np.where(rng.random(shape) < 0.1, ends, rng.random(shape))


def habitual_play(rng, counts, members, rounds):
    """Joint actions, ``(rounds, members, players)``. Each player has a habit of some strength."""
    shape = (rounds, members, len(counts))
    habit, strength = rng.integers(counts, size=shape[1:]), rng.choice([0, 0.6, 0.8], shape[1:])
    return np.where(rng.random(shape) < strength, habit, rng.integers(counts, size=shape))


def rank_rows(rng, *shape):
    """Rank distributions, some with zeros, so that impossible and certain orders occur."""
    weights = rng.random(shape) * (rng.random(shape) < rng.choice([0.3, 1.0]))
    weights += (weights.sum(axis=-1, keepdims=True) == 0) * np.eye(shape[-1])[-1]
    return weights / weights.sum(axis=-1, keepdims=True)
