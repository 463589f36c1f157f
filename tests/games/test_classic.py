import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.errors import InputError
from layla_ref.games.classic import chicken, prisoners_dilemma, public_goods, stag_hunt
from tests.support import assert_close, refused


@pytest.mark.clause("CLASSIC-1")
@pytest.mark.parametrize(
    ("game", "table"),
    [
        (prisoners_dilemma, [[[3, 3], [0, 5]], [[5, 0], [1, 1]]]),
        (stag_hunt, [[[4, 4], [0, 3]], [[3, 0], [2, 2]]]),
        (chicken, [[[3, 3], [1, 4]], [[4, 1], [0, 0]]]),
    ],
)
def test_the_textbook_tables(game, table):
    assert game().table.tolist() == table


@pytest.mark.clause("CLASSIC-2")
def test_two_contributions_of_five_are_tripled_and_shared():
    assert_close(public_goods().payoffs(np.array([0, 1, 1, 0, 1])), [1.2, 2.2, 2.2, 1.2, 2.2])


@pytest.mark.clause("CLASSIC-2")
def test_public_goods_need_a_player_and_a_table_that_fits():
    assert public_goods(1, 2).table.tolist() == [[2], [1]]
    for players in (0, 32, 10**12):
        with refused("players must be from 1 to 31"):
            public_goods(players)
    with pytest.raises(InputError, match="limited to 50,000,000 payoffs"):
        public_goods(31)


@pytest.mark.clause("CLASSIC-2")
@given(st.integers(2, 5), st.floats(0.01, 0.99))
def test_keeping_is_dominant_yet_all_prefer_that_all_contribute(players, share):
    table = public_goods(players, 1 + share * (players - 1)).table
    assert (table[1, ..., 0] > table[0, ..., 0]).all()
    assert (table[(0,) * players] > table[(1,) * players]).all()
