"""Nearest-neighbour prediction of the opponents' next actions."""

import numpy as np

from layla_ref.arrays import Bits, Bools, batch_index
from layla_ref.choice import best
from layla_ref.strategy.rules import Population, bit_count, distance, fitness


def nearest(population: Population, situation: Bits) -> Bools:
    """The rules whose conditions are closest to the situation (:clause:`NEAR-1`)."""
    return best(-distance(population, situation).astype(np.float64), population.used)


def forecast(population: Population, closest: Bools, situation: Bits) -> Bits:
    """What the fittest of the closest rules says; with none, no change (:clause:`NEAR-2`)."""
    slot = best(fitness(population), closest).argmax(axis=-1)
    consequent = population.genes[*batch_index(situation.shape[:-1]), slot, bit_count(population) :]
    return np.where(closest.any(axis=-1, keepdims=True), consequent, situation)
