"""Pareto optimality, as masks of shape ``(m1, ..., mn)`` over the joint actions of a table."""

import numpy as np

from layla_ref.arrays import Bools, Floats
from layla_ref.games.dominance import distinct, exceeded, reached
from layla_ref.games.equilibria import pure_equilibria


def pareto_optimal(table: Floats) -> Bools:
    """Where nobody can be paid more unless someone is paid less (:clause:`PARETO-2`)."""
    vectors, place = distinct(table)
    # A vector can be dominated only by a later one, and those are as high for the last player.
    order, others = np.arange(len(vectors)), vectors[:, :-1]
    dominated = reached(np.column_stack([order + 1, others]), np.column_stack([order, others]))
    return ~dominated[place]


def improvements(table: Floats, among: Bools) -> Bools:
    """Those of a set that pay everyone more than some pure equilibrium (:clause:`PARETO-3`)."""
    better = among.copy()
    better[among] = exceeded(-table[among], -table[pure_equilibria(table)])
    return better
