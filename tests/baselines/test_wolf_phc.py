from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from layla_ref.baselines import WolfPhc
from layla_ref.baselines.wolf_phc import hill_climb
from layla_ref.simulation import Simulation
from tests.baselines.play import BIASED_PENNIES, Record, mixed, uniform_on_best


@pytest.mark.clause("WOLF-1")
@given(
    st.lists(st.tuples(st.floats(0.001, 1), st.booleans()), min_size=1, max_size=5),
    st.floats(0, 5),
)
def test_a_climb_keeps_a_distribution_and_moves_it_to_the_top_actions(actions, step):
    weights, top = map(np.array, zip((1.0, True), *actions, strict=True))
    policy = weights / weights.sum()
    new = hill_climb(policy, top, np.array(step))
    assert new.min() >= 0
    assert new.sum() == pytest.approx(1)
    assert np.where(top, new >= policy, new <= policy).all()


@pytest.mark.clause("WOLF-1", "WOLF-2")
@pytest.mark.parametrize("memory", ["joint", "own", "none"])
def test_it_follows_the_specification(memory):
    rates = {"learning_rate": 0.3, "discount": 0.6, "exploration": 0.4, "win_rate": 0.1}
    record = Record(WolfPhc(memory=memory, lose_ratio=3, decay=50, warmup=5, **rates), 300)
    q = defaultdict(lambda: np.full(3, record.origin / (1 - 0.6)))
    policy, sums, visits = defaultdict(lambda: np.full(3, 1 / 3)), Counter(), Counter()
    for age, t in enumerate(record.responses):
        here, fade = record.state(t), 50 / (50 + age)
        if age:
            left, action = record.state(t - 1), record.own[t]
            q[left][action] += 0.3 * (record.payoff[t] + 0.6 * max(q[here]) - q[left][action])
            visits[left] += 1
            sums[left] = sums[left] + policy[left]
            winning = (policy[left] - sums[left] / visits[left]) @ q[left] > 1e-9
            step, top = 0.1 * fade * (1 if winning else 3), np.array(uniform_on_best(q[left]))
            for loser in np.flatnonzero(top == 0):
                moved = min(policy[left][loser], step / 2)
                policy[left][loser] -= moved
                policy[left] += moved * top
        assert record.follows(t, mixed(policy[here], 0.4 * fade))


@pytest.mark.clause("WOLF-2")
def test_learning_fast_when_losing_brings_the_policies_to_the_mixed_equilibrium():
    def distance(lose_ratio):
        rates = {"learning_rate": 0.1, "discount": 0, "exploration": 0.1, "win_rate": 0.002}
        kind = WolfPhc(memory="none", lose_ratio=lose_ratio, decay=1000, **rates)
        simulation = Simulation(BIASED_PENNIES, [kind] * 2, range(20))
        for _ in range(5000):
            simulation.step()
        return np.abs(simulation.teams[0].team.knowledge.policy[:, 0, 0] - 1 / 3).mean()

    assert distance(lose_ratio=4) < 0.06 < distance(lose_ratio=1)
