"""The plot of a sweep."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from layla_ref.arrays import Floats
from layla_ref.errors import require
from layla_ref.experiments.config.tables import point_text, value_text
from layla_ref.experiments.results.measures import Measures
from layla_ref.experiments.results.statistics import Estimate
from layla_ref.games.lines import distinct_lines
from layla_ref.plots.canvas import (
    Panels,
    add_legend,
    draw_heat_map,
    draw_lines,
    name_ticks,
    panels,
    plain,
    set_title,
    slant,
)

Curves: TypeAlias = dict[str, dict[int, Estimate]]
"""By label, the payoff at each of some points of a sweep."""

_MOST_CURVES = 8
_MOST_PANELS = 4
_PAYOFF = "mean payoff in the last third"


def sweep(points: Sequence[Measures], key: str | None = None, *, ax: Panels = None) -> Figure:
    """The final payoff, with 95% intervals, against the first key of a sweep, or another.

    With one key there is a curve for each kind of agent. With more, each kind has a panel, with a
    curve for each combination of the other keys; or a heat map, if those are over eight.
    """
    require(
        isinstance(points, Sequence) and points and points[0].experiment.varied,
        "these results are not from a sweep; give the list that run_sweep returns",
    )
    keys = sorted(points[0].experiment.varied, key=lambda name: name == "case")
    key = keys[0] if key is None else key
    require(key in keys, f"the sweep has the keys {keys}, not {key!r}")
    require(all(key in each.experiment.varied for each in points), f"some points lack {key!r}")
    values = [each.experiment.varied[key] for each in points]
    by_panel = _curves(points, key)
    figure, column = panels(ax, len(by_panel), size=(8, 1.5 + 3.6 * len(by_panel)))
    for axes, (kind, curves) in zip(column, by_panel.items(), strict=True):
        if len(keys) > 1 and len(curves) > _MOST_CURVES:
            _draw_grid(axes, [value_text(value) for value in values], curves)
            subtitle = "Means over seeds."
        else:
            _draw_curves(axes, points, _places(axes, values), curves)
            subtitle = "Means over seeds, with 95% intervals."
        set_title(axes, f"{points[0].experiment.name}: {kind}", subtitle)
        axes.set_xlabel(plain(key))
    return figure


def _curves(points: Sequence[Measures], key: str) -> dict[str, Curves]:
    """The curves of each panel."""
    seats = [results.seats_by_name for results in points]
    kinds = {kind for by_kind in seats for kind in by_kind}
    pooled = len(kinds) > _MOST_PANELS or max(map(len, seats)) == 1 < len(kinds)
    found: dict[str, Curves] = {}
    for place, (by_kind, results) in enumerate(zip(seats, points, strict=True)):
        others = point_text({k: v for k, v in results.experiment.varied.items() if k != key})
        if pooled and (others or len(by_kind) == 1):
            by_kind = {"all agents": list(results.summary.society.seats)}
        for kind, own in by_kind.items():
            curves = found.setdefault(kind if others else "sweep", {})
            curves.setdefault(others or kind, {})[place] = results.group(own).payoff
    return found


def _places(axes: Axes, values: Sequence[object]) -> Floats:
    """Where each point goes: at its value, unless those are words or would bunch together."""
    labels = list(dict.fromkeys(map(value_text, values)))
    if all(type(value) in {int, float} for value in values):
        gaps = np.diff(np.unique(numbers := np.array(values, np.float64)))
        if len(gaps) > 20 or gaps.min(initial=np.inf) >= gaps.sum() / 25:
            axes.locator_params(axis="x", integer=all(type(value) is int for value in values))
            return numbers
        labels.sort(key=float)
    name_ticks(axes.set_xticks, labels, **slant(labels))
    return np.array([labels.index(value_text(value)) for value in values], np.float64)


def _draw_curves(axes: Axes, points: Sequence[Measures], places: Floats, curves: Curves) -> None:
    room = np.diff(np.unique(places)).min(initial=np.ptp(places) or 1)
    # Each curve is moved aside a little, so that equal points do not hide each other.
    shifts = (np.arange(len(curves)) - (len(curves) - 1) / 2) * room * min(0.05, 0.4 / len(curves))
    for shift, (label, payoffs) in zip(shifts, curves.items(), strict=True):
        rows = sorted((places[point], one.mean, *one.ends) for point, one in payoffs.items())
        x, mean, low, high = np.array(rows).T
        bars = np.abs([mean - low, high - mean])
        axes.errorbar(x + shift, mean, bars, fmt="o-", ms=4, lw=1.2, capsize=2, label=plain(label))
    # A line gets a stroke at each place where all the points agree on it.
    x, lines = np.unique(places), [asdict(each.lines) for each in points]
    strokes = {}
    for name in dict.fromkeys(name for each in points for name in distinct_lines(each.lines)):
        found = [{lines[point][name] for point in np.flatnonzero(places == at)} for at in x]
        levels = np.array([some.pop() if len(some) == 1 else None for some in found], np.float64)
        if (levels == levels[0]).all():
            strokes[name] = levels.repeat(3)
        else:
            strokes[name] = np.column_stack([levels, levels, levels * np.nan]).ravel()
    draw_lines(axes, np.add.outer(x, np.array([-0.4, 0.4, 0.4]) * room).ravel(), strokes)
    axes.set_ylabel(_PAYOFF)
    add_legend(axes)


def _draw_grid(axes: Axes, values: list[str], curves: Curves) -> None:
    columns = list(dict.fromkeys(values))
    grid = np.full((len(curves), len(columns)), np.nan)
    for row, payoffs in zip(grid, curves.values(), strict=True):
        for point, payoff in payoffs.items():
            row[columns.index(values[point])] = payoff.mean
    draw_heat_map(axes, grid, list(curves), columns, _PAYOFF)
