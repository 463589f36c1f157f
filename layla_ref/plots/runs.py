"""Plots of how runs went, round by round."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from layla_ref.agent import Layer
from layla_ref.arrays import Floats, Ints, ratio
from layla_ref.errors import require
from layla_ref.experiments.config.tables import point_text
from layla_ref.experiments.results.measures import Measures
from layla_ref.experiments.results.summary import (
    action_shares,
    change_text,
    group_text,
    span_text,
)
from layla_ref.formats.text import number_format
from layla_ref.games.lines import distinct_lines
from layla_ref.plots.canvas import (
    GREY,
    NOT_IN_LEGEND,
    Panels,
    add_legend,
    draw_band,
    draw_curve,
    draw_lines,
    name_ticks,
    panels,
    plain,
    set_title,
)

Overlay: TypeAlias = Measures | Sequence[Measures]
"""The results of one experiment, or of several to draw over each other."""

_MOST_SEATS = 10
_MOST_ACTIONS = 16
_MOST_NAMED_CHANGES = 20


def cumulative(results: Overlay, *, ax: Axes | None = None) -> Figure:
    """Figure 3 of the 1999 paper: each agent's cumulative payoff, between the reference lines.

    One run of up to ten agents has a curve for each, as in the paper. Otherwise a bold curve is
    the mean of a kind, and a thin one that of a seat.
    """
    points = _listed(results)
    figure, (axes,) = _time_panels(points, ax, "cumulative payoff", band="agents")
    starts, ends, levels = _shared_lines(points)
    number = number_format((level[-1] for level in levels.values()), least_digits=3)
    for each, label, seats in _groups(points):
        named = f"{label}: {number(each.final_payoffs[:, seats].mean())} a round in the last third"
        _draw_totals(axes, each, seats, named, alone=len(points) == 1)
    if len(points) == 1 and points[0].summary.society.seats[1:] and points[0].seeds[1:]:
        _draw_poorest(axes, points[0])
    gained = {
        name: np.cumulative_sum(level * (ends - starts), include_initial=True)
        for name, level in levels.items()
    }
    axes.margins(y=0.02)
    rates = {name: f": {number(level[-1])} a round" for name, level in levels.items()}
    draw_lines(axes, np.insert(ends, 0, 0), gained, rates)
    if np.abs(axes.get_ylim()).max() >= 1000:
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:z,.12g}"))
    add_legend(axes, inside="upper left" if axes.get_ylim()[1] > -axes.get_ylim()[0] else "best")
    return figure


def _draw_totals(
    axes: Axes, results: Measures, seats: Sequence[int], label: str, alone: bool
) -> None:
    rounds = np.insert(results.window_ends, 0, 0)
    totals = np.cumulative_sum(results.record.payoff[..., seats], axis=1, include_initial=True)
    kind = next(kind for kind, some in results.experiment.groups if seats[0] in some)
    names = [plain(group_text(kind, [seat])) for seat in seats]
    by_seat = alone and results.final_payoffs.shape[-1] <= _MOST_SEATS
    if by_seat and len(results.seeds) == 1:
        axes.plot(rounds, totals[0], label=names)
        return
    (mean,) = axes.plot(rounds, totals.mean(axis=(0, 2)), label=plain(label), lw=2.5, zorder=3)
    color, agents = mean.get_color(), totals.swapaxes(1, 2).reshape(-1, len(rounds))
    draw_band(axes, rounds, agents, color)
    if by_seat and len(seats) > 1:
        axes.plot(rounds, totals.mean(axis=0), color=color, lw=0.5, label=names, gid=NOT_IN_LEGEND)


def _draw_poorest(axes: Axes, results: Measures) -> None:
    poorest = results.whole_payoffs.argmin(axis=-1)
    least = results.cumulative_payoffs[np.arange(len(poorest)), :, poorest].mean(axis=0)
    rounds = np.insert(results.window_ends, 0, 0)
    axes.plot(rounds, np.insert(least, 0, 0), label="poorest agent of each run", lw=1.2, zorder=4)


def score(results: Overlay, *, ax: Axes | None = None) -> Figure:
    """The cooperation score over time; or the mean payoff, if a game has no score or changes."""
    points = _listed(results)
    if any(each.summary.society.score is None or len(each.facts.stages) > 1 for each in points):
        return payoff(points, ax=ax)
    return _course(points, ax, "cooperation score", lambda each, y: np.asarray(each.scores(y)))


def payoff(results: Overlay, *, ax: Axes | None = None) -> Figure:
    """The mean payoff per agent and round over time, and the reference lines."""
    return _course(_listed(results), ax, "mean payoff", lambda each, y: y)


def _course(
    points: list[Measures], ax: Panels, what: str, scale: Callable[[Measures, Floats], Floats]
) -> Figure:
    figure, (axes,) = _time_panels(points, ax, what)
    for each, label, seats in _groups(points):
        means = each.record.payoff[..., seats].mean(axis=-1) / each.window_lengths
        draw_curve(axes, _middles(each), scale(each, means), label)
    starts, ends, levels = _shared_lines(points, scale)
    steps = np.column_stack([starts, ends]).ravel()
    draw_lines(axes, steps, {name: level.repeat(2) for name, level in levels.items()})
    add_legend(axes)
    return figure


def load(results: Measures, *, ax: Axes | None = None) -> Figure:
    """How many agents access each resource of the load game."""
    loads, players = results.loads, results.final_payoffs.shape[-1]
    resources = loads.shape[-1]
    require(resources, "only the load game has resources to plot")
    figure, (axes,) = _time_panels([results], ax, "agents on each resource")
    for resource in range(resources):
        draw_curve(axes, _middles(results), loads[..., resource], f"resource {resource}")
    levels = {"greedy": players, "random": players / 2, "fair": max(players / resources, 1)}
    axes.set_ylim(0, players * 1.05)
    ends = np.array([0, results.experiment.rounds])
    draw_lines(axes, ends, {name: np.full(2, level, np.float64) for name, level in levels.items()})
    add_legend(axes)
    return figure


def feasible(results: Overlay, *, ax: Axes | None = None) -> Figure:
    """The mean size of the feasible set L in LAYLA's social decisions, over time."""
    points = _listed(results)
    require(
        any(each.summary.feasible for each in points),
        "these results record no feasible set: they hold no social decision, or are of version 1",
    )
    figure, (axes,) = _time_panels(points, ax, "actions in the feasible set")
    for each, label, seats in _groups(points):
        social = each.record.decisions[..., seats, Layer.SOCIAL].sum(axis=-1).astype(np.float64)
        sizes = ratio(each.record.feasible[..., seats].sum(axis=-1), social, social > 0, np.nan)
        if not np.isnan(sizes).all():
            draw_curve(axes, _middles(each), sizes, label)
    # The top of the plot is the size of a set that rules nothing out.
    most = max(each.record.action_counts.shape[-1] for each in points)
    axes.set_ylim(0, max(most * 1.02, axes.get_ylim()[1]))
    axes.locator_params(axis="y", integer=True)
    add_legend(axes)
    return figure


