import numpy as np
import pytest

from layla_ref.errors import InputError
from layla_ref.formats import files
from layla_ref.formats.files import read_game, write_nfg
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import FunctionGame, LabelledGame, payoff_table


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("game.NFG", 'NFG 1 R "" { "Zoë" }\n{ 2 }\n1 2\n'),
        ("game.Csv", "Zoë,u\na,1\nb,2\n"),
        ("game.tsv", "Zoë\tu\na\t1\nb\t2\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_byte_order_marks_and_line_ends(tmp_path, name, text, newline):
    (tmp_path / name).write_text(text, encoding="utf-8-sig", newline=newline)
    game = read_game(tmp_path / name)
    assert (game.player_names, game.table.tolist()) == (("Zoë",), [[1], [2]])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("game.xlsx", b"", "ends in .nfg or .csv"),
        ("game.csv", "a,u\nCafé,1".encode("cp1252"), "line 2: not UTF-8 text"),
        ("game.csv", "a,u\nx,1".encode("utf-16"), "line 1: not UTF-8 text"),
        ("game.nfg", b"\nNFG 2", "line 2: expected format version 1"),
        ("game.nfg", None, "No such file"),
    ],
)
def test_errors_name_the_file(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_game(tmp_path / name)


def test_a_file_past_the_limit_is_not_read(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limited to 100 MB"):
        read_game(tmp_path / "huge.csv")


@pytest.mark.parametrize(
    "game", [LoadGame(3, 2), FunctionGame((2, 3), lambda joint: (joint[0] / 7, -joint[1]))]
)
def test_any_small_game_is_written_exactly(tmp_path, game):
    write_nfg(game, tmp_path / "game.nfg")
    assert np.array_equal(read_game(tmp_path / "game.nfg").table, payoff_table(game))
    assert [file.name for file in tmp_path.iterdir()] == ["game.nfg"]


def test_what_is_written(tmp_path):
    game = LabelledGame([[(1, 0.5)], [(-2, 1e-7)]], 'Ann\'s "game"', "AB", ["ud", "l"], "note")
    write_nfg(game, tmp_path / "game.nfg")
    assert (tmp_path / "game.nfg").read_bytes().decode() == (
        'NFG 1 R "Ann\'s \\"game\\"" { "A" "B" }\n'
        '{\n{ "u" "d" }\n{ "l" }\n}\n"note"\n\n1 0.5\n-2 1e-07\n'
    )


def test_a_file_is_replaced_only_on_request_and_only_by_a_whole_one(tmp_path):
    file = tmp_path / "game.nfg"
    file.write_text("mine")
    with pytest.raises(InputError, match="exists"):
        write_nfg(LoadGame(2, 1), file)
    with pytest.raises(InputError, match="limited to"):
        write_nfg(LoadGame(50, 5), file, overwrite=True)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]
    write_nfg(LoadGame(2, 1), file, overwrite=True)
    assert read_game(file).action_counts == (2, 2)


@pytest.mark.parametrize(
    ("name", "message"), [("game.csv", "must end in .nfg"), ("no/game.nfg", "no directory")]
)
def test_a_bad_target_is_refused(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        write_nfg(LoadGame(2, 1), tmp_path / name)
