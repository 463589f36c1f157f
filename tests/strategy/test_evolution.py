from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given

from layla_ref.strategy import evolution  # pytest would collect a bare ``tested``
from layla_ref.strategy.evolution import (
    BreedingDraws,
    breed_rule,
    crossover,
    mutation,
    offspring,
    replace_rule,
    weakest,
)
from layla_ref.strategy.nearest import match_rules
from layla_ref.strategy.rules import empty_population
from tests.strategies import generators
from tests.strategy.populations import (
    genes,
    population,
    random_bits,
    random_draws,
    random_population,
)
from tests.support import (
    LAST_DRAW,
    NO,
    YES,
    any_batch,
    assert_batch_is_one_at_a_time,
    assert_close,
    bits,
)


def draws(**named):
    return BreedingDraws(**{name: np.array(draw) for name, draw in named.items()})


@pytest.mark.clause("EVO-1")
@pytest.mark.parametrize(
    ("draw", "child"), [(0, "*1>11"), (0.33, "*1>11"), (0.34, "**>11"), (LAST_DRAW, "**>01")]
)
def test_a_child_has_genes_of_both_parents(draw, child):
    assert_close(crossover(genes("**>00"), genes("11>11"), np.array(draw)), genes(child))


@pytest.mark.clause("EVO-2")
@pytest.mark.parametrize(
    ("place", "mutant"),
    list(enumerate(["***>010", "01*>010", "0*0>010", "0**>110", "0**>000", "0**>011"])),
)
def test_a_mutation_changes_the_drawn_gene(place, mutant):
    parent, situation, draw = genes("0**>010"), bits(1, 1, 0), np.array((place + 0.5) / 6)
    assert_close(mutation(parent, situation, YES, draw), genes(mutant))
    assert_close(mutation(parent, situation, NO, draw), genes("0**>010"))


@pytest.mark.clause("EVO-3")
@pytest.mark.parametrize(
    ("mother", "father", "mutate", "child"),
    [(0.74, 0.76, 0.5, "00>11"), (0.76, 0.74, 0.5, "11>00"), (0, 0, 0.49, "00>01")],
)
def test_parents_are_drawn_by_fitness_and_mutate_below_the_rate(mother, father, mutate, child):
    rules = population(("00>00", 2, 4), ("11>11", 2, 0), unused=1)  # fitness 3/4, 1/4, 0
    drawn = draws(mother=mother, father=father, cut=0.5, mutate=mutate, locus=0.9)
    assert_close(offspring(rules, bits(0, 0), drawn, 0.5), genes(child))


@pytest.mark.clause("EVO-4")
def test_unused_slots_are_the_weakest_and_then_the_first_of_the_least_fit():
    rules = population(("0>0", 1, 1), ("0>0", 1, 0), ("0>0", 1, 0), unused=2)
    assert (weakest(rules, np.ones(5, bool)), weakest(rules, rules.used)) == (3, 1)


@pytest.mark.clause("EVO-4")
def test_a_new_rule_is_credited_with_its_successes_and_the_old_population_is_untouched():
    rules = population(("00>00", 5, 5), unused=1)
    new = replace_rule(rules, np.array(1), genes("1*>01"), 3)
    assert_close(new, population(("00>00", 5, 5), ("1*>01", 3, 6)))
    assert_close(rules, population(("00>00", 5, 5), unused=1))


@pytest.mark.clause("EVO-5")
@pytest.mark.parametrize(
    ("outcome", "wrong", "hits"), [((0, 1), False, (4, 1)), ((1, 1), True, (3, 2))]
)
def test_all_closest_rules_are_judged_and_one_wrong_bit_is_a_miss(outcome, wrong, hits):
    rules = population(("00>01", 1, 2), ("0*>11", 0, 0), ("11>00", 0, 0))
    expected = population(("00>01", 2, hits[0]), ("0*>11", 1, hits[1]), ("11>00", 0, 0))
    assert_close(
        evolution.score_forecast(match_rules(rules, bits(0, 0)), bits(*outcome)), (expected, wrong)
    )


@pytest.mark.clause("EVO-5")
def test_without_bits_no_forecast_is_wrong():
    assert not evolution.score_forecast(match_rules(empty_population((), 2, 0), bits()), bits())[1]


@pytest.mark.clause("EVO-5")
def test_a_miss_adopts_the_transition_which_can_be_a_parent_and_is_spared():
    rules = population(("**>00", 8, 16), ("00>00", 2, 0))  # the new rule will be the less fit
    drawn = draws(mother=0.0, father=0.9, cut=0.5, mutate=0.0, locus=0.0)
    expected = population(("1*>01", 0, 0), ("10>01", 1, 2))
    assert_close(breed_rule(rules, bits(1, 0), bits(0, 1), drawn, 0.5), expected)


@pytest.mark.clause("EVO-5", "RULE-1")
@given(generators)
def test_after_a_miss_the_transition_is_held_and_all_rules_are_well_formed(rng):
    old, situation, outcome = random_population(rng, ()), random_bits(rng, ()), random_bits(rng, ())
    new = breed_rule(deepcopy(old), situation, outcome, random_draws(rng, ()), 1)
    assert [*situation, *outcome] in new.genes[new.used].tolist()
    assert np.isin(new.genes[:, :3], [-1, 0, 1]).all()
    assert np.isin(new.genes[:, 3:], [0, 1]).all()
    assert new.used.sum() == min(old.used.sum() + 2, 5)


@any_batch
def test_batches(batch):
    rng = np.random.default_rng(0)
    transition = random_population(rng, batch), random_bits(rng, batch), random_bits(rng, batch)
    assert_batch_is_one_at_a_time(
        batch,
        lambda rules, seen, outcome: evolution.score_forecast(match_rules(rules, seen), outcome),
        *transition,
    )
    assert_batch_is_one_at_a_time(
        batch, lambda *given: breed_rule(*given, 0.5), *transition, random_draws(rng, batch)
    )
