"""Games from one payoff array for each player, as Nashpy and Gambit hold them."""

import numpy as np
from numpy.typing import ArrayLike

from layla_ref.errors import InputError, require
from layla_ref.games.normal_form import TableGame, check_table_size


def from_arrays(*payoffs: ArrayLike) -> TableGame:
    """The game in which player ``i`` gets ``payoffs[i][a1, ..., an]``.

    Args:
        payoffs: An array for each of the ``n`` players, all of shape ``(m1, ..., mn)``. As in
            Nashpy, one matrix alone is a zero-sum game, seen by the row player.
    """
    try:
        arrays = [np.asarray(array, dtype=np.float64) for array in payoffs]
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"payoffs must be rectangular arrays of numbers: {error}") from None
    if len(arrays) == 1 and arrays[0].ndim == 2:
        check_table_size(arrays[0].shape)
        arrays.append(0 - arrays[0])  # unlike negation, this makes no -0
    shapes = [array.shape for array in arrays]
    require(
        len(set(shapes)) == 1 and len(shapes[0]) == len(arrays),
        f"give one array for each player, all of one shape with an axis for each, not {shapes}",
    )
    check_table_size(shapes[0])
    return TableGame(np.stack(arrays, axis=-1))
