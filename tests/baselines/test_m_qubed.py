from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from layla_ref.baselines import FictitiousPlay, MQubed
from layla_ref.baselines.m_qubed import caution, is_content
from layla_ref.games.classic import prisoners_dilemma
from layla_ref.games.security import maximin
from layla_ref.simulation import Simulation
from tests.baselines.play import BIASED_PENNIES, Record, mixed, played, uniform_on_best


@pytest.mark.clause("MQ-2")
def test_caution_sets_in_only_near_the_budget():
    loss, budget = np.array([-3, 0, 2, 4, 1e300, 1]), np.array([4, 4, 4, 4, 1e-300, 0])
    assert caution(loss, budget).tolist() == [0, 0, 1 / 1024, 1, 1, 0]


@pytest.mark.clause("MQ-3")
def test_only_a_recent_visit_to_a_state_near_the_best_contents_it():
    peak, recent = np.array([[0, -0.09, -0.11]] * 3), np.eye(3, dtype=bool)
    assert is_content(peak, recent, np.full(3, 10.0)).tolist() == [True, True, False]


def security(record, t, profiles):
    """The maximin strategy and its level, from the least payoffs up to round t."""
    samples = defaultdict(list)
    for earlier in range(1, t + 1):
        samples[record.own[earlier], record.profile(earlier)].append(record.payoff[earlier])
    everything = record.payoffs_to(t)
    table = [[min(samples[own, each] or everything) for each in profiles] for own in range(3)]
    strategy = maximin(np.array(table))
    return strategy, min(strategy @ table)


@pytest.mark.clause("MQ-1", "MQ-2", "MQ-3", "MQ-4")
@pytest.mark.parametrize(("memory", "states"), [("joint", 12), ("own", 3), ("none", 1)])
@pytest.mark.parametrize("optimism", [0.2, 1.0])
def test_it_follows_the_specification(memory, states, optimism):
    rates = {"learning_rate": 0.5, "discount": 0.6, "exploration": 0.5, "tolerance": 1e-5}
    record = Record(MQubed(memory=memory, optimism=optimism, decay=9, warmup=2, **rates), 300)
    profiles = list(product(range(2), repeat=2)) if memory == "joint" else [None]
    start = record.origin / (1 - 0.6)
    q, plays = defaultdict(lambda: np.full(3, start)), defaultdict(lambda: np.zeros(3))

    def policy(t, safe, level):
        here, span = record.state(t), np.ptp(record.payoffs_to(t))
        bold = uniform_on_best(q[here]) if max(q[here]) * 0.4 >= level - 1e-9 else safe
        recent = max(max(q[record.state(when)]) for when in range(max(2, t - states + 1), t + 1))
        top = max([max(row) for row in q.values()] + [start] * (len(q) < states))
        restless = (top - recent) * 0.4 > 0.01 * span
        loss = max(0, (t - 2) * level - sum(record.payoffs_to(t)[2:]))
        beta = min(1, loss / (500 * states * 3 * 1e-5 * span)) ** 10
        curiosity = restless * 0.5 * 9 / (9 + max(plays[here]))
        return beta * safe + (1 - beta) * np.array(mixed(bold, curiosity))

    for age, t in enumerate(record.responses):
        if age % 100 == 0:
            safety = security(record, t, profiles)
        if age:
            left, action = record.state(t - 1), record.own[t]
            plays[left][action] += 1
            future = policy(t, *safety) @ q[record.state(t)]
            q[left][action] += 0.5 * (record.payoff[t] + 0.6 * future - q[left][action])
        assert record.follows(t, policy(t, *safety))


@pytest.mark.clause("MQ-4")
def test_most_runs_of_self_play_reach_mutual_cooperation():
    joint, _ = played(prisoners_dilemma(), [MQubed()] * 2, 8000, range(40))
    assert (joint[-500:] == 0).all(axis=(0, 2)).mean() >= 0.6


@pytest.mark.clause("MQ-1", "MQ-2")
def test_it_learns_a_mixed_security_strategy_and_earns_its_level():
    simulation = Simulation(BIASED_PENNIES, [MQubed(), FictitiousPlay()], range(10))
    payoffs = [simulation.step().payoffs[:, 0] for _ in range(2000)]
    team = simulation.teams[0].team
    assert team.knowledge.safety.strategy[:, 0] == pytest.approx(1 / 3)
    assert team.knowledge.safety.level + team.scale.origin == pytest.approx(1 / 3)
    assert np.mean(payoffs[-1000:]) > 1 / 3 - 0.05