def layers(results: Measures, *, ax: Panels = None) -> Figure:
    """Three panels: the errors of LAYLA's lower layers, who decides, and when each first does."""
    record, rounds = results.record, results.window_ends
    layered = record.decisions.any(axis=(0, 1, 3))
    require(layered.any(), "only LAYLA agents have layers to plot")
    figure, (errors, shares, starts) = _time_panels(
        [results], ax, "layers", ("error", "share of decisions", "agents that have used it")
    )
    for error, label in [
        (record.utility_error, "utility: share of payoff range"),
        (record.strategy_error, "strategy: share mispredicted"),
    ]:
        draw_curve(errors, rounds, np.ma.masked_invalid(error).mean(axis=-1).filled(np.nan), label)
    errors.set_ylim(bottom=0)
    counts = record.decisions.sum(axis=2).astype(np.float64)
    total = counts.sum(axis=-1)
    for layer in Layer:
        share = ratio(counts[..., layer], total, total > 0, np.nan)
        draw_curve(shares, _middles(results), share, f"{layer.name.lower()} layer")
        first = record.first_decision[:, layered, layer]
        times = np.concatenate([[0], np.sort(first[first > 0]), rounds[-1:]])
        begun = np.minimum(np.arange(len(times)), len(times) - 2) / first.size
        starts.step(times, begun, where="post", label=f"{layer.name.lower()} layer")
    for axes in (errors, shares, starts):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        add_legend(axes, inside="best")
    return figure


