from dataclasses import replace

import numpy as np
import pytest

from layla_ref.agent import Layla
from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.running.runner import train
from layla_ref.extensions.controls import true_gains
from layla_ref.games.load import LoadGame
from layla_ref.reproduction.evidence import Point
from layla_ref.reproduction.kept_agents import correlation, s1_correlation
from layla_ref.settings import Settings


def test_correlation_is_pearsons_and_0_for_a_constant():
    x, y = np.random.default_rng(0).random((2, 9))
    found = correlation(np.stack([x, np.full(9, 0.1)]), y)
    assert found == pytest.approx([np.corrcoef(x, y)[0, 1], 0])


@pytest.mark.parametrize("by_action", [False, True])
def test_an_s1_that_is_the_truth_correlates_fully_and_its_reverse_negatively(tmp_path, by_action):
    game = LoadGame(3, 2)
    experiment = Experiment(game, Layla(Settings(ranks=2)), rounds=2, seeds=2)
    agents, gains = train(experiment), true_gains(game)(1, 0, 1.0)
    truth = np.stack([gains, 1 - gains], axis=-1)
    arrays = {
        name: np.broadcast_to(truth if name.startswith("0.") else 1 - truth, leaf.shape)
        for name, leaf in agents.arrays.items()
        if ".s1.p" in name
    }
    replace(agents, arrays={**agents.arrays, **arrays}).save(tmp_path / "agents.npz")
    found = s1_correlation(Point(None, "", experiment, tmp_path), by_action)
    assert found == pytest.approx([1, -1])
