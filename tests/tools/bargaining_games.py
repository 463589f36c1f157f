"""The games on which the reciprocal agent is measured, and the yardstick for each."""

from itertools import permutations, product

import numpy as np
from scipy.optimize import minimize

from layla_ref.games.load import LoadGame, accessed
from layla_ref.games.normal_form import joint_actions
from layla_ref.games.security import maximin, security_level

LEVELS = 5
"""The number of contributions, quantities, prices, efforts or gifts in an economic game."""


class StackedGame:
    """Many tables of one shape as one game. Each table is played by ``repeats`` runs in a row."""

    def __init__(self, tables, repeats):
        self.tables = np.asarray(tables, float)
        self.action_counts = self.tables.shape[1:-1]
        self.table_of_run = np.repeat(np.arange(len(tables)), repeats)

    def payoffs(self, joint):
        return self.tables[self.table_of_run, *joint.T]


def ordinal_games():
    """The 78 games of two players who each rank four outcomes from 1 to 4, up to renaming."""
    distinct = set()
    for ranks in product(permutations(range(1, 5)), repeat=2):
        table = np.transpose(ranks).reshape(2, 2, 2)
        forms = (table, table.swapaxes(0, 1)[..., ::-1])
        flips = product(forms, (1, -1), (1, -1))
        distinct.add(min(tuple(form[::rows, ::columns].flat) for form, rows, columns in flips))
    return np.reshape(sorted(distinct), (-1, 2, 2, 2))


def random_games(action_counts, number, random):
    """Games whose payoffs are independent and uniform."""
    return random.random((number, *action_counts, len(action_counts)))


def economic_games(players, random):
    """Five textbook games by name, with equal costs and with costs that differ by up to 40%."""
    level = joint_actions((LEVELS,) * players).astype(float)
    total, least = level.sum(-1, keepdims=True), level.min(-1, keepdims=True)
    market_share = (level == least) / (level == least).sum(-1, keepdims=True)
    games = {}
    for name, cost in ("equal", 1), ("unequal", random.uniform(0.6, 1.4, players)):
        games |= {
            f"public goods, {name}": total / 2 - cost * level,
            f"Cournot, {name}": level * (np.maximum(3 * players + 6 - total, 0) - 3 * cost),
            f"Bertrand, {name}": market_share * (level + 1 - cost / 2) * (7 - level),
            f"minimum effort, {name}": least - cost * level / 2,
            f"gifts round a ring, {name}": 2.5 * np.roll(level, 1, axis=-1) - cost * level,
        }
    return games


def security_levels(table):
    """What each player can make sure of with a mixed strategy."""
    own = [np.moveaxis(table[..., seat], seat, 0) for seat in range(table.shape[-1])]
    matrices = [payoffs.reshape(len(payoffs), -1) for payoffs in own]
    return np.array([security_level(maximin(matrix), matrix) for matrix in matrices])


def nash_gain(table, security):
    """The greatest geometric mean of the gains over ``security`` that a mix of outcomes gives.

    By duality it is 1 / (n g), where g is the greatest geometric mean of weights under which no
    outcome's weighted gain is above 1. Outcomes are added to the constraints as they are needed.
    """
    gains = (table - security).reshape(-1, len(security))
    unit = np.maximum(gains.max(axis=0), 1e-9)
    gains = gains / unit
    binding = list(gains.argmax(axis=0))
    while True:
        rows = gains[binding]
        weights = minimize(
            lambda weights: (-np.log(weights).sum(), -1 / weights),
            np.full(len(unit), 1 / len(unit)),
            jac=True,
            bounds=[(1e-6, 1e6)] * len(unit),
            constraints={"type": "ineq", "fun": lambda weights, rows=rows: 1 - rows @ weights},
            options={"ftol": 1e-12, "maxiter": 500},
        ).x
        worst = (gains @ weights).argmax()
        if worst in binding or gains[worst] @ weights <= 1 + 1e-6:
            share = geometric_mean(1 / weights) / len(unit)
            return share * geometric_mean(unit) * (share > 1e-3)
        binding.append(worst)


def geometric_mean(gains):
    """Along the last axis. It is 0 if anyone gains nothing."""
    return np.maximum(gains, 0).prod(axis=-1) ** (1 / gains.shape[-1])


class PrivateLoadGame:
    """A load game in which each run and seat has its own action labels and resource values."""

    def __init__(self, players, resources, runs):
        self.plain = LoadGame(players, resources)
        self.action_counts = self.plain.action_counts
        self.meaning = np.tile(np.arange(2**resources), (runs, players, 1))
        self.worth = np.ones((runs, players, resources))
        """A factor on what each resource pays the seat."""

    def payoffs(self, joint):
        actions = np.take_along_axis(self.meaning, joint[..., None], axis=-1)[..., 0]
        access = accessed(actions, self.plain.resources)
        load = np.maximum(access.sum(axis=-2, keepdims=True), 1)
        return (access * self.worth * self.plain.earnings(load)).sum(axis=-1)

    def score(self, payoffs):
        """0 for greed and 1 for the best mean, among the first seats if not all are given."""
        seats = payoffs.shape[-1]
        worth = np.maximum(self.worth[:, :seats], 0)
        greed = (worth * self.plain.earnings(np.array(self.plain.players))).sum(-1).mean(-1)
        optimum = (worth.max(axis=1) * self.plain.earnings(np.array(1))).sum(-1) / seats
        return (payoffs - greed[:, None]) / (optimum - greed)[:, None]
