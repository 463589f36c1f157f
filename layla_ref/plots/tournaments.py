"""Plots of tournaments and of evolution."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from layla_ref.arrays import Floats
from layla_ref.experiments.results.statistics import Estimate
from layla_ref.experiments.tournaments.evolution import Evolution
from layla_ref.experiments.tournaments.standings import TournamentResults
from layla_ref.plots.canvas import (
    Panels,
    add_legend,
    draw_heat_map,
    name_ticks,
    panels,
    plain,
    set_title,
)

_MOST_MIXED = 4
_PAYOFF = "mean payoff per round"


def tournament(
    results: TournamentResults,
    pair: tuple[str, str] | None = None,
    *,
    last_third: bool = False,
    ax: Panels = None,
) -> Figure:
    """For two players, a heat map of the payoffs. For more, both payoffs against k.

    The second has a panel for each pair of the four best entrants, or for the ``pair`` named.
    """
    name, span = results.matches[0].experiment.name, "last third" if last_third else "whole run"
    ranked = list(results.standings(last_third))
    if results.players == 2 and pair is None:
        figure, (axes,) = panels(ax, size=(8, 6))
        order = [results.entrants.index(entrant) for entrant in ranked]
        payoffs = results.final_payoffs if last_third else results.payoffs
        draw_heat_map(axes, payoffs[order][:, order], ranked, ranked, _PAYOFF)
        set_title(
            axes, f"{name}: payoffs", f"The row's payoff against the column, over the {span}."
        )
        return figure
    best = [entrant for entrant in results.entrants if entrant in ranked[:_MOST_MIXED]]
    pairs = list(combinations(best, 2)) if pair is None else [pair]
    rows, columns = -(-len(pairs) // 3), min(len(pairs), 3)
    figure, grid = panels(ax, rows, columns, size=(3 + 3.5 * columns, 0.6 + 4 * rows))
    for axes, (first, second) in zip(grid, pairs, strict=True):
        if ax is None:
            axes.sharey(grid[0])
        sides = zip(*results.mixtures(first, second, last_third), strict=True)
        for entrant, side, style in zip((first, second), sides, ("o-", "x--"), strict=True):
            counts = [count for count, payoff in enumerate(side) if payoff]
            means, bars = _means_and_bars([payoff for payoff in side if payoff])
            color = f"C{results.entrants.index(entrant)}" if pair is None else None
            axes.errorbar(
                counts, means, bars, fmt=style, ms=6, capsize=2, color=color, label=plain(entrant)
            )
        axes.set(xlabel=plain(f"k: players that are {first}"), ylabel=_PAYOFF)
        axes.locator_params(axis="x", integer=True)
        set_title(axes, f"{first} and {second}", f"Over the {span}, with 95% intervals.")
        add_legend(axes, inside="best")
    return figure


def ranking(results: TournamentResults, *, ax: Axes | None = None) -> Figure:
    """Each entrant's mean payoff with its 95% interval, over the whole run and its last third."""
    names = results.ranking
    figure, (axes,) = panels(ax, size=(8, 2.2 + 0.35 * len(names)))
    for label, last_third, shift in [("whole run", False, -0.12), ("last third", True, 0.12)]:
        standings = results.standings(last_third)
        means, bars = _means_and_bars([standings[name] for name in names])
        rows = np.arange(len(names)) + shift
        axes.errorbar(means, rows, xerr=bars, fmt="s" if last_third else "o", ms=5, label=label)
    name_ticks(axes.set_yticks, names)
    axes.set(xlabel=_PAYOFF, ylim=(len(names) - 0.5, -0.5))
    axes.grid(axis="y", color="0.92")
    title = f"{results.matches[0].experiment.name}: ranking"
    set_title(axes, title, "Means over all opponents and seeds, with 95% intervals.")
    add_legend(axes)
    return figure


def evolution(evolved: Evolution, *, ax: Panels = None) -> Figure:
    """Panels for the replicator dynamics, if any, for fixation and for the shares of time."""
    names, count = evolved.entrants, 2 + (evolved.shares is not None)
    figure, grid = panels(ax, 1, count, size=(5.2 * count, 4.8))
    chances, times = grid[-2:]
    if evolved.times is not None:
        grid[0].plot(evolved.times, np.asarray(evolved.shares), label=[*map(plain, names)])
        grid[0].set(xlabel="time", ylabel="share of the population", ylim=(-0.02, 1.02))
        grid[0].yaxis.set_major_formatter(PercentFormatter(1))
        set_title(grid[0], "Replicator dynamics", "An infinite population.")
        add_legend(grid[0], inside="best")
    percent = np.where(np.eye(len(names)), np.nan, 100 * evolved.fixation).round(1)
    draw_heat_map(chances, percent, names, names, "chance in %")
    chances.set(xlabel="resident", ylabel="mutant")
    neutral = f"A neutral mutant takes over with a chance of {100 / evolved.population:.3g}%."
    set_title(chances, "Fixation", neutral)
    times.barh(range(len(names)), evolved.stationary, color=[f"C{n}" for n in range(len(names))])
    name_ticks(times.set_yticks, names)
    times.set(xlabel="share of time", xlim=(0, 1), ylim=(len(names) - 0.5, -0.5))
    times.xaxis.set_major_formatter(PercentFormatter(1))
    finite = f"A population of {evolved.population:,}, with selection {evolved.selection:g}."
    set_title(times, "Stationary distribution", finite)
    return figure


def _means_and_bars(estimates: Sequence[Estimate]) -> tuple[Floats, Floats]:
    means, lows, highs = np.array([(each.mean, *each.ends) for each in estimates]).T
    return means, np.abs([means - lows, highs - means])
