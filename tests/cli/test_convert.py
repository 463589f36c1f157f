import pytest
from typer.testing import CliRunner

from layla_ref.cli.main import app
from layla_ref.errors import InputError
from layla_ref.formats.files import read_game


def layla(*arguments):
    return CliRunner().invoke(app, ["convert", *map(str, arguments)], catch_exceptions=False)


def test_names_carry_over_and_nothing_is_overwritten_unasked(tmp_path):
    source, target = tmp_path / "game.csv", tmp_path / "game.nfg"
    source.write_text("Ann,u\nstay,1\ngo,2")
    assert layla(source, target).exit_code == 0
    with pytest.raises(InputError, match="exists"):
        layla("load-2x2", target)
    assert read_game(target).action_labels == (("stay", "go"),)
    layla("load-2x2", target, "--overwrite")
    assert read_game(target).action_counts == (4, 4)


def test_a_name_that_had_to_change_is_reported(tmp_path):
    source, target = tmp_path / "game.csv", tmp_path / "game.nfg"
    source.write_text("Ann,u\ncafé,1\npub,2", encoding="utf-8")
    assert "'café' became 'cafe'" in layla(source, target).stderr
    assert "became" not in layla(source, target, "--overwrite", "--no-labels").stderr
    assert "{ 2 }" in target.read_text()
