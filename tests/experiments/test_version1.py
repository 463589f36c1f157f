"""What release 1.0 stored still opens, replays and resumes. That release made the samples."""

import json
import shutil
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from layla_ref import (
    Deceiver,
    Experiment,
    InputError,
    Layla,
    Settings,
    explain,
    load,
    load_sweep,
    prisoners_dilemma,
    read_experiments,
    read_results,
    run,
    run_sweep,
)
from layla_ref.experiments.running.directory import claim_next
from layla_ref.experiments.running.plan import Plan
from layla_ref.settings import VERSION_1
from tests.experiments.support import GAME, rounds_seen, written

SAMPLES = Path(__file__).with_name("version1")
DEFAULTS = SAMPLES / "defaults"

pytestmark = pytest.mark.filterwarnings("ignore:.*release 1.0")


def assert_plays_as_stored(results, folder):
    (stored,) = read_results(folder)
    for name in ("action", "payoff", "final_payoff", "decisions", "first_decision"):
        np.testing.assert_array_equal(getattr(results.record, name), getattr(stored.record, name))


@pytest.mark.parametrize("name", ["", "learners", "defaults"])
def test_results_open_and_print(name):
    (stored,) = read_results(SAMPLES / name / "complete")
    assert stored.experiment.name in str(stored)
    assert len(stored.to_pandas("history")) == stored.record.action.size


def test_results_replay_with_the_settings_of_their_time():
    (experiment,) = read_experiments(DEFAULTS / "complete")
    (stored,) = read_results(DEFAULTS / "complete")
    assert experiment.kinds[0] == Layla(Settings(**VERSION_1))
    assert explain(experiment, 330, recorded=stored).played == stored.record.action[0, -1].tolist()


def test_ended_batches_and_checkpoints_are_used(tmp_path, monkeypatch):
    folder, seen = (
        shutil.copytree(SAMPLES / "interrupted", tmp_path / "o"),
        rounds_seen(monkeypatch),
    )
    assert_plays_as_stored(run(load(SAMPLES / "study.toml"), folder), SAMPLES / "complete")
    assert seen == [*range(seen[0], 12)]
    assert seen[0] > 0


def from_python():
    inner = Layla(Settings(min_exploration=5, max_exploration=5, memory=8))
    kinds = [Layla(), Deceiver(inner, 320, 1)]
    return Experiment(prisoners_dilemma(), kinds, rounds=330, seeds=1, history=3, name="study")


@pytest.mark.parametrize("way", ["file", "python", "directory"])
def test_the_same_request_carries_on_with_the_old_defaults(tmp_path, monkeypatch, way):
    folder = shutil.copytree(DEFAULTS / "interrupted", tmp_path / "out")
    if way == "python":  # Python names the deceiver's action, which a file may leave out
        plan = (folder / "experiment.json").read_text()
        written(folder, plan.replace('"action": null', '"action": 1'), "experiment.json")
    ways = {"file": lambda: load(DEFAULTS / "study.toml"), "python": from_python}
    experiment = ways.get(way, lambda: read_experiments(folder)[0])()
    seen = rounds_seen(monkeypatch)
    results = run(experiment, folder)
    assert seen == [*range(290, 330)]
    assert_plays_as_stored(results, DEFAULTS / "complete")
    assert results.experiment.agents[0].items() >= VERSION_1.items()
    software = json.loads((folder / "results.json").read_text())["software"]
    assert software[0] == json.loads((folder / "experiment.json").read_text())["versions"]
    assert_plays_as_stored(run(experiment, folder), DEFAULTS / "complete")
    assert len(seen) == 40


@pytest.mark.parametrize("line", ["compromise = 1.0", "delta = 0.5", 'utility = "exact"'])
def test_a_value_that_the_user_has_since_written_is_another_experiment(tmp_path, line):
    folder = shutil.copytree(DEFAULTS / "interrupted", tmp_path / "out")
    text = (DEFAULTS / "study.toml").read_text().replace('"layla"\n', f'"layla"\n{line}\n')
    with pytest.raises(InputError, match=r"another experiment .*differs in agents"):
        run(load(written(tmp_path, text)), folder)
    with pytest.raises(InputError, match="another experiment"):
        run(replace(load(DEFAULTS / "study.toml"), rounds=331), folder)


@pytest.mark.parametrize(("options", "is_same"), [({}, True), ({"seeds": 9}, False)])
def test_a_preset_carries_on_as_it_was_then(tmp_path, options, is_same):
    folder = shutil.copytree(SAMPLES / "preset", tmp_path / "load-10x5")
    with claim_next(tmp_path, Plan(load_sweep("load-10x5", **options), {})) as directory:
        (planned,) = directory.plan.descriptions
        assert (directory.folder == folder) == is_same
        assert ((planned.rounds, planned.agents[0]["ranks"]) == (3000, 32)) == is_same


def test_a_run_with_the_old_reciprocal_agent_starts_again(tmp_path, monkeypatch):
    folder = shutil.copytree(SAMPLES / "learners" / "interrupted", tmp_path / "out")
    experiments, seen = read_experiments(folder), rounds_seen(monkeypatch)
    with pytest.warns(UserWarning, match="played again"):
        (resumed,) = run_sweep(experiments, folder)
    assert seen == [*range(60)]
    assert np.array_equal(resumed.record.action, run(*experiments).record.action)


def test_a_checkpoint_of_every_other_learner_resumes(tmp_path, monkeypatch):
    folder = shutil.copytree(SAMPLES / "rivals" / "interrupted", tmp_path / "out")
    seen = rounds_seen(monkeypatch)
    (resumed,) = run_sweep(read_experiments(folder), folder)
    assert_plays_as_stored(resumed, SAMPLES / "rivals" / "complete")
    assert seen == [*range(40, 60)]


def test_retired_settings_of_the_reciprocal_agent_still_load(tmp_path):
    text = GAME + '[[agents]]\nkind = "reciprocal"\n'
    plain = load(written(tmp_path, text)).kinds
    with warnings.catch_warnings(action="error"):
        assert load(written(tmp_path, text + "turns = true")).kinds == plain
    with pytest.warns(UserWarning, match="no longer has 'turns'"):
        assert load(written(tmp_path, text + "turns = false")).kinds == plain
