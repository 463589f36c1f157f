"""Hypothesis strategies for the tests of the normative modules."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

unit = st.floats(0, 1)
draws = st.floats(0, 1, exclude_max=True).map(np.array)
generators = st.integers(0, 2**32).map(np.random.default_rng)


def action_counts(least_players=1, most_players=4, most_actions=4):
    counts = st.lists(st.integers(1, most_actions), min_size=least_players, max_size=most_players)
    return counts.map(tuple)


def payoffs(shape):
    """Quarters, so that ties are common and exact."""
    return arrays(np.int64, shape, elements=st.integers(-40, 40)).map(lambda whole: whole / 4)


def distributions(shape):
    """Distributions along the last axis, often with zeros and with tiny probabilities."""
    weights = arrays(np.float64, shape, elements=st.sampled_from([1, 0, 1e-14, 1e-6, 0.3, 7]))
    some = weights.map(lambda w: w + (w.sum(axis=-1, keepdims=True) == 0))
    return some.map(lambda w: w / w.sum(axis=-1, keepdims=True))
