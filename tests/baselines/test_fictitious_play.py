from collections import defaultdict
from statistics import fmean

import numpy as np
import pytest

from layla_ref.baselines import FictitiousPlay
from layla_ref.games.load import LoadGame
from tests.baselines.play import BIASED_PENNIES, PENNIES, Record, mixed, played, uniform_on_best

pytestmark = pytest.mark.clause("FP-1", "FP-2")


@pytest.mark.parametrize("memory", ["joint", "none"])
def test_it_follows_the_specification(memory):
    kind = FictitiousPlay(memory=memory, exploration=0.4, decay=50, optimism=0.8, warmup=3)
    record, samples = Record(kind, 80), defaultdict(list)
    for t in range(1, 80):
        samples[record.own[t], record.profile(t)].append(record.payoff[t])
        if t >= 3:
            past = [record.profile(earlier) for earlier in range(1, t + 1)]
            values = [
                fmean(fmean(samples[action, profile] or [record.origin]) for profile in past)
                for action in range(3)
            ]
            assert record.follows(t, mixed(uniform_on_best(values), 0.4 * 50 / (50 + t - 3)))


@pytest.mark.parametrize(("game", "equilibrium"), [(PENNIES, 1 / 2), (BIASED_PENNIES, 1 / 3)])
def test_the_frequencies_of_play_near_the_mixed_equilibrium(game, equilibrium):
    joint, _ = played(game, [FictitiousPlay()] * 2, 3000, range(10))
    assert np.abs((joint == 0).mean(axis=0) - equilibrium).max() < 0.03


def test_it_finds_a_dominant_action():
    joint, _ = played(
        LoadGame(2, 2), [FictitiousPlay(exploration=0, warmup=200)] * 2, 220, range(9)
    )
    assert (joint[200:] == 3).all()
