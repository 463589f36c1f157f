import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.games.classic import public_goods
from layla_ref.games.lines import ReferenceLines, reference_lines
from tests.games.formulas import assert_formula_matches_table
from tests.support import assert_close

pytestmark = pytest.mark.clause("CLASSIC-2")


def test_contributions_are_multiplied_and_shared():
    assert_close(public_goods().payoffs(np.array([0, 1, 1, 0, 1])), [1.2, 2.2, 2.2, 1.2, 2.2])
    game = public_goods(3, multiplier=2, levels=3)
    assert_close(game.payoffs(np.array([0, 1, 2])), [1, 1.5, 2])
    assert game.action_labels[2] == ("give 100%", "give 50%", "give 0%")


def test_the_game_needs_no_table():
    game = public_goods(10_000, levels=11)
    assert reference_lines(game) == ReferenceLines(1, 2, None, 3, 1)
    assert game.greedy_actions() == (10,) * 10_000


@given(st.integers(1, 4), st.sampled_from([-1, 0, 0.3, 1, 1.6, 2, 3, 4, 7]), st.integers(2, 4))
def test_the_formula_gives_what_the_table_gives(players, multiplier, levels):
    assert_formula_matches_table(public_goods(players, multiplier, levels))


@given(st.integers(2, 5), st.floats(0.01, 0.99), st.integers(2, 4))
def test_keeping_is_dominant_yet_all_prefer_that_all_contribute(players, share, levels):
    table = public_goods(players, 1 + share * (players - 1), levels).table
    assert (np.diff(table[..., 0], axis=0) > 0).all()
    assert (table[(0,) * players] > table[(-1,) * players]).all()
