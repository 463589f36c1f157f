"""Transition rules: if the opponents just did this, they will now do that."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bits, Bools, Floats, Ints, count_true

WILDCARD = -1
"""The symbol of a condition that agrees with both 0 and 1."""


@dataclass(frozen=True, slots=True)
class Population:
    """A fixed number of slots, each of which may hold a rule (:clause:`RULE-1`)."""

    genes: Bits
    """``(..., slots, 2 * bits)``: the condition, then the consequent."""
    used: Bools
    """``(..., slots)``"""
    trials: Ints
    """How often each rule has been judged."""
    hits: Ints
    """How many bits it has got right in all."""


def empty_population(batch: tuple[int, ...], slots: int, bits: int) -> Population:
    """Populations with no rule yet (:clause:`RULE-1`)."""
    shape = (*batch, slots)
    genes = np.zeros((*shape, 2 * bits), np.int8)
    return Population(genes, np.zeros(shape, np.bool_), *np.zeros((2, *shape), np.int64))


def bit_count(population: Population) -> int:
    """The length of a condition, and of a consequent (:clause:`RULE-1`)."""
    return int(population.genes.shape[-1] // 2)


def distance(population: Population, situation: Bits) -> Ints:
    """How many bits of the situation each condition contradicts (:clause:`RULE-2`)."""
    conditions = population.genes[..., : bit_count(population)]
    return count_true(conditions == 1 - situation[..., None, :])


def fitness(population: Population) -> Floats:
    """Each rule's validity so far, starting from one half; 0 if unused (:clause:`RULE-3`)."""
    bits = max(bit_count(population), 1)
    return population.used * (population.hits + bits) / (bits * (population.trials + 2))


def judge_rules(population: Population, which: Bools, outcome: Bits) -> Population:
    """Score the consequents of some rules against what happened (:clause:`RULE-4`)."""
    right = count_true(population.genes[..., bit_count(population) :] == outcome[..., None, :])
    trials, hits = population.trials + which, population.hits + which * right
    return Population(population.genes, population.used, trials, hits)
