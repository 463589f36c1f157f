from collections import defaultdict

import pytest

from layla_ref.baselines import QLearning, TitForTat
from layla_ref.games.classic import prisoners_dilemma
from layla_ref.simulation import Simulation
from tests.baselines.play import Record, mixed, uniform_on_best

pytestmark = pytest.mark.clause("QL-1", "QL-2")


@pytest.mark.parametrize("memory", ["joint", "own", "none"])
def test_it_acts_as_the_textbook_update_on_raw_payoffs_would(memory):
    kind = QLearning(
        memory=memory, learning_rate=0.3, discount=0.6, exploration=0.4, decay=50, warmup=5
    )
    record = Record(kind, 300)
    q = defaultdict(lambda: [record.origin / (1 - 0.6)] * 3)
    for age, t in enumerate(record.responses):
        here = q[record.state(t)]
        if age:
            left, action = q[record.state(t - 1)], record.own[t]
            left[action] += 0.3 * (record.payoff[t] + 0.6 * max(here) - left[action])
        assert record.follows(t, mixed(uniform_on_best(here), 0.4 * 50 / (50 + age)))


@pytest.mark.parametrize(
    ("discount", "cooperate", "defect"),
    [
        # Patient: cooperate for ever, or take 5, give 0 and then cooperate.
        (0.8, 3, 0.2 * 5 + 0.8**2 * 3),
        # Myopic: take 5 and then 1 for ever, with or without one more round of 3 first.
        (0.2, 0.8 * 3 + 0.2 * (0.8 * 5 + 0.2), 0.8 * 5 + 0.2),
    ],
)
def test_against_tit_for_tat_the_values_solve_the_bellman_equation(discount, cooperate, defect):
    kind = QLearning(learning_rate=1, discount=discount, exploration=1, decay=10**9)
    simulation = Simulation(prisoners_dilemma(), [kind, TitForTat()], [0])
    for _ in range(1200):
        simulation.step()
    team = simulation.teams[0].team
    after_cooperation = team.knowledge.values[0, 0] + team.scale.origin
    assert after_cooperation == pytest.approx([cooperate, defect], abs=1e-4)
