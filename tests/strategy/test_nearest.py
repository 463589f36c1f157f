import numpy as np
import pytest

from layla_ref.strategy.nearest import match_rules, nearest
from layla_ref.strategy.rules import empty_population
from tests.strategy.populations import population, random_bits, random_population
from tests.support import any_batch, assert_batch_is_one_at_a_time, bits


def ask(rules, situation):
    return match_rules(rules, situation).forecast


@pytest.mark.clause("NEAR-1")
def test_the_closest_rules_are_all_used_slots_at_the_least_distance():
    rules = population(("11>00", 9, 18), ("1*>00", 0, 0), ("01>00", 0, 0), unused=1)
    assert nearest(rules, bits(0, 0)).tolist() == [False, True, True, False]


@pytest.mark.clause("NEAR-2")
def test_the_first_of_the_fittest_closest_rules_speaks():
    rules = population(("11>00", 9, 18), ("00>01", 1, 0), ("0*>10", 2, 4), ("**>11", 2, 4))
    assert ask(rules, bits(0, 0)).tolist() == [1, 0]


@pytest.mark.clause("NEAR-1", "NEAR-2")
def test_an_empty_population_expects_the_opponents_to_repeat():
    empty = empty_population((), 4, 2)
    assert not nearest(empty, bits(0, 0)).any()
    assert ask(empty, bits(1, 0)).tolist() == [1, 0]


@pytest.mark.clause("NEAR-1", "NEAR-2")
def test_an_outlook_keeps_what_learning_from_it_needs():
    rules, situation = population(("11>00", 0, 0), ("0*>10", 0, 0)), bits(0, 1)
    view = match_rules(rules, situation)
    assert view.population is rules
    assert (view.situation.tolist(), view.closest.tolist()) == ([0, 1], [False, True])


@any_batch
def test_batches(batch):
    rng = np.random.default_rng(0)
    rules = random_population(rng, batch)
    rules.used[(0,) * len(batch)] = False
    assert_batch_is_one_at_a_time(batch, ask, rules, random_bits(rng, batch))
