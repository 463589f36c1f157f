"""Whatever goes wrong outside the program ends in one message, and in a status of its own."""

import io
import os
import sys
import warnings

import pytest
import torch

from layla_ref import CustomAgent, Experiment, LoadGame, RunError, Simulation, run
from layla_ref.cli.main import main
from tests.experiments.support import GAME, written

RANDOM = f'rounds = 3\nseeds = 1\n{GAME}[[agents]]\nkind = "random"\n'


@pytest.fixture
def status_of(tmp_path, monkeypatch):
    def status(text):
        arguments = [str(written(tmp_path, text)), "--out", str(tmp_path / "out"), "--no-plots"]
        monkeypatch.setattr(sys, "argv", ["layla", "run", *arguments])
        monkeypatch.setattr(warnings, "formatwarning", warnings.formatwarning)
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code

    return status


@pytest.mark.parametrize("allocate", [lambda: bytearray(2**60), lambda: torch.empty(2**58)])
def test_too_little_memory_has_status_3(status_of, allocate, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(Simulation, "step", lambda simulation: allocate())
        assert status_of(RANDOM) == 3
    last = capsys.readouterr().err.splitlines()[-1]
    assert last.startswith("error: there is too little memory")
    assert "The same command carries on" in last
    assert status_of(RANDOM) == 0


def test_a_failed_write_names_its_file(status_of, monkeypatch, capsys):
    def fail(*arguments, **options):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("numpy.savez", fail)
    assert status_of(RANDOM) == 3
    assert "ended.npz'. The same command carries on" in capsys.readouterr().err


def test_bad_input_has_status_2(status_of):
    assert status_of("rounds = ") == 2


def test_a_name_that_the_code_page_lacks_is_written_as_an_escape(status_of, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written_out := io.BytesIO(), "cp1252"))
    assert status_of(RANDOM + 'name = "Łukasz é"') == 0
    assert r"\u0141ukasz é" in written_out.getvalue().decode("cp1252")


def test_a_dead_worker_is_one_error():
    experiment = Experiment(
        LoadGame(2, 2), CustomAgent(lambda seat: os._exit(1)), rounds=2, seeds=2
    )
    with pytest.raises(RunError, match="a worker process died"):
        run(experiment, jobs=2)
