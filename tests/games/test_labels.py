import numpy as np
import pytest

from layla_ref.games.classic import bertrand, chicken, prisoners_dilemma
from layla_ref.games.labels import action_labels, player_names, title
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import FunctionGame, LabelledGame, TableGame


@pytest.mark.clause("LABEL-1")
@pytest.mark.parametrize("kind", [TableGame, LabelledGame])
def test_unnamed_players_and_actions_go_by_their_numbers(kind):
    game = kind(np.zeros((1, 3, 2)))
    assert (title(game), player_names(game)) == ("", ("0", "1"))
    assert action_labels(game) == (("0",), ("0", "1", "2"))


@pytest.mark.clause("LABEL-2")
def test_a_small_game_prints_as_its_grid():
    assert str(prisoners_dilemma()).splitlines() == [
        "Prisoner's Dilemma, 2 players",
        "  player 0 \\ player 1  cooperate  defect",
        "  cooperate            3, 3       0, 5",
        "  defect               5, 0       1, 1",
    ]
    assert "1000001, 1000004" in str(TableGame(chicken().table + 1e6))


@pytest.mark.clause("LABEL-2")
def test_a_large_game_prints_its_first_players_and_actions():
    assert str(bertrand(500, 21)).endswith("price 2.5, price 2.75, ...")
    assert repr(LoadGame(5, 4)) == "<Load game with 4 resources, 5 players>"
    lines = str(FunctionGame([2, 3] * 20, list)).splitlines()
    assert (len(lines), lines[3], lines[-1]) == (15, "  player 1   0, 1, 2", "  ...")


@pytest.mark.clause("LABEL-2")
def test_names_stay_text():
    game = LabelledGame([[(1, 2)]], "<script>\x1b", ["<i>", "&"], [["<b>"], ["<u>"]])
    page = game._repr_html_()
    assert "<td>1, 2</td>" in page
    assert not any(tag in page for tag in ("<script>", "<i>", "<b>", "<u>"))
    assert "\x1b" not in str(game)


@pytest.mark.clause("LABEL-2")
def test_a_notebook_gets_the_same_grid_as_a_table():
    game = LabelledGame([[[1, 2], [0.1234567, 4]]], "Duel", ["Ann", "Bob"], [["a"], ["x", "y"]])
    assert game._repr_html_() == (
        '<table class="tex2jax_ignore mathjax_ignore"><caption>Duel, 2 players</caption>'
        "<thead><tr><th>Ann \\ Bob</th><th>x</th><th>y</th></tr></thead>"
        "<tbody><tr><th>a</th><td>1, 2</td><td>0.123457, 4</td></tr></tbody></table>"
    )


@pytest.mark.clause("LABEL-2")
def test_a_game_without_a_title_is_called_a_game():
    assert repr(TableGame(np.zeros((2, 1)))) == "<Game, 1 player>"
    assert repr(LabelledGame([[1], [2]], "a\tb\n")) == r"<a\tb\n, 1 player>"


@pytest.mark.clause("LABEL-2")
def test_players_with_the_same_actions_share_a_line():
    assert str(FunctionGame([2] * 3, list)).splitlines()[1:] == [
        "                actions",
        "  every player  0, 1",
    ]
    assert str(FunctionGame([2], list)).splitlines()[-1] == "  player 0  0, 1"


@pytest.mark.clause("LABEL-2")
def test_twelve_actions_are_the_most_that_are_shown():
    assert "player 0 \\ player 1" in str(TableGame(np.zeros((12, 2, 2))))
    assert str(TableGame(np.zeros((13, 12, 2)))).splitlines()[2:] == [
        "  player 0  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, ...",
        "  player 1  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11",
    ]
