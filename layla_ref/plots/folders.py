"""The plots that a command adds to a directory of results."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from layla_ref.experiments.results.measures import Measures
from layla_ref.experiments.tournaments.standings import TournamentResults
from layla_ref.plots import runs, tournaments
from layla_ref.plots.canvas import save
from layla_ref.plots.sweeps import sweep


def save_all(points: Sequence[Measures], folder: Path) -> None:
    """Add to a directory of results each plot that suits them and is not there yet."""
    if len(points) > 1:
        _save_missing({"sweep": partial(sweep, points)}, folder)
        return
    (results,) = points
    suited: dict[Callable[[Measures], Figure], object] = {
        runs.cumulative: True,
        runs.score: True,
        runs.load: results.record.load.size,
        runs.layers: results.summary.decisions,
        runs.feasible: results.summary.feasible,
        runs.actions: results.counts_actions,
    }
    _save_missing(
        {plot.__name__: partial(plot, results) for plot in suited if suited[plot]}, folder
    )


def save_tournament(results: TournamentResults, folder: Path) -> None:
    """Likewise for the directory of a tournament."""
    plots = {
        "tournament": lambda: tournaments.tournament(results),
        "ranking": lambda: tournaments.ranking(results),
        "evolution": lambda: tournaments.evolution(results.evolve()),
    }
    _save_missing(plots, folder)


def _save_missing(plots: Mapping[str, Callable[[], Figure]], folder: Path) -> None:
    for name, plot in plots.items():
        if not (file := folder / f"{name}.png").exists():
            save(plot(), file)
