"""The plots that compare several experiments."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from layla_ref.experiments.results.results import Results
from layla_ref.experiments.results.statistics import estimate
from layla_ref.plots.canvas import draw_curve, name_ticks, panels
from layla_ref.reproduction.measures import random_score, score, score_curve
from layla_ref.reproduction.tabulate import Named


def score_curves(games: Named) -> Figure:
    """The score over time, with a panel for each game."""
    figure, grid = _panels(games, height=3)
    for axes, results in zip(grid, games.values(), strict=True):
        middles = results.window_ends - results.window_lengths / 2
        draw_curve(axes, middles, score_curve(results), "LAYLA")
        _draw_levels(axes.axhline, results)
        axes.set(xlabel="round", xlim=(0, results.experiment.rounds))
        axes.locator_params("x", nbins=3)
    grid[0].set_ylabel("cooperation score")
    return _add_legend(figure)


def final_scores(games: Mapping[str, Named]) -> Figure:
    """The final score of each variant, with its interval, and a panel for each game."""
    names = list(dict.fromkeys(name for variants in games.values() for name in variants))
    figure, grid = _panels(games, height=1.4 + 0.27 * len(names))
    for axes, variants in zip(grid, games.values(), strict=True):
        found = [estimate(score(results)) for results in variants.values()]
        means, bars = np.array([(each.mean, each.ends[1] - each.mean) for each in found]).T
        axes.errorbar(means, [names.index(name) for name in variants], xerr=bars, fmt="o", ms=4)
        _draw_levels(axes.axvline, next(iter(variants.values())))
        axes.set_xlabel("cooperation score")
    name_ticks(grid[0].set_yticks, names)
    grid[0].invert_yaxis()
    return _add_legend(figure)


def _panels(games: Mapping[str, object], height: float) -> tuple[Figure, list[Axes]]:
    figure, grid = panels(None, columns=len(games), size=(9, height))
    for axes, game in zip(grid, games, strict=True):
        axes.set_title("{} players, {} resources".format(*game.split("x")), fontsize=10)
        axes.sharey(grid[0])
        axes.label_outer()
    return figure, grid


def _draw_levels(draw: Callable[..., object], results: Results) -> None:
    chance = random_score(results)[0]
    for name, level, style in [("fair", 1, ":"), ("random", chance, "--"), ("greedy", 0, "-.")]:
        draw(level, color="0.25", linestyle=style, linewidth=1, label=f"{name} play")


def _add_legend(figure: Figure) -> Figure:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels), frameon=False)
    return figure
