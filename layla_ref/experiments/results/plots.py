"""Plots of results. Each function gives a new matplotlib ``Figure`` and touches no global state.

A curve is a mean over seeds. Its band holds the middle 80% of the seeds, unless it says otherwise.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from layla_ref.agent import Layer
from layla_ref.arrays import Floats, Ints
from layla_ref.errors import require
from layla_ref.experiments.results.explanation import Explanation
from layla_ref.experiments.results.results import Results
from layla_ref.experiments.results.summary import group_text, line_values, point_text, value_text
from layla_ref.formats.atomic import replacing
from layla_ref.formats.text import printable

_LINE_STYLES = {"optimum": (0, (1, 2)), "fair": "-", "random": "--", "greedy": "-."}
_MOST_CURVES = 10


def plain(text: str) -> str:
    """Text that matplotlib will not read as mathematics."""
    return printable(text).replace("$", r"\$")


def cumulative(results: Results) -> Figure:
    """Figure 3 of the 1999 paper: each agent's cumulative payoff, between the reference lines."""
    figure, (axes,) = _figure(results, "cumulative payoffs", "cumulative payoff")
    rounds = np.insert(results.window_ends, 0, 0)
    totals = np.insert(results.cumulative_payoffs, 0, 0, axis=1)
    groups = results.experiment.groups
    if totals.shape[-1] <= _MOST_CURVES:
        groups = [(kind, range(seat, seat + 1)) for kind, seats in groups for seat in seats]
    for kind, seats in groups:
        _band(axes, rounds, totals[..., seats].mean(axis=-1), group_text(kind, seats))
    _lines(
        axes, rounds, {name: value * rounds for name, value in line_values(results.lines).items()}
    )
    return _with_legend(figure)


def score(results: Results) -> Figure:
    """The cooperation score over time, or the mean payoff in a game without that score."""

    def scaled(payoffs: Floats) -> Floats:
        scores = results.scores(payoffs)
        return payoffs if scores is None else scores

    what = "mean payoff" if results.scores(np.zeros(1)) is None else "cooperation score"
    figure, (axes,) = _figure(results, what, what)
    rounds = results.window_ends
    for kind, seats in results.experiment.groups:
        _band(
            axes, rounds, scaled(results.payoffs[..., seats].mean(axis=-1)), group_text(kind, seats)
        )
    ends = np.array([0, rounds[-1]])
    _lines(
        axes,
        ends,
        {name: scaled(np.full(2, value)) for name, value in line_values(results.lines).items()},
    )
    return _with_legend(figure)


def load(results: Results) -> Figure:
    """How many agents access each resource of the load game."""
    loads, players = results.loads, results.final_payoffs.shape[-1]
    resources = loads.shape[-1]
    require(resources, "only the load game has resources to plot")
    figure, (axes,) = _figure(results, "resource load", "agents on the resource")
    for resource in range(resources):
        _band(axes, results.window_ends, loads[..., resource], f"resource {resource}")
    levels = {"greedy": players, "random": players / 2, "fair": max(players / resources, 1)}
    ends = np.array([0, results.experiment.rounds])
    _lines(axes, ends, {name: np.full(2, level, np.float64) for name, level in levels.items()})
    axes.set_ylim(bottom=0)
    return _with_legend(figure)


def layers(results: Results) -> Figure:
    """The errors of LAYLA's two lower layers, who decides, and when each layer first does."""
    record, rounds = results.record, results.window_ends
    layered = record.decisions.any(axis=(0, 1, 3))
    require(layered.any(), "only LAYLA agents have layers to plot")
    figure, (errors, shares, starts) = _figure(
        results, "layers", "error", "share of decisions", "agents that have used it"
    )
    _band(errors, rounds, record.utility_error[..., layered].mean(axis=-1), "")
    _band(errors, rounds, record.strategy_error[..., layered].mean(axis=-1), "")
    errors.legend(errors.lines, ["utility: share of payoff range", "strategy: share mispredicted"])
    errors.set_ylim(bottom=0)
    counts = record.decisions.sum(axis=2)
    for layer in Layer:
        _band(
            shares, rounds, counts[..., layer] / counts.sum(axis=-1), f"{layer.name.lower()} layer"
        )
        first = record.first_decision[:, layered, layer]
        times = np.concatenate([[0], np.sort(first[first > 0]), rounds[-1:]])
        begun = np.minimum(np.arange(len(times)), len(times) - 2) / first.size
        starts.step(times, begun, where="post")
    shares.legend()
    for axes in (errors, shares, starts):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def sweep(points: Sequence[Results], key: str | None = None) -> Figure:
    """The final payoff, with 95% intervals, against the first key of a sweep, or another.

    There is a curve for each kind of agent and each combination of the other keys.
    """
    keys = sorted(points[0].experiment.varied, key=lambda name: name == "case")
    require(keys, "these results are not from a sweep")
    key = keys[0] if key is None else key
    require(key in keys, f"the sweep has the keys {keys}, not {key!r}")
    figure, (axes,) = _figure(points[0], "sweep", "mean payoff in the last third", band=False)
    values = [results.experiment.varied[key] for results in points]
    labels = list(dict.fromkeys(map(value_text, values)))
    ordered = all(type(value) in {int, float} for value in values)
    places = np.array(values if ordered else [labels.index(value_text(v)) for v in values], float)
    if not ordered:
        axes.set_xticks(range(len(labels)), map(plain, labels), rotation=30, ha="right")
    elif all(type(value) is int for value in values):
        axes.locator_params(axis="x", integer=True)
    for label, rows in _curves(points, places, key).items():
        x, mean, low, high = np.array(sorted(rows)).T
        bars, style = np.abs([mean - low, high - mean]), "o-" if ordered else "o"
        axes.errorbar(x, mean, bars, fmt=style, capsize=3, label=plain(label))
    for name in _LINE_STYLES:
        levels = (getattr(results.lines, name) for results in points)
        line = sorted({pair for pair in zip(places, levels, strict=True) if pair[1] is not None})
        if line:
            x, y = np.array(line).T
            if not ordered or len(x) > len(set(x)):  # a short stroke at each point
                half = 0.4 * np.diff(np.unique(places)).min(initial=np.ptp(places) or 1)
                x, y = np.add.outer(x, [-half, half, np.nan]).ravel(), y.repeat(3)
            _lines(axes, x, {name: y})
    axes.set_xlabel(plain(key))
    axes.autoscale(axis="x")
    return _with_legend(figure)


