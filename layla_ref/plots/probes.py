"""What follows one forced deviation."""

import re
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from layla_ref.arrays import Floats
from layla_ref.experiments.probing import Probe
from layla_ref.plots.canvas import GREY, Panels, add_legend, panels, set_title


def deviation(probe: Probe, ax: Panels = None) -> Figure:
    """Actions and payoffs round a forced deviation, beside those of the undisturbed run.

    Actions that are named by numbers, such as prices, are averaged. For other actions, the first
    panel shows how often they differ from the undisturbed run. ``ax`` takes two axes.
    """
    figure, (top, bottom) = panels(ax, rows=2, size=(8, 6.4))
    _, rounds, players = probe.disturbed.actions.shape
    since = np.arange(1, rounds + 1) - probe.round
    others = [seat for seat in range(players) if seat != probe.seat]
    groups = {f"deviator (seat {probe.seat})": [probe.seat]}
    groups |= {f"seat {others[0]}" if players == 2 else "the others": others} if others else {}
    if (scale := _scale(probe.labels)) is None:
        label, actions, calm_actions = "share of actions changed", probe.differs.astype(float), None
    else:
        label, values = f"mean {scale[0] or 'action'}", scale[1]
        actions, calm_actions = values[probe.disturbed.actions], values[probe.undisturbed.actions]
    for axes, name, disturbed, calm in [
        (top, label, actions, calm_actions),
        (bottom, "mean payoff", probe.disturbed.payoffs, probe.undisturbed.payoffs),
    ]:
        for who, seats in groups.items():
            (curve,) = axes.plot(since, disturbed[..., seats].mean((0, 2)), marker=".", label=who)
            if calm is not None:
                means, color = calm[..., seats].mean((0, 2)), curve.get_color()
                axes.plot(since, means, "--", lw=1, color=color, label=f"{who}, undisturbed")
        axes.axvline(0, color=GREY, lw=0.5)
        axes.set_ylabel(name)
    bottom.set_xlabel("rounds since the deviation")
    subtitle = f"Means over {len(probe.seeds)} seeds. The deviator gains {probe.total_gain} in all."
    set_title(top, "One forced deviation", subtitle)
    add_legend(bottom)
    return figure


def _scale(labels: Sequence[Sequence[str]]) -> tuple[str, Floats] | None:
    """The word and the numbers of actions with names like "price 3", if all players have them."""
    found = [re.fullmatch(r"([^\W\d]*) ?(-?\d+\.?\d*)", name) for name in labels[0]]
    parts = [match.groups() for match in found if match]
    if len(parts) < len(found) or len({word for word, _ in parts}) > 1:
        return None
    same = all(names == labels[0] for names in labels)
    return (parts[0][0], np.array([number for _, number in parts], float)) if same else None
