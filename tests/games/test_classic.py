import pytest

from layla_ref.games.bertrand import Bertrand
from layla_ref.games.classic import (
    bertrand,
    chicken,
    cournot,
    prisoners_dilemma,
    public_goods,
    stag_hunt,
    symmetric,
)
from layla_ref.games.cournot import Cournot
from layla_ref.games.public_goods import PublicGoods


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


@pytest.mark.clause("CLASSIC-1")
@pytest.mark.parametrize(
    ("game", "title", "labels"),
    [
        (prisoners_dilemma, "Prisoner's Dilemma", ("cooperate", "defect")),
        (stag_hunt, "Stag hunt", ("stag", "hare")),
        (chicken, "Chicken", ("swerve", "straight")),
        (lambda: symmetric(1, 2, 3, 4), "", ("cooperate", "defect")),
    ],
)
def test_the_games_and_their_actions_have_the_usual_names(game, title, labels):
    assert (game().title, game().action_labels) == (title, (labels, labels))


@pytest.mark.clause("CLASSIC-1")
def test_a_symmetric_game_takes_its_payoffs_in_the_usual_order():
    assert symmetric(1, 2, 3, 4).table.tolist() == [[[1, 1], [2, 3]], [[3, 2], [4, 4]]]


@pytest.mark.clause("CLASSIC-2", "COURNOT-1", "BERTRAND-1")
def test_the_defaults_of_the_formula_games():
    assert public_goods() == PublicGoods(5, 2, 3)
    assert cournot() == Cournot(2, 7, 12, 1, 0)
    assert cournot(3, 5, slope=2, cost=1) == Cournot(3, 5, 25, 2, 1)
    assert cournot(intercept=9) == Cournot(2, 7, 9, 1, 0)
    assert bertrand() == Bertrand(2, 6, 10, 1, 0)
