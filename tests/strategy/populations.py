"""Populations written as text."""

import numpy as np

from layla_ref.strategy.evolution import BreedingDraws
from layla_ref.strategy.rules import Population


def genes(text):
    """``"1*>01"`` is the condition 1, wildcard and the consequent 0, 1."""
    return np.array(
        [{"0": 0, "1": 1, "*": -1}[symbol] for symbol in text.replace(">", "")], np.int8
    )


def population(*rules, unused=0):
    """From ``(genes, trials, hits)`` for each used slot."""
    blank = ("0" * len(genes(rules[0][0])), 0, 0)
    texts, trials, hits = zip(*rules, *[blank] * unused, strict=True)
    used = np.arange(len(texts)) < len(rules)
    return Population(np.array([*map(genes, texts)]), used, np.array(trials), np.array(hits))


def random_population(rng, batch, slots=5, bits=3):
    shape = (*batch, slots)
    halves = [rng.integers(least, 2, (*shape, bits), np.int8) for least in (-1, 0)]
    trials = rng.integers(4, size=shape)
    hits = rng.integers(bits * trials + 1)
    return Population(np.concat(halves, axis=-1), rng.random(shape) < 0.8, trials, hits)


def random_bits(rng, batch, bits=3):
    return rng.integers(0, 2, (*batch, bits), np.int8)


def random_draws(rng, batch):
    return BreedingDraws(*(rng.random(batch) for _ in range(5)))
