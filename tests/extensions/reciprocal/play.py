"""Games and runs that the tests of the reciprocal agent share."""

import numpy as np
from hypothesis import strategies as st

from layla_ref.extensions.reciprocal import Reciprocal
from layla_ref.games.normal_form import TableGame
from layla_ref.simulation import QUIET, Simulation

AGENT = Reciprocal()

action_counts = st.lists(st.sampled_from([1, 2, 3, 7, 70]), min_size=1, max_size=5).map(tuple)


def random_game(counts, seed):
    return TableGame(np.random.default_rng(seed).random((*counts, len(counts))))


games = st.builds(random_game, st.sampled_from([(2, 2), (3, 2), (2, 2, 2)]), st.integers(0, 999))


def played(simulation, rounds):
    """The joint actions, ``(rounds, runs, players)``."""
    return np.array([simulation.step().joint for _ in range(rounds)])


def after_meeting(game, seeds=(0,), noise=QUIET):
    """A simulation of self-play at the end of its first meeting, and the state of its one team."""
    simulation = Simulation(game, [AGENT] * len(game.action_counts), seeds, noise)
    (seated,) = simulation.teams
    while seated.team.exploring().any():
        simulation.step()
    return simulation, seated.team.state


def final_payoffs(game, kinds, rounds, noise=QUIET):
    """Each agent's mean over the last 120 rounds of three runs."""
    simulation = Simulation(game, kinds, range(3), noise)
    return np.mean([simulation.step().payoffs for _ in range(rounds)][-120:], axis=0)
