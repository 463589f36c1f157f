"""Plots. Each function gives a matplotlib ``Figure`` and touches no global state.

It is a new figure, unless ``ax`` gives the axes to draw on.
"""

from layla_ref.plots.canvas import plain, save
from layla_ref.plots.folders import save_all, save_tournament
from layla_ref.plots.models import belief_history, beliefs
from layla_ref.plots.probes import deviation
from layla_ref.plots.runs import actions, cumulative, feasible, layers, load, payoff, score
from layla_ref.plots.sweeps import sweep
from layla_ref.plots.tournaments import evolution, ranking, tournament

__all__ = [
    "actions",
    "belief_history",
    "beliefs",
    "cumulative",
    "deviation",
    "evolution",
    "feasible",
    "layers",
    "load",
    "payoff",
    "plain",
    "ranking",
    "save",
    "save_all",
    "save_tournament",
    "score",
    "sweep",
    "tournament",
]
