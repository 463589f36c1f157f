"""The genetic algorithm that breeds transition rules."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bits, Bools, Floats, Ints, batch_index
from layla_ref.choice import best, uniform_index, weighted_index
from layla_ref.strategy.nearest import Match
from layla_ref.strategy.rules import WILDCARD, Population, bit_count, fitness, judge_rules


@dataclass(frozen=True, slots=True)
class BreedingDraws:
    """The uniform draws that one offspring takes."""

    mother: Floats
    father: Floats
    cut: Floats
    mutate: Floats
    locus: Floats


def crossover(mother: Bits, father: Bits, draw: Floats) -> Bits:
    """The mother's genes up to a random inner cut, then the father's (:clause:`EVO-1`)."""
    length = mother.shape[-1]
    cut = 1 + uniform_index(draw, length - 1)
    return np.where(np.arange(length) < cut[..., None], mother, father)


def mutation(genes: Bits, situation: Bits, happens: Bools, draw: Floats) -> Bits:
    """Change one random gene: to or from a wildcard, or to the other bit (:clause:`EVO-2`)."""
    bits = situation.shape[-1]
    condition, consequent = genes[..., :bits], genes[..., bits:]
    changed = np.concat(
        [np.where(condition == WILDCARD, situation, WILDCARD), 1 - consequent], axis=-1
    )
    locus = np.arange(2 * bits) == uniform_index(draw, 2 * bits)[..., None]
    return np.where(locus & happens[..., None], changed, genes)


def offspring(population: Population, situation: Bits, draws: BreedingDraws, rate: float) -> Bits:
    """The child of two rules chosen in proportion to fitness (:clause:`EVO-3`)."""
    members, weights = batch_index(situation.shape[:-1]), fitness(population)
    mother = population.genes[*members, weighted_index(draws.mother, weights)]
    father = population.genes[*members, weighted_index(draws.father, weights)]
    return mutation(
        crossover(mother, father, draws.cut), situation, draws.mutate < rate, draws.locus
    )


def weakest(population: Population, among: Bools) -> Ints:
    """The first of the least fit slots (:clause:`EVO-4`)."""
    return np.asarray(best(-fitness(population), among).argmax(axis=-1))


def replace_rule(population: Population, slot: Ints, genes: Bits, successes: int) -> Population:
    """Put a rule with so many flawless trials in a slot (:clause:`EVO-4`)."""
    new = Population(
        population.genes.copy(),
        population.used.copy(),
        population.trials.copy(),
        population.hits.copy(),
    )
    at = (*batch_index(slot.shape), slot)
    new.genes[at], new.used[at] = genes, True
    new.trials[at], new.hits[at] = successes, successes * bit_count(population)
    return new


def score_forecast(match: Match, outcome: Bits) -> tuple[Population, Bools]:
    """Judge the closest rules, and say whether their forecast was wrong (:clause:`EVO-5`)."""
    wrong = (match.forecast != outcome).any(axis=-1)
    return judge_rules(match.population, match.closest, outcome), np.asarray(wrong)


def breed_rule(
    population: Population, situation: Bits, outcome: Bits, draws: BreedingDraws, rate: float
) -> Population:
    """After a wrong forecast, adopt the transition and one offspring (:clause:`EVO-5`)."""
    first = weakest(population, np.ones_like(population.used))
    population = replace_rule(population, first, np.concat([situation, outcome], axis=-1), 1)
    child = offspring(population, situation, draws, rate)
    others = np.arange(population.used.shape[-1]) != first[..., None]
    return replace_rule(population, weakest(population, others), child, 0)
