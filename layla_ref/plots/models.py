"""Plots of what a LAYLA agent believes."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from layla_ref.arrays import Floats
from layla_ref.errors import require
from layla_ref.experiments.results.explanation import Explanation
from layla_ref.plots.canvas import Panels, name_ticks, panels, set_title

_MOST_NEIGHBOURS = 10
_MOST_ENTRIES = 16
_RANK = "mean rank (1 is best)"


def beliefs(choice: Explanation, *, ax: Panels = None) -> Figure:
    """Heat maps of an agent's gains and POMs: four panels for each neighbour, up to ten."""
    neighbours = choice.neighbours[:_MOST_NEIGHBOURS]
    require(neighbours, "this agent has no models of neighbours to plot")
    figure, grid = panels(ax, len(neighbours), 4, size=(15, 0.5 + 3.6 * len(neighbours)))
    if ax is None:
        figure.suptitle(f"Seed {choice.seed}, round {choice.round}: seat {choice.seat}'s models")
    for place, neighbour in enumerate(neighbours):
        row = grid[4 * place : 4 * place + 4]
        gains = row[0].imshow(neighbour.gains, vmin=0, vmax=1, aspect="auto")
        figure.colorbar(gains, label="gain")
        for axes, ranks in zip(row[1:], neighbour.mean_ranks.values(), strict=True):
            figure.colorbar(axes.imshow(ranks, cmap="viridis_r", aspect="auto"), label=_RANK)
        for axes, name in zip(row, ("s0", *neighbour.mean_ranks), strict=True):
            axes.set(title=name, xlabel=f"action of seat {neighbour.seat}", ylabel="own action")
            name_ticks(axes.set_yticks, choice.labels[choice.seat], size=8)
            name_ticks(axes.set_xticks, choice.labels[neighbour.seat], size=8, rotation=90)
    return figure


def belief_history(
    choices: Sequence[Explanation], peer: int | None = None, *, ax: Panels = None
) -> Figure:
    """In three panels: how s0, s1 and the feasible set L changed over some explained rounds.

    ``peer`` is the seat of the neighbour whose models are shown; by default the first. A model of
    over 16 entries is averaged over the actions of the player whose gain it describes.
    """
    require(len(choices) > 1, "a history needs at least two explained rounds")
    first, rounds = choices[0], np.array([choice.round for choice in choices])
    peers = [neighbour.seat for neighbour in first.neighbours]
    require(peers, "this agent has no models of neighbours to plot")
    peer = peers[0] if peer is None else peer
    require(peer in peers, f"the neighbours of seat {first.seat} are {peers}, not {peer}")
    models = [choice.neighbours[peers.index(peer)] for choice in choices]
    s0 = np.array([model.gains for model in models])
    s1 = np.array([model.mean_ranks["s1"] for model in models])
    own, theirs = first.labels[first.seat], first.labels[peer]
    figure, (top, middle, bottom) = panels(ax, 3, size=(9, 4.5 + 0.33 * min(len(own), 24)))

    def draw(axes: Axes, values: Floats, names: list[str], label: str, **style: object) -> QuadMesh:
        mesh = axes.pcolormesh(rounds, np.arange(len(names)), values.T, shading="nearest")
        mesh.set(**style)
        name_ticks(axes.set_yticks, names, size=8)
        axes.set(ylabel=label, ylim=(len(names) - 0.5, -0.5))
        return mesh

    if s0[0].size <= _MOST_ENTRIES:
        pairs, label = [f"{a}, {b}" for a in own for b in theirs], "own action, peer's action"
        gains = draw(top, s0.reshape(len(rounds), -1), pairs, label, clim=(0, 1))
        ranks = draw(middle, s1.reshape(len(rounds), -1), pairs, label, cmap="viridis_r")
    else:
        gains = draw(top, s0.mean(axis=1), theirs, "peer's action", clim=(0, 1))
        ranks = draw(middle, s1.mean(axis=2), own, "own action", cmap="viridis_r")
    figure.colorbar(gains, ax=top, label="gain")
    figure.colorbar(ranks, ax=middle, label=_RANK)
    members = np.array([choice.feasible for choice in choices], np.float64)
    draw(bottom, members, own, "own action", clim=(0, 1), cmap=ListedColormap(["white", "#9ecae1"]))
    bottom.plot(rounds, [choice.chosen for choice in choices], "k.", markersize=3)
    bottom.set_xlabel("round")
    about = f"Seed {first.seed}, seat {first.seat}."
    set_title(top, "s0", f"{about} What the actions of seat {peer} are worth to the agent.")
    set_title(middle, "s1", f"What the agent believes that its actions are worth to seat {peer}.")
    set_title(bottom, "The feasible set L", "Feasible actions are shaded. A dot is the choice.")
    return figure
