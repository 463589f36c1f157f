"""The packaged experiment files, and how a quick run cuts them down."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.config.loading import load_sweep
from layla_ref.experiments.config.tables import value_text

FILES = Path(__file__).with_name("files")
QUICK_SEEDS = 4


@dataclass(frozen=True)
class Study:
    """An experiment file. Each of its points goes by its case, and then its swept values."""

    name: str
    quick_rounds: int
    """The most rounds in a quick run."""
    quick_omits: tuple[str, ...] = ()
    """A quick run leaves out the points whose names start with one of these."""

    def points(self, quick: bool) -> dict[str, Experiment]:
        """The experiments by name."""
        named = {
            " ".join(map(value_text, each.varied.values())): each
            for each in load_sweep(FILES / f"{self.name}.toml")
        }
        if not quick:
            return named
        return {
            name: self._cut_down(each)
            for name, each in named.items()
            if not name.startswith(self.quick_omits)
        }

    def _cut_down(self, experiment: Experiment) -> Experiment:
        rounds = min(experiment.rounds, self.quick_rounds)
        return replace(experiment, seeds=experiment.seed_list[:QUICK_SEEDS], rounds=rounds)


STUDIES: Sequence[Study] = (
    Study("sizes", 1500),
    Study("controls", 1500, ("2x2 10,000", "5x4 10,000", "5x4 s1 is noise,")),
    Study("rivals", 2000, ("50x5",)),
    Study("compromise", 1500, ("5x4 0.4", "5x4 1")),
    Study("optimism", 1500, ("5x4 0.5",)),
    Study("deviants", 2100, ("5x4 one deceiver", "5x4 two", "5x4 four")),
    Study("accuracy", 1500, ("5x4 peers", "5x4 exact")),
    Study("neighbours", 1500),
    Study("dilemmas", 900),
    Study("reciprocal", 4500, ("50x5", "20x4", "10x5 ", "3x", "pennies with")),
    Study("ablation", 3000, ("10x5", "dilemma", "deceiver")),
)
SEARCH: Sequence[Study] = tuple(
    Study(file.stem, 1200) for file in sorted(FILES.glob("search-*.toml"))
)
