"""The rules here are those of the readers of Gambit 16.7 and OpenSpiel."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.formats.files import read_game, write_nfg
from layla_ref.formats.nfg import parse_nfg
from layla_ref.formats.nfg_writer import gambit_names, nfg_lines
from layla_ref.games.classic import bertrand, prisoners_dilemma
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import LabelledGame, TableGame
from tests.games.tables import tables

NAMED = LabelledGame([[(1, 2)]], 'A "game"', ["Ann", "Bob"], [["up"], ["left"]], "note")


def written(tmp_path, game, **options):
    write_nfg(game, tmp_path / "game.nfg", **options)
    return (tmp_path / "game.nfg").read_text(encoding="ascii")


def test_an_exponent_has_no_plus(tmp_path):
    assert written(tmp_path, TableGame([[(2e16, -1.5e100)]])).endswith("\n2e16 -1.5e100\n")


@pytest.mark.parametrize(
    ("game", "options"),
    [(prisoners_dilemma(), {}), (LoadGame(2, 1), {}), (bertrand(), {}), (NAMED, {"labels": False})],
)
def test_without_labels_there_are_counts_and_no_comment_or_escaped_quote(tmp_path, game, options):
    counts = " ".join(map(str, game.action_counts))
    form = rf'NFG 1 R "[^"]*" \{{ "0" "1" \}}\n\{{ {counts} \}}\n[\d.\s]+'
    assert re.fullmatch(form, written(tmp_path, game, **options))


def test_a_built_in_game_has_its_labels_on_request(tmp_path):
    assert '{ "cooperate" "defect" }' in written(tmp_path, prisoners_dilemma(), labels=True)


def test_names_that_gambit_refuses_are_respelt_and_reported(tmp_path):
    labels = [["café", "cafe", " go  out\n", "中", "a\\"]]
    with pytest.warns(UserWarning, match="'Zoë' became 'Zoe', 'café' became 'cafe_2'"):
        written(tmp_path, LabelledGame([[0]] * 5, "", ["Zoë"], labels))
    again = read_game(tmp_path / "game.nfg")
    assert again.action_labels == (("cafe_2", "cafe", "go out", "U+4E2D", "a/"),)


def test_a_label_is_not_the_number_that_gambit_first_gives_to_a_later_action():
    game = LabelledGame([[0]] * 4, action_labels=[["2", "4", "3", "1"]])
    assert gambit_names(game)[1] == {"2": "2.", "4": "4."}


def test_a_backslash_is_written_once(tmp_path):
    assert written(tmp_path, LabelledGame([[0]], r"C:\games\new")).startswith(
        r'NFG 1 R "C:\games\new"'
    )


@given(tables(), st.data())
def test_a_written_game_suits_gambit_and_reads_back_exactly(table, data):
    def texts(count):
        return [data.draw(st.text('ae\\"{} \n\té´,1_2', max_size=4)) for _ in range(count)]  # noqa: RUF001

    title, comment, *names = texts(2 + table.shape[-1])
    game = LabelledGame(table / 3, title, names, list(map(texts, table.shape[:-1])), comment)
    safe, changes = gambit_names(game)
    again = parse_nfg("".join(nfg_lines(safe)))
    assert again.table.tobytes() == game.table.tobytes()
    assert {**vars(again), "table": None} == {**vars(safe), "table": None}
    for old, new in zip(game.action_labels, again.action_labels, strict=True):
        assert all(re.fullmatch(r"([!-~]+( [!-~]+)*)?", label) for label in new)
        assert len(set(old)) == len(set(new))
        assert set(old) - set(new) <= changes.keys()
