"""What sweeps and tournaments gain from sharing batches. All times are CPU times."""

from functools import partial
from itertools import combinations_with_replacement
from time import process_time

import layla_ref as layla
from tests.tools.benchmarks.measuring import Row, society, warm_up

LEARNERS = ["layla", "reciprocal", "q-learning", "wolf-phc", "m-qubed", "satisficing"]


def cpu_seconds(work, repeats=3):
    """The least of some calls, so that the first use of a library does not count."""
    times = []
    for _ in range(repeats):
        start = process_time()
        work()
        times.append(process_time() - start)
    return min(times)


def play(experiments):
    return cpu_seconds(partial(layla.run_sweep, experiments, jobs=1), repeats=2)


def sweep():
    warm_up()
    gammas = [0.2 * step for step in range(1, 11)]
    shared = play([society(2, 2, seeds=3, rounds=3000, compromise=gamma) for gamma in gammas])
    one = play([society(2, 2, seeds=30, rounds=3000)])
    work = "2x2, 10 values of gamma with 3 seeds, 3,000 rounds"
    yield Row(work, f"{shared:.1f} s", f"one run of 30 seeds, {one:.1f} s", shared / one)


def round_robin():
    matches = layla.Tournament(layla.prisoners_dilemma(), LEARNERS, rounds=2000).experiments()
    shared, apart = play(matches), sum(play([match]) for match in matches)
    work = f"six learners, {len(matches)} matches of 10 seeds and 2,000 rounds"
    yield Row(work, f"{shared:.1f} s", f"one by one, {apart:.1f} s", apart / shared)


def scripted():
    import axelrod

    entrants = {
        "cooperator": layla.Constant(0),
        "defector": layla.Constant(1),
        "tit-for-tat": layla.TitForTat(),
        "random": layla.UniformRandom(),
    }
    # A random action is the other one half of the time, so this is Axelrod's noise of 0.05.
    keys = {"rounds": 1000, "seeds": 100, "noise": layla.Noise(action=0.1)}
    tournament = layla.Tournament(layla.prisoners_dilemma(), entrants, **keys)
    turns = len(tournament.experiments()) * 100 * 1000
    ours = turns / cpu_seconds(lambda: layla.run_tournament(tournament, jobs=1).ranking)
    players = axelrod.Cooperator, axelrod.Defector, axelrod.TitForTat, axelrod.Random

    def matches():
        for first, second in combinations_with_replacement(players, 2):
            for seed in range(10):
                axelrod.Match((first(), second()), turns=1000, noise=0.05, seed=seed).play()

    theirs = 10 * 10 * 1000 / cpu_seconds(matches)
    work = "four scripted entrants with noise, 100 seeds of 1,000 rounds"
    beside = f"Axelrod's matches alone, {theirs:,.0f} turns/s"
    yield Row(work, f"{ours:,.0f} turns/s", beside, ours / theirs)


def shared_batches():
    yield from sweep()
    yield from round_robin()
    yield from scripted()
