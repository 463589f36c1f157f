"""The plots that compare several experiments."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from layla_ref import plots
from layla_ref.experiments.results.results import Results
from layla_ref.experiments.results.statistics import estimate
from layla_ref.reproduction.measures import random_score, score, score_curve
from layla_ref.reproduction.tabulate import ByGame, distinct

# Two of Okabe and Ito's colours, which most colour-blind readers can tell apart.
_COLOURS = {"SOCCER": "#D55E00", "reciprocal": "#0072B2"}


def figure_3(results: Results) -> Figure:
    """The cumulative payoffs of the 1999 paper's experiment."""
    named = results.experiment.model_copy(update={"name": "5 agents, 4 resources"})
    return plots.cumulative(replace(results, experiment=named))


def courses(games: ByGame) -> Figure:
    """Each kind's score over time, with a panel for each game."""
    figure, panels = _panels(games, height=3.2)
    for axes, kinds in zip(panels, games.values(), strict=True):
        for kind, results in kinds.items():
            curve, colour = score_curve(results), _COLOURS[kind]
            middles = results.window_ends - results.window_lengths / 2
            low, high = np.quantile(curve, [0.1, 0.9], axis=0)
            axes.plot(middles, curve.mean(axis=0), color=colour, linewidth=2, label=kind)
            axes.fill_between(middles, low, high, color=colour, alpha=0.2, linewidth=0)
        _levels(axes.axhline, kinds)
        axes.set(xlabel="round", xlim=(0, min(each.experiment.rounds for each in kinds.values())))
    panels[0].set_ylabel("cooperation score")
    return _with_legend(figure)


def dots(games: ByGame) -> Figure:
    """The final score of each society, with its interval, and a panel for each game."""
    labels = distinct(label for societies in games.values() for label in societies)
    figure, panels = _panels(games, height=1.4 + 0.27 * len(labels))
    for axes, societies in zip(panels, games.values(), strict=True):
        found = [estimate(score(results)) for results in societies.values()]
        means, lows, highs = np.array([(e.mean, e.low, e.high) for e in found], np.float64).T
        places, bars = [labels.index(label) for label in societies], [means - lows, highs - means]
        axes.errorbar(means, places, xerr=np.abs(bars), fmt="o", ms=4, color=_COLOURS["SOCCER"])
        _levels(axes.axvline, societies)
        axes.set_xlabel("cooperation score")
        axes.grid(axis="y", color="0.92")
    panels[0].set_yticks(range(len(labels)), [plots.plain(label) for label in labels])
    panels[0].invert_yaxis()
    return _with_legend(figure)


def _panels(games: ByGame, height: float) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(8, height), layout="constrained")
    panels = list(figure.subplots(1, len(games), sharey=True, squeeze=False)[0])
    for axes, game in zip(panels, games, strict=True):
        players, resources = game.split("x")
        axes.set_title(f"{players} players, {resources} resources", fontsize=11)
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _levels(draw: Callable[..., object], societies: Mapping[str, Results]) -> None:
    chance = random_score(next(iter(societies.values())))[0]
    for name, level, style in [("fair", 1, ":"), ("random", chance, "--"), ("greedy", 0, "-.")]:
        draw(level, color="0.25", linestyle=style, linewidth=1, label=f"{name} play")


def _with_legend(figure: Figure) -> Figure:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels), frameon=False)
    return figure