def actions(results: Overlay, *, ax: Axes | None = None) -> Figure:
    """How often each kind played each action in the last third: the 16 most played actions."""
    points = _listed(results)
    require(
        all(each.counts_actions for each in points),
        "these results do not count actions: a player has over 256, or they are of version 1",
    )
    shares = [(label, action_shares(each, seats)) for each, label, seats in _groups(points)]
    known = dict.fromkeys(name for _, some in shares for name in some)
    names = sorted(known, key=lambda name: -sum(some.get(name, 0) for _, some in shares))
    names, height = names[:_MOST_ACTIONS], 0.8 / len(shares)
    figure, (axes,) = panels(ax, size=(8, min(2.2 + 0.12 * len(names) * (len(shares) + 1), 12)))
    for place, (label, some) in enumerate(shares):
        rows = np.arange(len(names)) - 0.4 + (place + 0.5) * height
        axes.barh(rows, [some.get(name, 0) for name in names], height, label=plain(label))
    name_ticks(axes.set_yticks, names)
    axes.set(xlabel="share of the last third of the rounds", ylim=(len(names) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    set_title(axes, _title(points, "actions played"), _seeds_text(points))
    add_legend(axes)
    return figure


def _listed(results: Overlay) -> list[Measures]:
    points = list(results) if isinstance(results, Sequence) else [results]
    require(
        points and all(isinstance(each, Measures) for each in points),
        "this plot takes the results of an experiment, or a list of them",
    )
    return points


def _middles(results: Measures) -> Floats:
    return results.window_ends - (results.window_lengths - 1) / 2


def _groups(points: list[Measures]) -> Iterator[tuple[Measures, str, Sequence[int]]]:
    """The results, the label and the seats of each curve."""
    names = [point_text(each.experiment.varied) or each.experiment.name for each in points]
    labels = [group_text(*group) for each in points for group in each.experiment.groups]
    if len(set(names)) == 1 and len(set(labels)) == len(labels):
        names = [""] * len(names)
    elif len(set(names)) < len(names):
        names = [f"{name} ({place + 1})" for place, name in enumerate(names)]
    for each, name in zip(points, names, strict=True):
        groups: dict[str, Sequence[int]] = {
            group_text(*one): one[1] for one in each.experiment.groups
        }
        for label, seats in (groups if len(groups) <= _MOST_SEATS else each.seats_by_name).items():
            yield each, (name and f"{name}: ") + label, seats


def _shared_lines(
    points: list[Measures], scale: Callable[[Measures, Floats], Floats] = lambda each, y: y
) -> tuple[Ints, Ints, dict[str, Floats]]:
    """The rounds between which no game changes, and there the lines on which all results agree."""
    stages = [stage for each in points for stage in each.facts.stages]
    starts = np.unique([stage.round - 1 for stage in stages])
    ends = np.append(starts[1:], max(each.experiment.rounds for each in points))
    lines = [[asdict(each.facts.lines_over(at, at)) for at in starts + 1] for each in points]
    shared = {}
    for name in dict.fromkeys(name for each in points for name in distinct_lines(each.lines)):
        first, *others = (
            scale(each, np.array([stage[name] for stage in some], np.float64))
            for each, some in zip(points, lines, strict=True)
        )
        if all(np.allclose(first, other, 1e-12, 1e-12, equal_nan=True) for other in others):
            shared[name] = first
    return starts, ends, shared


def _title(points: list[Measures], what: str) -> str:
    names, varied = {each.experiment.name for each in points}, points[0].experiment.varied
    point = f" ({point_text(varied)})" if varied and len(points) == 1 else ""
    return f"{names.pop()}{point}: {what}" if len(names) == 1 else what.capitalize()


def _seeds_text(points: list[Measures]) -> str:
    seeds = span_text([len(each.seeds) for each in points], "seed")
    return "One seed." if seeds == "1 seed" else f"Means over {seeds}."


def _time_panels(
    points: list[Measures], ax: Panels, what: str, labels: Sequence[str] = (), band: str = "seeds"
) -> tuple[Figure, list[Axes]]:
    """Panels with rounds along them, on which exploration and changes are marked."""
    labels, rounds = labels or [what], max(each.experiment.rounds for each in points)
    figure, column = panels(ax, len(labels), size=(8.6, 3.2 + 1.8 * len(labels)))
    over = _seeds_text(points)
    spread = f" A band holds the middle 80% of the {band}." * (over != "One seed.")
    set_title(column[0], _title(points, what), over + spread)
    column[-1].set_xlabel("round")
    changes = {one["round"]: change_text(one) for each in points for one in each.experiment.changes}
    for axes, label in zip(column, labels, strict=True):
        axes.set(ylabel=label, xlim=(0, max(rounds, axes.get_xlim()[1])))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
        for number, text in changes.items():
            axes.axvline(number - 0.5, color="0.6", linewidth=1, zorder=1, label="_change")
            if axes is column[0] and len(changes) <= _MOST_NAMED_CHANGES:
                place = (number, 0), (3, 4), axes.get_xaxis_transform(), "offset points"
                axes.annotate(text, *place, color=GREY, size=8, rotation=90, va="bottom")
    explorers = points[0].record.exploring[points[0].record.exploring > 0]
    if len(points) == 1 and explorers.size and not changes and ax is None:
        for axes in column:
            shade = axes.axvspan(0, np.median(explorers), color=GREY, alpha=0.07, lw=0, zorder=0)
            shade.set_label("exploration" if axes is column[0] else "")
    return figure, column
