"""Stored work is used again only where the code and the values behind it are the same."""

import json
import os
import subprocess
import sys
import tracemalloc
from dataclasses import replace
from functools import cache, partial
from types import ModuleType

import numpy as np
import pytest

from layla_ref import (
    Constant,
    Experiment,
    FunctionGame,
    InputError,
    Layla,
    LoadGame,
    Settings,
    TableGame,
    load,
    read_results,
    run,
    run_sweep,
)
from layla_ref.experiments.config.description import describe, versions
from layla_ref.experiments.running import batches, playing, provenance
from layla_ref.experiments.running.provenance import user_code_digest
from tests.experiments.support import GAME, assert_same_play, rounds_seen, stopped_after, written

SMALL = Experiment(LoadGame(2, 2), "random", rounds=10, seeds=2)

AGENT = """
import json
from dataclasses import dataclass
from functools import cache, cached_property

LEVEL = 1

@cache
def helper(level):
    return level + 0

@dataclass
class Agent:
    seat: object
    rounds: int = 0
    extra = 0

    @property
    def choice(self):
        return helper(LEVEL) + self.extra + self.zero if "a" in {"a", "b", "c"} else 0

    @cached_property
    def zero(self): return 0
    def act(self): return self.choice
    def observe(self, joint, payoff): self.rounds += 1
    def save(self): return json.dumps(self.rounds)
    def load(self, saved): self.rounds = json.loads(saved)
"""


def with_agent(text, monkeypatch):
    module = ModuleType("mine")
    monkeypatch.setitem(sys.modules, "mine", module)
    exec(text, vars(module))
    return replace(SMALL, agents=module.Agent)


def test_unchanged_code_of_a_user_resumes_and_its_results_are_read_again(tmp_path, monkeypatch):
    seen = stopped_after(7, monkeypatch, with_agent(AGENT, monkeypatch), tmp_path)
    for _ in range(2):
        run(with_agent("# A comment changes nothing.\n" + AGENT, monkeypatch), tmp_path)
    assert seen[7:] == [6, 7, 8, 9]


@pytest.mark.parametrize(
    "edit",
    [
        ("LEVEL = 1", "LEVEL = 2"),
        ("level + 0", "level + 1"),
        ("extra = 0", "extra = 1"),
        ("self): return 0", "self): return 1"),
        ("return self.choice", "return 2"),
    ],
)
def test_an_edited_agent_starts_again_and_old_results_are_refused(tmp_path, monkeypatch, edit):
    stopped_after(7, monkeypatch, with_agent(AGENT, monkeypatch), tmp_path)
    with pytest.warns(UserWarning, match="code that played them has changed"):
        results = run(with_agent(AGENT.replace(*edit), monkeypatch), tmp_path)
    assert (results.record.action == 2).all()
    with pytest.raises(InputError, match="may have changed"):
        run(with_agent(AGENT, monkeypatch), tmp_path)


def test_ended_batches_of_an_older_payoff_function_are_played_again(tmp_path, monkeypatch):
    def sweep(bonus):
        game = FunctionGame([2] * 20, lambda joint: [0 if any(joint) else bonus] * 20)
        return [Experiment(game, Constant(0), rounds=rounds, seeds=1) for rounds in (3, 6)]

    rounds_seen(monkeypatch, stop_at=5)
    with pytest.raises(KeyboardInterrupt):
        run_sweep(sweep(1), tmp_path)
    with pytest.warns(UserWarning, match="played again"):
        assert [each.final_payoffs.mean() for each in run_sweep(sweep(5), tmp_path)] == [5, 5]


def digest(function):
    experiment = replace(SMALL, game=FunctionGame((2, 2), function))
    return user_code_digest(experiment, describe(experiment))


def test_every_value_that_a_function_can_reach_counts():
    def functions(value):
        table, module = np.full(2, value), ModuleType("helpers")
        module.VALUE = value

        class Payer:
            def pay(self, joint):
                return self.payoffs

        payer = Payer()
        payer.payoffs = [value] * 2
        return [
            lambda joint: table,
            lambda joint, value=value: (value, value),
            lambda joint: (module.VALUE, 0),
            partial(lambda value, joint: (value, 0), value),
            cache(lambda joint: (value, 0)),
            payer.pay,
        ]

    for first, same, other in zip(functions(1), functions(1), functions(2), strict=True):
        assert digest(first) == digest(same) != digest(other)


