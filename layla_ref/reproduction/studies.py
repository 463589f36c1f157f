"""The packaged experiment files, and how a quick run cuts them down."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from layla_ref.experiments.config.experiment import Experiment
from layla_ref.experiments.config.loading import load, load_sweep
from layla_ref.experiments.config.tables import value_text

FILES = Path(__file__).with_name("files")
PRESET_GAMES = ("2x2", "5x4", "10x5", "50x5")
QUICK_SEEDS = 3
QUICK_ROUNDS = 3000


@dataclass(frozen=True)
class Study:
    """An experiment file. A point goes by its case and its swept value, as in "5x4: default"."""

    name: str
    quick: tuple[str, ...]
    """A quick run plays only the points whose names start with one of these."""
    keeps_agents: bool = False

    def points(self, quick: bool) -> dict[str, Experiment]:
        """The experiments by name."""
        if not quick:
            return self._read()
        return {
            name: replace(each, seeds=QUICK_SEEDS, rounds=QUICK_ROUNDS, history=30)
            for name, each in self._read().items()
            if name.startswith(self.quick)
        }

    def _read(self) -> dict[str, Experiment]:
        if self.name == "sizes":
            return {game: load(f"load-{game}") for game in PRESET_GAMES}
        points = load_sweep(FILES / f"{self.name}.toml")
        return {": ".join(map(value_text, each.varied.values())): each for each in points}


STUDIES: Sequence[Study] = (
    Study("sizes", ("2x2", "5x4", "10x5")),
    Study("games", ("2x4",)),
    Study("dilemmas", ("the", "stag", "chicken")),
    Study("dialect", ("2x2",)),
    Study("controls", ("5x4: default", "5x4: no ", "5x4: all profiled, l", "5x4: all profiled, n")),
    Study("beliefs", ("2x2: default",), keeps_agents=True),
    Study("compromise", ("5x4: 0", "5x4: 1")),
    Study("ablation", ("5x4: default", "5x4: evidence", "5x4: compromise")),
    Study("crowd", ("10x5: default",)),
    Study("assumptions", ("the reversed P", "needless help, costly")),
    Study("deviants", ("5x4: greedy",)),
    Study("deviation", ("2x2",), keeps_agents=True),
    Study("talk", ("the",)),
    Study("accuracy", ("5x4: default",)),
    Study("optimism", ("5x4: 0.5", "5x4: 1")),
    Study("neighbours", ("5x4: 2",)),
    Study("rivals", ("2x2: satisficing", "5x4: satisficing")),
    Study("reciprocal", ("2x2", "5x4")),
    Study("reciprocal-deviation", ("2x2",), keeps_agents=True),
)
