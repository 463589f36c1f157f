"""Nearest-neighbour prediction of the opponents' next actions."""

from dataclasses import dataclass

import numpy as np

from layla_ref.arrays import Bits, Bools, batch_index
from layla_ref.choice import best
from layla_ref.strategy.rules import Population, bit_count, distance, fitness


@dataclass(frozen=True, slots=True)
class Match:
    """The rules of a population that are closest to a situation, and their forecast."""

    population: Population
    situation: Bits
    closest: Bools
    forecast: Bits


def nearest(population: Population, situation: Bits) -> Bools:
    """The rules whose conditions are closest to the situation (:clause:`NEAR-1`)."""
    return best(-distance(population, situation).astype(np.float64), population.used)


def forecast(population: Population, closest: Bools, situation: Bits) -> Bits:
    """What the fittest of the closest rules says; with none, no change (:clause:`NEAR-2`)."""
    slot = best(fitness(population), closest).argmax(axis=-1)
    consequent = population.genes[*batch_index(situation.shape[:-1]), slot, bit_count(population) :]
    return np.where(closest.any(axis=-1, keepdims=True), consequent, situation)


def match_rules(population: Population, situation: Bits) -> Match:
    """The closest rules and their forecast (:clause:`NEAR-1`, :clause:`NEAR-2`)."""
    closest = nearest(population, situation)
    return Match(population, situation, closest, forecast(population, closest, situation))
