"""The two large games at the full 1,024 ranks, beside the size of their POMs."""

from functools import partial
from tempfile import TemporaryDirectory

import numpy as np

import layla_ref as layla
from layla_ref.agent import Layer
from tests.tools.benchmarks.measuring import Row, isolated, seconds, society

PLAYERS = (10, 50)
EXPLORATION, SETTLING, TIMED = 60, 140, 60
RESTLESS = layla.Noise(action=0.7)
"""Nine in ten pairs then change in each round, so that nearly every POM has to be read."""


def large(players, rounds):
    exploration = {"min_exploration": EXPLORATION, "max_exploration": EXPLORATION}
    return society(players, 5, seeds=1, rounds=rounds, ranks=None, **exploration)


def one_pass(poms):
    for pom in poms:
        pom.reshape(-1, pom.shape[-1]) @ np.ones(pom.shape[-1])


def round_and_pass(players, noise):
    experiment = large(players, 1)
    simulation = layla.Simulation(experiment.game, experiment.kinds, [0], noise)
    team, social = simulation.teams[0].team, []

    def play(rounds):
        for _ in range(rounds):
            simulation.step()
            social.append(0 if team.trace is None else np.mean(team.trace.layer == Layer.SOCIAL))

    play(EXPLORATION + SETTLING)
    time = seconds(partial(play, TIMED)) / TIMED
    poms = [pom.p for beliefs in team.social.state for pom in (beliefs.s1, beliefs.s2, beliefs.s3)]
    return time, seconds(partial(one_pass, poms), 9), np.mean(social[-TIMED:])


def bandwidth():
    for players in PLAYERS:
        for name, noise in (("", layla.Noise()), (", restless play", RESTLESS)):
            (time, bare, social), _ = isolated(round_and_pass, players, noise)
            yield Row(
                f"{players}x5, 1,024 ranks{name}: a round",
                f"{time * 1e3:.1f} ms, {social:.0%} social",
                f"one pass over the POMs, {bare * 1e3:.1f} ms",
                time / bare,
            )


def run_with_checkpoints(players):
    with TemporaryDirectory() as folder:
        layla.run(large(players, EXPLORATION + SETTLING), folder, jobs=1, checkpoint_seconds=1)


def memory():
    for players in PLAYERS:
        _, peak = isolated(run_with_checkpoints, players)
        poms = players * layla.Settings().neighbours * 24 * 32**4
        yield Row(
            f"{players}x5, 1,024 ranks: peak memory",
            f"{peak / 1e6:,.0f} MB",
            f"its POMs, {poms / 1e6:,.0f} MB",
            peak / poms,
        )
