import numpy as np
import pytest

from layla_ref.errors import InputError
from layla_ref.interop.matrices import from_arrays


def test_both_matrices_have_the_row_player_on_the_rows():
    game = from_arrays([[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 12]])
    assert game.action_counts == (2, 3)
    assert game.payoffs(np.array([0, 2])).tolist() == [3, 9]


def test_one_matrix_is_a_zero_sum_game():
    assert from_arrays(np.array([[1, 0]], np.uint8)).table.tolist() == [[[1, -1], [0, 0]]]


def test_any_number_of_players():
    arrays = np.arange(72).reshape(3, 2, 3, 4)
    assert from_arrays(*arrays).table[1, 2, 0].tolist() == arrays[:, 1, 2, 0].tolist()
    assert from_arrays([1, 2]).action_counts == (2,)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ((), "one array for each player"),
        (([[1, 2]], [[1], [2]]), "all of one shape"),
        (([1, 2], [1, 2]), "an axis for each"),
        (([[1, 2], [3]],), "rectangular arrays of numbers"),
        (([[np.nan]],), "not NaN"),
        ((np.broadcast_to(0.0, (10**5, 10**5)),), "limited to"),
    ],
)
def test_bad_arrays(arrays, message):
    with pytest.raises(InputError, match=message):
        from_arrays(*arrays)
