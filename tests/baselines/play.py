"""Games to test rivals on, and the parts that their loop-for-loop transcriptions share."""

import numpy as np
from hypothesis import strategies as st

from layla_ref.draws import Purpose, stream
from layla_ref.fixed import UniformRandom
from layla_ref.games.normal_form import TableGame
from layla_ref.simulation import QUIET, Noise, Simulation

UNEVEN = TableGame(np.random.default_rng(0).normal(size=(2, 3, 2, 3)))
"""Three players with unequal numbers of actions, and no structure."""


@st.composite
def _games(draw):
    counts = draw(st.lists(st.integers(2, 3), min_size=2, max_size=3))
    random = np.random.default_rng(draw(st.integers(0, 999)))
    return TableGame(random.integers(0, 64, (*counts, len(counts))))


games = _games()
"""Small games with whole payoffs, so that shifting them rounds nothing."""


def zero_sum(payoffs):
    return TableGame(np.stack([payoffs, np.negative(payoffs)], axis=-1))


PENNIES = zero_sum([[1, -1], [-1, 1]])
BIASED_PENNIES = zero_sum([[3, -1], [-1, 1]])
"""Its one equilibrium has both players on action 0 a third of the time. It is worth 1/3."""


def played(game, kinds, rounds, seeds=(0,), noise=QUIET):
    """The joint actions and the payoffs that agents were told, both (rounds, runs, players)."""
    simulation = Simulation(game, kinds, seeds, noise)
    history = [simulation.step() for _ in range(rounds)]
    return np.array([each.joint for each in history]), np.array([each.told for each in history])


class Record:
    """What seat 1 of UNEVEN saw and drew, with rounds numbered from 1 as in the specification."""

    actions = 3

    def __init__(self, kind, rounds, others=None):
        first, last = others or (UniformRandom(), UniformRandom())
        joint, told = played(UNEVEN, [first, kind, last], rounds, noise=Noise(payoff=0.1))
        self.joint = dict(enumerate(map(tuple, joint[:, 0].tolist()), 1))
        self.own = {t: each[1] for t, each in self.joint.items()}
        self.payoff = dict(enumerate(told[:, 0, 1].tolist(), 1))
        self.draw = dict(enumerate(stream(0, 1, Purpose.ROUNDS, 0, rounds), 1))
        self.responses = range(kind.warmup, rounds)
        warm = self.payoffs_to(kind.warmup)
        self.origin = min(warm) + kind.optimism * (max(warm) - min(warm))
        self._kind = kind

    def payoffs_to(self, t):
        return [self.payoff[earlier] for earlier in range(1, t + 1)]

    def state(self, t):
        return {"joint": self.joint[t], "own": self.own[t], "none": None}[self._kind.memory]

    def profile(self, t):
        return self.joint[t][::2] if self._kind.memory == "joint" else None

    def follows(self, t, policy):
        """Whether the action after round t is the one that its draw takes from the policy."""
        action = self.own[t + 1]
        return sum(policy[:action]) <= self.draw[t + 1] < sum(policy[: action + 1])


def uniform_on_best(values):
    best = [value > max(values) - 1e-9 for value in values]
    return [each / sum(best) for each in best]


def mixed(policy, exploration):
    return [(1 - exploration) * each + exploration / len(policy) for each in policy]
