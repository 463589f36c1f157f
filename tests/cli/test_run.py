"""``layla run``, ``explain``, ``init`` and ``schema``."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import jsonschema
import pytest
from typer.testing import CliRunner

from layla_ref import InputError, Settings, Simulation, load, load_agents, load_sweep
from layla_ref.cli.main import app
from layla_ref.experiments.config.presets import PRESETS
from tests.experiments.support import GAME, rounds_seen, written

SHORT = ("load-2x2", "--rounds", "6", "--seeds", "2")


@pytest.fixture(autouse=True)
def _in_a_new_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def layla(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_a_run_prints_its_table_and_draws_its_plots():
    shown = layla("run", *SHORT)
    assert re.search(r"random line +56\.25 +0\.33", shown.stdout)
    assert "100%" in shown.stderr
    drawn = {file.stem for file in Path("results/load-2x2").glob("*.png")}
    assert drawn >= {"cumulative", "score", "load", "layers"}


def test_json_is_one_document_and_its_results_can_be_explained():
    document = json.loads(layla("run", *SHORT, "--json", "--no-plots", "--out", "here").stdout)
    assert document["rounds"] == 6
    assert [(run["seed"], len(run["final_payoffs"])) for run in document["runs"]] == [
        (0, 2),
        (1, 2),
    ]
    last_two = [
        json.loads(layla("explain", "here", "--round", number, "--seed", "1", "--json").stdout)
        for number in "56"
    ]
    assert sum(each["payoff"] for each in last_two) / 2 == document["runs"][1]["final_payoffs"][0]


def test_the_same_command_resumes_a_stopped_run_but_never_reuses_a_complete_one(monkeypatch):
    def interrupt(simulation):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Simulation, "step", interrupt)
        assert layla("run", *SHORT).exit_code == 130
    assert "Carrying on in" in layla("run", *SHORT, "--no-plots").stderr
    layla("run", *SHORT, "--no-plots")
    assert sorted(file.parent.name for file in Path().glob("results/*/results.json")) == [
        "load-2x2",
        "load-2x2-2",
    ]


def test_a_directory_is_finished_as_it_was_begun_and_agents_can_be_kept(monkeypatch):
    rounds_seen(monkeypatch, stop_at=3)
    assert layla("run", *SHORT, "--out", "here").exit_code == 130
    document = json.loads(layla("run", "here", "--json", "--no-plots", "--keep-agents").stdout)
    assert (document["rounds"], load_agents("here").rounds) == (6, [6, 6])


def test_a_name_stays_text_and_stays_inside_results(tmp_path):
    text = f'name = "../[red]\\u001b"\nrounds = 2\n{GAME}[[agents]]\nkind = "random"'
    shown = layla("run", str(written(tmp_path, text)), "--no-plots")
    assert r"../[red]\x1b" in shown.stdout
    assert r"../[red]\x1b" in shown.stderr
    assert Path("results/red/results.json").exists()


def test_init_writes_the_defaults_and_never_overwrites():
    layla("init")
    file = Path("experiment.toml")
    assert load(file).kinds[0].settings == Settings()
    with pytest.raises(InputError, match="exists already"):
        layla("init")
    file.write_text(re.sub(r"(?m)^# ", "", file.read_text()))
    assert load_sweep(file)[-1].kinds[0].settings == Settings(compromise=1)


def test_a_failed_init_leaves_no_file(monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(OSError, match=r"experiment\.toml"):
        layla("init")
    assert not any(Path().iterdir())


def test_the_schema_accepts_good_files_and_finds_mistakes():
    schema = json.loads(layla("schema").stdout)
    jsonschema.Draft202012Validator.check_schema(schema)
    valid = jsonschema.Draft202012Validator(schema).is_valid
    layla("init")
    assert valid(tomllib.loads(re.sub(r"(?m)^# ", "", Path("experiment.toml").read_text())))
    assert all(valid(tomllib.loads(file.read_text())) for file in PRESETS.values())
    for mistake in ("player = 1", '[[agents]]\nkind = "layla"\ndialect = "x"', "[noise]\nall = 1"):
        assert not valid(tomllib.loads(GAME + mistake))


def test_help_loads_no_heavy_library():
    heavy = "{'numpy', 'pydantic', 'torch', 'matplotlib'}"
    code = f"import sys, layla_ref.cli.main; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
