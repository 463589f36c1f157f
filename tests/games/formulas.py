"""Holds what a game finds from its formula against its table."""

from dataclasses import astuple

import numpy as np
import pytest

from layla_ref.games import equilibria
from layla_ref.games.lines import table_lines
from layla_ref.games.rounding import restore_ties
from layla_ref.social.gains import exact_gains


def assert_formula_matches_table(game):
    table, found = restore_ties(game.table), game.equilibria(10_000)
    for solutions, solve in [
        (found.pure, equilibria.pure_equilibria),
        (found.strict, equilibria.strict_equilibria),
    ]:
        expected = np.argwhere(solve(table)).tolist()
        assert (solutions.count, solutions.listed.tolist()) == (len(expected), expected)
    assert found.dominant_actions[0] == equilibria.dominant_action(table, 0)
    assert found.strictly_dominant_actions[0] == equilibria.strictly_dominant_action(table, 0)
    assert astuple(game.reference_lines())[1:] == pytest.approx(astuple(table_lines(table))[1:])
    if game.players > 1:
        gains = exact_gains(game.extreme_contexts(), 0.3).values
        assert gains == pytest.approx(exact_gains(table[..., 0], 0.3).values)