def test_the_code_of_a_subclass_of_a_table_counts():
    def digest_with(bonus):
        class Generous(TableGame):
            def payoffs(self, joint):
                return super().payoffs(joint) + bonus

        experiment = replace(SMALL, game=Generous(np.zeros((2, 2, 2))))
        return user_code_digest(experiment, describe(experiment))

    assert digest_with(1) == digest_with(1) != digest_with(2)


def test_code_that_reads_from_outside_is_never_taken_for_the_same(tmp_path):
    name, unwritable = str(written(tmp_path, "1 2")), (number for number in ())
    for function in (
        lambda joint: np.loadtxt(name),
        lambda joint: [len(os.environ)] * 2,
        lambda joint: (0, bool(unwritable)),
    ):
        assert digest(function) != digest(function)


def test_the_digest_is_the_same_in_another_process(tmp_path):
    script = f"""{AGENT}
import layla_ref as layla
from layla_ref.experiments.running.plan import Plan
print(Plan([layla.Experiment(layla.LoadGame(2, 2), Agent)], {{}}).user_code[0])"""
    command = [sys.executable, written(tmp_path, script, "script.py")]
    first, second = (
        subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second


def test_an_edited_installed_agent_is_noticed(tmp_path, monkeypatch):
    (info := tmp_path / "mine-1.dist-info").mkdir()
    written(info, "Name: mine\nVersion: 1\n", "METADATA")
    written(info, "[layla_ref.agents]\nmine = mine:Agent\n", "entry_points.txt")
    monkeypatch.syspath_prepend(tmp_path)
    file = written(tmp_path, f'rounds = 3\n{GAME}[[agents]]\nkind = "mine"\nname = "x"')
    with_agent(AGENT, monkeypatch)
    run(load(file), tmp_path / "out")
    assert json.loads((tmp_path / "out/results.json").read_text())["software"][0]["mine"] == "1"
    with_agent(AGENT.replace("LEVEL = 1", "LEVEL = 2"), monkeypatch)
    with pytest.raises(InputError, match="may have changed"):
        run(load(file), tmp_path / "out")


def test_an_edit_of_this_package_is_noticed(tmp_path, monkeypatch):
    seen = stopped_after(7, monkeypatch, SMALL, tmp_path)
    monkeypatch.setattr(provenance, "SOURCE", "edited")
    with pytest.warns(UserWarning, match="played again"):
        run(SMALL, tmp_path)
    assert seen[7:] == [*range(10)]


def test_results_name_every_version_that_took_part(tmp_path, monkeypatch):
    older = {**versions(), "numpy": "an older one"}
    with monkeypatch.context() as patch:
        patch.setattr(playing, "versions", lambda: older)
        stopped_after(7, patch, SMALL, tmp_path)
    run(SMALL, tmp_path)
    assert json.loads((tmp_path / "results.json").read_text())["software"] == [older, versions()]


def test_resuming_takes_no_more_memory_than_an_unbroken_run(tmp_path, monkeypatch):
    large = Experiment(LoadGame(2, 5), Layla(Settings(ranks=1024)), rounds=4, seeds=1)
    stopped_after(3, monkeypatch, large, tmp_path)
    peaks = []
    for out in (tmp_path, None):
        tracemalloc.start()
        run(large, out)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[0] < 1.1 * peaks[1]


def test_a_saved_batch_that_no_longer_fits_is_played_in_smaller_ones(tmp_path, monkeypatch):
    seen = stopped_after(7, monkeypatch, SMALL, tmp_path)
    with pytest.warns(UserWarning, match="larger than the memory limit"):
        results = run(SMALL, tmp_path, memory_gb=1e-4)
    assert seen[7:] == [*range(10)] * 2
    assert_same_play(results, run(SMALL))


def test_newer_and_damaged_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 1)
    stopped_after(15, monkeypatch, SMALL, tmp_path)
    (ended,) = tmp_path.glob("checkpoints/*.ended.npz")
    ended.write_bytes(ended.read_bytes()[:200])
    with pytest.raises(InputError, match=r"ended\.npz: the file is damaged.*delete it"):
        run(SMALL, tmp_path)
    ended.unlink()
    run(SMALL, tmp_path)
    written(tmp_path, "PK", "record.npz")
    with pytest.raises(InputError, match=r"record\.npz: the file is damaged"):
        read_results(tmp_path)
    written(tmp_path, json.dumps({"version": 3}), "results.json")
    with pytest.raises(InputError, match=r"results\.json: this is version 3"):
        read_results(tmp_path)
