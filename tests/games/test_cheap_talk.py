from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.errors import InputError
from layla_ref.games.cheap_talk import CheapTalk
from layla_ref.games.classic import prisoners_dilemma
from layla_ref.games.equilibria import pure_equilibria, strict_equilibria
from layla_ref.games.lines import greedy_actions, reference_lines, table_lines
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import LabelledGame, TableGame, payoff_table
from layla_ref.games.protocols import load_function, resource_count
from tests.games.tables import tables

pytestmark = pytest.mark.clause("TALK-1")


def test_an_action_is_a_move_and_a_signal():
    game, joint = CheapTalk(prisoners_dilemma(), signals=3), np.array([5, 2])
    assert game.action_counts == (6, 6)
    assert [part.tolist() for part in game.split(joint)] == [[1, 0], [2, 1]]
    assert game.payoffs(joint).tolist() == [5, 0]
    assert game.action_labels[0][5] == "defect / signal 2"
    assert (greedy_actions(game), resource_count(game)) == ((1, 1), 0)


@given(tables(max_players=3), st.integers(2, 3))
def test_talk_keeps_the_equilibria_and_the_lines(table, signals):
    ranks = np.unique(table, return_inverse=True)[1].astype(float)
    game = CheapTalk(TableGame(ranks), signals)
    talk = payoff_table(game)
    expected = np.tile(pure_equilibria(ranks), [signals] * table.shape[-1])
    assert np.array_equal(pure_equilibria(talk), expected)
    assert not strict_equilibria(talk).any()
    assert astuple(reference_lines(game))[1:] == pytest.approx(astuple(table_lines(talk))[1:])


def test_a_large_load_game_keeps_its_loads_and_lines():
    game = CheapTalk(LoadGame(50, 2))
    assert load_function(game)(np.array([5] * 49 + [6])).tolist() == [49, 1]
    assert reference_lines(game) == reference_lines(LoadGame(50, 2))


@pytest.mark.parametrize("signals", [0, 257, 2.5, "2"])
def test_the_number_of_signals_is_checked(signals):
    with pytest.raises(InputError, match="signals must be a whole number from 1 to 256"):
        CheapTalk(prisoners_dilemma(), signals)


@pytest.mark.clause("TALK-1")
def test_the_wrapper_keeps_the_games_names_and_resources():
    assert CheapTalk(prisoners_dilemma()).title == "Prisoner's Dilemma with cheap talk"
    talk = CheapTalk(LabelledGame(np.zeros((1, 3, 2)), player_names=["Ann", "Bob"]))
    assert (talk.title, talk.player_names) == ("Game with cheap talk", ("Ann", "Bob"))
    assert (talk.action_counts, talk.resources) == ((2, 6), 0)
    for signals in 1, 256:
        assert CheapTalk(LoadGame(2, 3), signals).resources == 3
