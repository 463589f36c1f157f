import runpy
from pathlib import Path

from layla_ref.experiments.config.loading import load
from layla_ref.simulation import Simulation
from tests.site.examples import examples

DOCS = Path(__file__).parents[2] / "docs"


def test_the_script_with_own_classes_runs(capsys):
    runpy.run_path(str(DOCS / "examples/own_agent.py"), run_name="__main__")
    assert "TitForTat" in capsys.readouterr().out


def test_the_guides_entry_points_seat_those_classes(tmp_path, monkeypatch):
    page = DOCS / "how-to/own-agent.md"
    declared = page.read_text(encoding="utf-8").split("```toml\n")[1].split("```")[0]
    (package := tmp_path / "mine-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: mine\nVersion: 1\n")
    installed = declared.replace("project.entry-points.", "").replace('"', "")
    (package / "entry_points.txt").write_text(installed)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(DOCS / "examples")
    (file,) = (block for block in examples(page) if block.mark == "file")
    (tmp_path / "own.toml").write_text(file.text)
    experiment = load(tmp_path / "own.toml")
    agent, layla = experiment.kinds
    assert (agent.name, agent.options) == ("TitForTat", {"forgiveness": 0.1})
    assert (layla.utility.name, layla.strategy.name) == ("LastPayoff", "LastSequel")
    assert Simulation(experiment.game, experiment.kinds, [0]).step().joint[0, 0] == 0