def _curves(points: Sequence[Results], places: Floats, key: str) -> dict[str, list[list[float]]]:
    """By label, the place, mean and interval of each point."""
    curves: dict[str, list[list[float]]] = {}
    for place, results in zip(places, points, strict=True):
        others = point_text({k: v for k, v in results.experiment.varied.items() if k != key})
        for kind, seats in _seats_by_kind(results).items():
            payoff = results.group(seats).payoff
            ends = [payoff.mean if end is None else end for end in (payoff.low, payoff.high)]
            label = f"{kind}, {others}" if others else kind
            curves.setdefault(label, []).append([place, payoff.mean, *ends])
    return curves


def _seats_by_kind(results: Results) -> dict[str, list[int]]:
    kinds: dict[str, list[int]] = {}
    for kind, seats in results.experiment.groups:
        kinds.setdefault(kind, []).extend(seats)
    return kinds


def beliefs(choice: Explanation) -> Figure:
    """Heat maps of an agent's gains and POMs: a row for each neighbour, up to ten."""
    neighbours = choice.neighbours[:_MOST_CURVES]
    require(neighbours, "this agent has no models of neighbours to plot")
    figure = Figure(figsize=(14, 0.5 + 3 * len(neighbours)), layout="constrained")
    figure.suptitle(f"Seed {choice.seed}, round {choice.round}: the models of seat {choice.seat}")
    rows = figure.subplots(len(neighbours), 4, squeeze=False)
    for row, neighbour in zip(rows, neighbours, strict=True):
        gains = row[0].imshow(neighbour.gains, vmin=0, vmax=1, aspect="auto")
        figure.colorbar(gains, label="gain")
        for axes, ranks in zip(row[1:], neighbour.mean_ranks.values(), strict=True):
            image = axes.imshow(ranks, cmap="viridis_r", aspect="auto")
            figure.colorbar(image, label="mean rank (1 is best)")
        for axes, name in zip(row, ("s0", *neighbour.mean_ranks), strict=True):
            axes.set(title=name, xlabel=f"action of seat {neighbour.seat}", ylabel="own action")
            axes.locator_params(integer=True)
    return figure


def save_all(points: Sequence[Results], folder: Path) -> None:
    """Add to a directory of results each plot that suits them and is not there yet."""
    first = points[0]
    suited = {
        cumulative: True,
        score: True,
        load: first.record.load.size > 0,
        layers: first.record.decisions.any(),
    }
    if len(points) > 1:
        if not (folder / "sweep.png").exists():
            save(sweep(points), folder / "sweep.png")
        return
    for plot, suits in suited.items():
        if suits and not (file := folder / f"{plot.__name__}.png").exists():
            save(plot(first), file)


def save(figure: Figure, file: Path) -> None:
    """Write a figure in one step, in the format that the file's name ends in."""
    formats = figure.canvas.get_supported_filetypes()
    suffix = file.suffix.lower().removeprefix(".")
    require(suffix in formats, f"{file}: the name of a plot ends in .png, .svg or .pdf")
    with replacing(file) as part:
        figure.savefig(part, format=suffix, dpi=120)


def _figure(
    results: Results, what: str, *panels: str, band: bool = True
) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(8, 3 + 1.8 * len(panels)), layout="constrained")
    column = list(figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0])
    experiment, seeds = results.experiment, len(results.seeds)
    spread = "band: middle 80%" if band else "bars: 95% intervals"
    over = f"mean of {seeds} seeds; {spread}" if seeds > 1 else f"seed {results.seeds[0]}"
    point = f" ({point_text(experiment.varied)})" if band and experiment.varied else ""
    column[0].set_title(
        plain(f"{experiment.name}{point}: {what}") + f"\n{over}", loc="left", fontsize=11
    )
    column[-1].set_xlabel("round")
    for axes, label in zip(column, panels, strict=True):
        axes.set(ylabel=label, xlim=(0, experiment.rounds))
        axes.spines[["top", "right"]].set_visible(False)
    return figure, column


def _band(axes: Axes, rounds: Ints, per_seed: Floats, label: str) -> None:
    (curve,) = axes.plot(rounds, per_seed.mean(axis=0), label=plain(label))
    low, high = np.quantile(per_seed, [0.1, 0.9], axis=0)
    axes.fill_between(rounds, low, high, color=curve.get_color(), alpha=0.15, linewidth=0)


def _lines(axes: Axes, x: Ints | Floats, lines: Mapping[str, ArrayLike]) -> None:
    for name, style in _LINE_STYLES.items():
        if name in lines:
            axes.plot(
                x, lines[name], color="0.25", linewidth=1, linestyle=style, label=f"{name} line"
            )


def _with_legend(figure: Figure) -> Figure:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(
        handles[: 2 * _MOST_CURVES],
        labels[: 2 * _MOST_CURVES],
        loc="outside right center",
        frameon=False,
    )
    return figure
