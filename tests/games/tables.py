"""Small payoff tables for property tests."""

from itertools import product

import numpy as np
from hypothesis import strategies as st

# Few values make ties common; neighbouring floats and signed zeros test exact comparison.
PAYOFFS = [-1e150, -2.0, -0.0, 0.0, 5e-324, 1.0, float(np.nextafter(1, 2)), 3.0]


@st.composite
def tables(draw, max_players=4):
    counts = draw(st.lists(st.integers(1, 3), min_size=1, max_size=max_players))
    values = draw(st.lists(st.sampled_from(PAYOFFS), min_size=2, max_size=8))
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    return generator.choice(values, (*counts, len(counts)))


def joints(table):
    return list(product(*map(range, table.shape[:-1])))


def members(mask):
    return [tuple(joint) for joint in np.argwhere(mask).tolist()]
