import json

import numpy as np
import pytest
from typer.testing import CliRunner

from layla_ref.analysis.findings import analyse
from layla_ref.cli.main import app
from layla_ref.errors import InputError
from layla_ref.games.load import LoadGame
from layla_ref.games.normal_form import LabelledGame


def layla(*arguments):
    return CliRunner().invoke(app, ["analyse", *map(str, arguments)], catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("game.csv", "a,b,u,v\nx,x,1,0\nx,y,1,0\ny,x,2,2\ny,y,1,0"),
        ("game.nfg", 'NFG 1 R "" { "" "" } { 2 2 } 1 0 2 2 1 0 1 0'),
        ("game.toml", '[game]\nkind = "load"\nplayers = 2\nresources = 1\nvalue = 4\ncost = 1'),
    ],
)
def test_every_kind_of_file(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    found = json.loads(layla(tmp_path / name, "--json", "--optimism", 0))
    assert (found["actions"], found["optimism"]) == ([2, 2], 0)
    assert found["pure_equilibria"][:2] == [[0, 1], [1, 0]]
    assert found["strict_equilibria"] == ([] if name == "game.toml" else [[1, 0]])


def test_the_largest_preset():
    assert json.loads(layla("load-50x5", "--json"))["strict_equilibria"] == [[31] * 50]
    text = layla("load-50x5")
    assert "Strict equilibria: 1\n  players on each resource: 50\n" in text
    assert "OPT (the alpha-core): not computed, as the table has over 6,000,000 payoffs" in text
    assert "every player: r0+r1+r2+r3+r4 (strictly)" in text


def test_a_bad_file_is_bad_input(tmp_path):
    (tmp_path / "game.nfg").write_text("NFG")
    with pytest.raises(InputError, match=r"game\.nfg: line 1"):
        layla(tmp_path / "game.nfg")


def test_names_stay_text_and_can_be_told_apart():
    labels = [["same", "same", ""], ["[red]\x1b[2J", "x" * 99, "two\nlines"]]
    text = str(analyse(LabelledGame(np.zeros((3, 3, 2)), "\a", ["", "1"], labels)))
    assert text.startswith(
        "\\x07 (3 x 3)\n"
        "  #0: same#0, same#1, #2\n"
        f"  player 1: [red]\\x1b[2J, {'x' * 21}...#1, two lines\n"
    )
    assert "Pure equilibria: 9\n" in text
    assert "  ... (more with --json)\n\nStrict equilibria: none\n" in text


@pytest.mark.parametrize(
    ("game", "part"),
    [
        (LoadGame(2, 2, 4, (1, 9)), "players on the resources in turn: 1 or 2, 0\n"),
        (LoadGame(2, 1, 4, 1), "every player: r0 (weakly)"),
        (LoadGame(2, 1), "        none  r0\n  none  0.00  0.00\n  r0    1.00  0.00"),
        (LoadGame(100, 11), "Gain models: not computed, as a player has over 1,024 actions"),
        (LoadGame(100, 11), "(all Pareto-optimal): 1.00000e+22"),
    ],
)
def test_load_games_are_described_by_their_loads(game, part):
    assert part in str(analyse(game))


def test_a_grid_of_single_numbers_is_read_once_it_is_declared(tmp_path):
    (tmp_path / "grid.csv").write_text(",heads,tails\nheads,1,-1\ntails,-1,1")
    with pytest.raises(InputError, match="--payoffs zero-sum"):
        layla(tmp_path / "grid.csv")
    assert "Pure equilibria: none" in layla(tmp_path / "grid.csv", "--payoffs", "zero-sum")
    assert "Pure equilibria: 2" in layla(tmp_path / "grid.csv", "--payoffs", "common")
    with pytest.raises(InputError, match="must be one of zero-sum, symmetric, common"):
        layla(tmp_path / "grid.csv", "--payoffs", "mine")
    with pytest.raises(InputError, match="only for a CSV grid"):
        layla("load-2x2", "--payoffs", "common")
