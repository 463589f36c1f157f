"""The reference implementation of LAYLA and SOCCER (Rovatsos and Lind, 1999 and 2000).

::

    import layla_ref as layla

    experiment = layla.load("load-5x4")
    results = layla.run(experiment, progress=True)
    print(results)
    layla.plots.cumulative(results).savefig("figure3.png")
"""

from importlib import import_module
from typing import TYPE_CHECKING

# Each name is imported on first use, so that the command line does not wait for numpy.
_HOMES = {
    "agent": ("Layla",),
    "errors": ("InputError",),
    "experiments.config.experiment": ("Experiment",),
    "experiments.results.explanation": ("Explanation", "explain"),
    "experiments.config.loading": ("load", "load_game", "load_sweep"),
    "experiments.results.results": ("Results",),
    "experiments.running.runner": ("run", "run_sweep"),
    "experiments.running.store": ("read_experiments", "read_results"),
    "fixed": ("Constant", "UniformRandom"),
    "games.load": ("LoadGame",),
    "games.normal_form": ("FunctionGame", "Game", "TableGame"),
    "analysis.findings": ("analyse",),
    "interop.custom": ("CustomAgent", "Seat", "custom_strategy", "custom_utility"),
    "formats.files": ("read_game", "write_nfg"),
    "interop.matrices": ("from_arrays",),
    "settings": ("Settings",),
    "simulation": ("Noise", "Simulation"),
    "batch.team": ("AgentKind",),
}

if TYPE_CHECKING:
    from layla_ref.agent import Layla as Layla
    from layla_ref.analysis.findings import analyse as analyse
    from layla_ref.batch.team import AgentKind as AgentKind
    from layla_ref.errors import InputError as InputError
    from layla_ref.experiments.config.experiment import Experiment as Experiment
    from layla_ref.experiments.config.loading import load as load
    from layla_ref.experiments.config.loading import load_game as load_game
    from layla_ref.experiments.config.loading import load_sweep as load_sweep
    from layla_ref.experiments.results import plots as plots
    from layla_ref.experiments.results.explanation import Explanation as Explanation
    from layla_ref.experiments.results.explanation import explain as explain
    from layla_ref.experiments.results.results import Results as Results
    from layla_ref.experiments.running.runner import run as run
    from layla_ref.experiments.running.runner import run_sweep as run_sweep
    from layla_ref.experiments.running.store import read_experiments as read_experiments
    from layla_ref.experiments.running.store import read_results as read_results
    from layla_ref.fixed import Constant as Constant
    from layla_ref.fixed import UniformRandom as UniformRandom
    from layla_ref.formats.files import read_game as read_game
    from layla_ref.formats.files import write_nfg as write_nfg
    from layla_ref.games.load import LoadGame as LoadGame
    from layla_ref.games.normal_form import FunctionGame as FunctionGame
    from layla_ref.games.normal_form import Game as Game
    from layla_ref.games.normal_form import TableGame as TableGame
    from layla_ref.interop.custom import CustomAgent as CustomAgent
    from layla_ref.interop.custom import Seat as Seat
    from layla_ref.interop.custom import custom_strategy as custom_strategy
    from layla_ref.interop.custom import custom_utility as custom_utility
    from layla_ref.interop.matrices import from_arrays as from_arrays
    from layla_ref.settings import Settings as Settings
    from layla_ref.simulation import Noise as Noise
    from layla_ref.simulation import Simulation as Simulation

    __version__: str
else:
    __all__ = sorted(["plots", *(name for names in _HOMES.values() for name in names)])

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version("layla-ref")
        if name == "plots":
            return import_module(f"{__name__}.experiments.results.plots")
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, *globals()]
