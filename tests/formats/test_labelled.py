import numpy as np
import pytest

from layla_ref.errors import InputError
from layla_ref.formats.labelled import LabelledGame, labelled
from layla_ref.games.classic import chicken


def test_unnamed_players_and_actions_go_by_their_numbers():
    game = LabelledGame(np.zeros((1, 3, 2)))
    assert (game.player_names, game.action_labels) == (("0", "1"), (("0",), ("0", "1", "2")))


def test_any_game_can_be_labelled_and_keeps_its_names():
    game = labelled(chicken())
    assert np.array_equal(game.table, chicken().table)
    assert labelled(game) is game


@pytest.mark.parametrize("names", [{"player_names": ["a"]}, {"action_labels": [["a"], ["b"]]}])
def test_names_must_fit_the_table(names):
    with pytest.raises(InputError, match="give"):
        LabelledGame(np.zeros((1, 3, 2)), **names)
