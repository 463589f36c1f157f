"""Builders, stand-ins and assertions for the tests of the normative modules."""

import re
from copy import deepcopy
from dataclasses import fields, is_dataclass

import numpy as np
import pytest

from layla_ref.arrays import Entry, Grid
from layla_ref.batch.state import StateOwner, map_leaves
from layla_ref.batch.team import Seats
from layla_ref.draws import stream
from layla_ref.errors import InputError

EPSILON = 1e-9
LAST_DRAW = 1 - 2**-53
YES, NO = np.array(True), np.array(False)

any_batch = pytest.mark.parametrize("batch", [(), (3,), (2, 3)], ids=str)


def floats(*values):
    return np.array(values, np.float64)


def bits(*values):
    return np.array(values, np.int8)


def grid(*rows):
    return Grid(floats(*rows))


def entry(row, column):
    return Entry(np.array(row), np.array(column))


def random_entry(rng, batch, rows, columns):
    return entry(rng.integers(rows, size=batch), rng.integers(columns, size=batch))


def seats(action_counts, places=(0,), seed=0):
    def draws(purpose, count):
        return np.array([stream(seed, place, purpose, 0, count) for place in places])

    return Seats(action_counts, np.array(places), draws)


def refused(message):
    """Expect an input error with exactly this message."""
    return pytest.raises(InputError, match=f"^{re.escape(message)}$")


def assert_close(actual, expected, within=1e-12):
    """Arrays, or records and tuples of arrays, have the same shapes and nearly the same values."""
    if is_dataclass(expected):
        for field in fields(expected):
            assert_close(getattr(actual, field.name), getattr(expected, field.name), within)
    elif isinstance(expected, tuple):
        for got, wanted in zip(actual, expected, strict=True):
            assert_close(got, wanted, within)
    else:
        got, wanted = np.asarray(actual), np.asarray(expected)
        assert got.shape == wanted.shape
        assert np.isclose(got, wanted, rtol=0, atol=within).all(), f"{got} is not {wanted}"


def member(tree, index):
    return map_leaves(lambda _, leaf: np.array(leaf[index]), tree)


def assert_batch_is_one_at_a_time(batch, function, *arguments):
    """Each member of the batch gets what a call with its own arguments alone gives."""
    together = function(*deepcopy(arguments))
    for index in np.ndindex(batch):
        assert_close(member(together, index), function(*member(arguments, index)))


class TrueUtility(StateOwner):
    """A utility model that looks its payoffs up in the game."""

    def __init__(self, game, places):
        self.game, self.seats, self.state = game, places, ()

    def _payoff(self, joint, owner, changes):
        changed = np.array([changes.get(seat, action) for seat, action in enumerate(joint[owner])])
        return self.game.payoffs(changed)[self.seats.seat[owner]]

    def learn(self, observation, active):
        return floats(*(self._payoff(observation.joint, who, {}) for who in range(self.seats.size)))

    def replies(self, joint):
        return np.array(
            [
                [self._payoff(joint, who, {seat: l}) for l in range(self.seats.actions)]
                for who, seat in enumerate(self.seats.seat)
            ]
        )

    def table(self, joint, links):
        values = np.empty((len(links.owner), self.seats.actions, links.peer_actions))
        for link, l, k in np.ndindex(values.shape):
            owner = links.owner[link]
            changes = {self.seats.seat[owner]: l, links.peer[link]: k}
            values[link, l, k] = self._payoff(joint, owner, changes)
        return Grid(values)
