"""Search each rival's settings on the load games: ``python tests/tools/tune_rivals.py [KIND...]``.

Prints one line of JSON for each trial, and the winners on standard error.
"""

import json
import sys
from dataclasses import asdict, replace
from itertools import product
from time import process_time

import numpy as np

from layla_ref.baselines import KINDS
from layla_ref.games.lines import cooperation_score, reference_lines
from layla_ref.games.load import LoadGame
from layla_ref.simulation import Simulation

ROUNDS = 10_000
SEEDS = {(2, 2): 32, (5, 4): 12, (10, 5): 6, (50, 5): 2}


def stages(name, players):
    """A grid of twelve settings, and six changes to try in turn on the best so far."""
    values = {
        "memory": ["joint" if players == 2 else "own", "none"],
        "learning_rate": [0.05, 0.2, 0.8],
        "discount": [0.8, 0.95],
    }
    shared = {"optimism": [0.5, 2.0], "exploration": [0.0, 0.01]}
    return {
        "satisficing": (
            {"learning_rate": [0.0003, 0.001, 0.003, 0.01], "optimism": [0.5, 1.0, 2.0]},
            {"optimism": [0.25, 4.0], "learning_rate": [0.03, 0.1, 0.3, 1.0]},
        ),
        "m-qubed": (values, {**shared, "discount": [0.5, 0.99]}),
        "q-learning": ({**values, "exploration": [0.1]}, {**shared, "discount": [0.5, 0.99]}),
        "wolf-phc": (values, {**shared, "win_rate": [0.001, 0.1]}),
        "fictitious-play": (
            {"exploration": [0.0, 0.01, 0.1], "optimism": [0.0, 1.0], "warmup": [10, 100]},
            {"optimism": [0.5, 2.0], "decay": [100, 10_000], "warmup": [30, 1000]},
        ),
    }[name]


def trial(name, kind, size, first_seed=1000):
    """The cooperation score of self-play over the last third of the rounds."""
    game, started = LoadGame(*size), process_time()
    simulation = Simulation(game, [kind] * size[0], range(first_seed, first_seed + SEEDS[size]))
    means = [simulation.step().payoffs.mean() for _ in range(ROUNDS)]
    score = cooperation_score(float(np.mean(means[-ROUNDS // 3 :])), reference_lines(game))
    seconds = process_time() - started
    line = {"kind": name, "game": size, "score": score, "seconds": seconds}
    print(json.dumps({**line, "first_seed": first_seed, **asdict(kind)}), flush=True)
    return score


def search(name, size):
    """Try the grid, and then each change."""
    grid, changes = stages(name, size[0])
    kinds = [KINDS[name](**dict(zip(grid, row, strict=True))) for row in product(*grid.values())]
    scores = {kind: trial(name, kind, size) for kind in kinds}
    for setting, values in changes.items():
        for value in values:
            kind = replace(max(scores, key=scores.get), **{setting: value})
            scores[kind] = trial(name, kind, size)
    return scores


def winner(name, size, scores):
    """Try the best three, and any tied with the first, on new seeds; the best mean wins."""
    ranked = sorted(scores, key=scores.get, reverse=True)
    finalists = ranked[:3] + [
        kind for kind in ranked[3:] if scores[kind] > scores[ranked[0]] - 0.001
    ]
    return max(finalists, key=lambda kind: scores[kind] + trial(name, kind, size, first_seed=2000))


if __name__ == "__main__":
    for name in sys.argv[1:] or [name for name in KINDS if name != "tit-for-tat"]:
        for size in SEEDS:
            print(size, winner(name, size, search(name, size)), file=sys.stderr)
