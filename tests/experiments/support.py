"""Small experiments, and a comparison of results."""

import numpy as np
import pytest

from layla_ref import Layla, Settings, Simulation, run
from layla_ref.batch.state import flatten

BRIEF = {
    "min_exploration": 10,
    "max_exploration": 10,
    "error_window": 5,
    "profile_evidence": 1,
    "profile_threshold": 0.01,
    "compromise": 1.0,
    "randomisation": 0.05,
}
HASTY = Layla(Settings(**BRIEF))
"""It reaches its social layer within a few dozen rounds."""

HASTY_KEYS = "".join(f"{key} = {value}\n" for key, value in BRIEF.items())
GAME = '[game]\nkind = "load"\nplayers = 3\nresources = 2\n'


def written(folder, text, name="study.toml"):
    file = folder / name
    file.write_bytes(text.encode())
    return file


def rounds_seen(monkeypatch, stop_at=None):
    """A list that gets the rounds played before each step. Ctrl-C comes once, at ``stop_at``."""
    step, seen = Simulation.step, []

    def counted(simulation):
        seen.append(simulation.rounds_played)
        if len(seen) == stop_at:
            raise KeyboardInterrupt
        return step(simulation)

    monkeypatch.setattr(Simulation, "step", counted)
    monkeypatch.setattr("layla_ref.experiments.running.playing._PLAY_PER_SAVE", 0)
    return seen


def stopped_after(steps, monkeypatch, experiment, out):
    """Run until Ctrl-C comes at some step. Give the rounds at which all steps are taken."""
    seen = rounds_seen(monkeypatch, steps)
    with pytest.raises(KeyboardInterrupt):
        run(experiment, out, checkpoint_seconds=0)
    return seen


def assert_same_play(first, second):
    """Every recorded action, payoff and decision is equal, and the errors agree to rounding."""
    assert first.seeds == second.seeds
    others = flatten(second.record)
    for name, array in flatten(first.record).items():
        if name.endswith("error"):
            np.testing.assert_allclose(array, others[name], rtol=1e-9, err_msg=name)
        else:
            np.testing.assert_array_equal(array, others[name], err_msg=name)
