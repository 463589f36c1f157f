import numpy as np
import pytest
from hypothesis import given

from layla_ref.strategy.rules import (
    Population,
    bit_count,
    distance,
    empty_population,
    fitness,
    judge_rules,
)
from tests.strategies import generators
from tests.strategy.populations import population, random_bits, random_population
from tests.support import any_batch, assert_batch_is_one_at_a_time, assert_close, bits


@pytest.mark.clause("RULE-1")
def test_a_population_starts_unused_and_at_zero():
    empty, zero = empty_population((2,), 5, 3), np.zeros((2, 5))
    assert_close(empty, Population(np.zeros((2, 5, 6)), zero, zero, zero))
    assert (empty.genes.dtype, empty.used.dtype, empty.hits.dtype) == (np.int8, bool, np.int64)
    assert bit_count(empty) == 3


@pytest.mark.clause("RULE-2")
def test_wildcards_and_consequents_add_no_distance():
    rules = population(*((text, 0, 0) for text in ["101>010", "010>101", "***>000", "0*0>111"]))
    distances = distance(rules, bits(1, 0, 1))
    assert (distances.tolist(), distances.dtype) == ([0, 3, 0, 2], np.int64)


@pytest.mark.clause("RULE-3")
def test_fitness_is_the_share_of_right_bits_with_two_trials_added():
    rules = population(("00>00", 0, 0), ("00>00", 3, 6), ("00>00", 3, 1), unused=1)
    assert_close(fitness(rules), [0.5, 0.8, 0.3, 0])
    assert_close(fitness(population(("0>0", 2, 2))), [0.75])
    assert_close(fitness(population((">", 2, 0))), [0.25])


@pytest.mark.clause("RULE-4")
def test_judging_counts_a_trial_and_the_right_bits_of_the_chosen_rules():
    rules = population(("010>101", 1, 2), ("101>111", 0, 0), ("101>101", 4, 4))
    expected = population(("010>101", 2, 5), ("101>111", 1, 2), ("101>101", 4, 4))
    assert_close(judge_rules(rules, np.array([True, True, False]), bits(1, 0, 1)), expected)


@pytest.mark.clause("RULE-3", "RULE-4")
@given(generators)
def test_fitness_stays_strictly_between_zero_and_one(rng):
    rules = random_population(rng, ())
    scores = fitness(judge_rules(rules, rules.used, random_bits(rng, ())))[rules.used]
    assert ((scores > 0) & (scores < 1)).all()


@any_batch
def test_batches(batch):
    def everything(rules, code):
        return distance(rules, code), fitness(rules), judge_rules(rules, rules.used, code)

    rng = np.random.default_rng(0)
    arguments = random_population(rng, batch), random_bits(rng, batch)
    assert_batch_is_one_at_a_time(batch, everything, *arguments)
