"""One forced deviation, worked by hand for scripted agents."""

import numpy as np
import pytest

from layla_ref import (
    Constant,
    Experiment,
    InputError,
    TitForTat,
    plots,
    prisoners_dilemma,
    probe,
    train,
)
from layla_ref.games.classic import bertrand

DILEMMA = prisoners_dilemma()
(REWARD, SUCKER), (TEMPTATION, _) = DILEMMA.table[..., 0]


def trained(game, agents):
    return train(Experiment(game, agents, rounds=3, seeds=3))


def test_tit_for_tat_takes_back_what_a_defection_gained():
    found = probe(trained(DILEMMA, [Constant(0), TitForTat()]), DILEMMA, before=1, after=2)
    assert found.undisturbed.actions[0].tolist() == [[0, 0]] * 4
    assert found.disturbed.actions[0].tolist() == [[0, 0], [1, 0], [0, 1], [0, 0]]
    assert found.immediate_gain.mean == TEMPTATION - REWARD
    assert found.later_gain.mean == SUCKER - REWARD
    assert found.total_gain.mean == TEMPTATION + SUCKER - 2 * REWARD
    assert "Another agent changed its play in 3 of them" in str(found)
    assert plots.deviation(found).axes[0].get_ylabel() == "share of actions changed"


@pytest.mark.parametrize(("action", "price"), [(None, 3), (1, 1), ("Price 2", 2)])
def test_the_default_deviation_undercuts_by_one_step(action, price):
    game = bertrand()
    found = probe(trained(game, Constant(4)), game, seat=1, action=action, before=0, after=1)
    assert found.disturbed.actions[0].tolist() == [[4, price], [4, 4]]
    top, _ = plots.deviation(found).axes
    assert (top.get_ylabel(), top.lines[0].get_ydata().tolist()) == ("mean price", [price, 4])


def test_each_seed_deviates_in_its_own_way_and_otherwise_has_the_same_draws():
    agents = train(Experiment(DILEMMA, "random", rounds=1, seeds=8))
    found = probe(agents, DILEMMA, before=2, after=3)
    assert len(np.unique(found.disturbed.actions[:, 2, 0])) == 2
    assert np.argwhere(found.differs).tolist() == [[seed, 2, 0] for seed in range(8)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seat": 2}, "no seat 2"),
        ({"action": 2}, "no action 2"),
        ({"action": "defekt"}, "did you mean 'defect'"),
        ({"after": 0}, "after at least 1"),
    ],
)
def test_a_probe_that_does_not_fit_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        probe(trained(DILEMMA, "random"), DILEMMA, **options)
