import pytest

from layla_ref.games.classic import chicken, prisoners_dilemma, stag_hunt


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
def test_the_actions_have_their_usual_names():
    assert prisoners_dilemma().action_labels == (("cooperate", "defect"),) * 2
    assert stag_hunt().action_labels[1] == ("stag", "hare")
