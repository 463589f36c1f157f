"""The results of a tournament: payoffs, ranking and evolution."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import combinations, product
from os import PathLike
from typing import TYPE_CHECKING, Unpack

import numpy as np
from numpy.typing import ArrayLike

from layla_ref.arrays import Floats
from layla_ref.errors import require
from layla_ref.experiments.config.tables import match_name
from layla_ref.experiments.results.results import Results
from layla_ref.experiments.results.statistics import Estimate, estimate
from layla_ref.experiments.results.summary import span_text
from layla_ref.experiments.running.plan import Options
from layla_ref.experiments.running.runner import run_sweep
from layla_ref.experiments.running.store import read_results
from layla_ref.experiments.tournaments import evolution
from layla_ref.experiments.tournaments.tournament import MATCH, Tournament
from layla_ref.formats.text import Sheet, number_format

if TYPE_CHECKING:
    from pandas import DataFrame

POPULATION = 100


@dataclass(frozen=True, eq=False, repr=False)
class TournamentResults:
    """What happened in a tournament. Printing it gives the ranking and the payoffs."""

    matches: list[Results] = field(repr=False)
    """The results of each match."""

    @cached_property
    def _seatings(self) -> list[list[str]]:
        return [
            [name for name, seats in match.experiment.groups for _ in seats]
            for match in self.matches
        ]

    @cached_property
    def entrants(self) -> list[str]:
        """Their names, in the order in which they were entered."""
        return list(dict.fromkeys(name for seating in self._seatings for name in seating))

    @property
    def players(self) -> int:
        """The number of players in a match."""
        return len(self._seatings[0])

    @cached_property
    def _by_seed(self) -> Floats:
        """``[whole run or last third, seed, i, j, k]``"""
        found: defaultdict[tuple[int, int, int], list[Floats]] = defaultdict(list)
        for match, names in zip(self.matches, self._seatings, strict=True):
            seating = np.array([self.entrants.index(name) for name in names])
            sides = np.unique(seating).tolist()
            for own, other in zip(sides, reversed(sides), strict=True):
                seats = seating == own
                earned = np.array([match.whole_payoffs[:, seats], match.final_payoffs[:, seats]])
                found[own, other, int(seats.sum()) - 1].append(earned.mean(axis=-1))
        count = len(self.entrants)
        table = np.empty((2, len(self.matches[0].seeds), count, count, self.players))
        for own, other, alike in np.ndindex(table.shape[2:]):
            pure = own == other or alike == self.players - 1
            key = (own, own, self.players - 1) if pure else (own, other, alike)
            table[..., own, other, alike] = np.mean(found[key], axis=0)
        return table

    def group_payoffs(self, last_third: bool = False) -> Floats:
        """Mean payoffs per round, ``[seed, i, j, k]``, over the whole run or its last third.

        Each is that of entrant i when k other players are of entrant i, and the rest of entrant j.
        """
        return np.asarray(self._by_seed[int(last_third)])

    def _pair_payoffs(self, last_third: bool) -> Floats:
        """``[seed, i, j]``: the mean over the groups that hold both."""
        return np.asarray(self.group_payoffs(last_third)[..., :-1].mean(axis=-1))

    @property
    def payoffs(self) -> Floats:
        """The row's mean payoff per round against the column, over the whole run and all seeds."""
        return np.asarray(self._pair_payoffs(False).mean(axis=0))

    @property
    def final_payoffs(self) -> Floats:
        """The same matrix for the last third of the rounds."""
        return np.asarray(self._pair_payoffs(True).mean(axis=0))

    def estimates(self, last_third: bool = False) -> list[list[Estimate]]:
        """The matrix of payoffs with 95% intervals."""
        return [
            list(map(estimate, row)) for row in np.moveaxis(self._pair_payoffs(last_third), 0, -1)
        ]

    def standings(self, last_third: bool = False) -> dict[str, Estimate]:
        """The mean of each entrant's row, self-play included, best first."""
        means = map(estimate, self._pair_payoffs(last_third).mean(axis=-1).T)
        return dict(sorted(zip(self.entrants, means, strict=True), key=lambda each: -each[1].mean))

    @property
    def ranking(self) -> list[str]:
        """The names by their mean payoff over the whole run, best first."""
        return list(self.standings())

    @property
    def still_exploring(self) -> list[str]:
        """The entrants that were exploring in the last third of some match."""
        late = {
            names[seat]
            for match, names in zip(self.matches, self._seatings, strict=True)
            for seat in np.flatnonzero(match.still_exploring.any(axis=0))
        }
        return [name for name in self.entrants if name in late]

    def evolve(
        self,
        entrants: Sequence[str] | None = None,
        *,
        population: int | None = None,
        selection: float = 1.0,
        start: ArrayLike | None = None,
        duration: float | None = None,
        last_third: bool = False,
    ) -> evolution.Evolution:
        """Let a population of the entrants evolve by their mean payoffs.

        Args:
            entrants: The names of those that take part; by default all.
            population: The size of the finite population; by default 100, or the players if more.
            selection: How strongly a lead of one unit of payoff is imitated; 0 is drift.
            start: Each entrant's first share in the replicator dynamics; by default equal.
            duration: The last time of those; by default 100 divided by the range of the payoffs.
            last_third: Whether only the last third of each match counts.
        """
        names = [match_name(name, self.entrants, "entrant") for name in entrants or self.entrants]
        require(len(set(names)) == len(names) > 1, "name at least two entrants, and each once")
        chosen = [self.entrants.index(name) for name in names]
        payoffs = self.group_payoffs(last_third).mean(axis=0)[chosen][:, chosen]
        size = max(POPULATION, self.players) if population is None else population
        chances = evolution.log_fixation(payoffs, size, selection)
        times = shares = None
        if self.players == 2 or len(names) == 2:
            times, shares = evolution.replicator_dynamics(payoffs, start, duration)
        else:
            require(
                start is None and duration is None,
                "with over two players, replicator dynamics need a choice of just two entrants",
            )
        stationary = evolution.stationary_distribution(chances)
        return evolution.Evolution(
            names, size, selection, np.exp(chances), stationary, times, shares
        )

    def to_pandas(self) -> "DataFrame":
        """A row for each seed, entrant, opponent and ``count`` of seats that the entrant fills."""
        import pandas as pd

        counts = range(1, self.players + 1)
        keys = product(self.matches[0].seeds, self.entrants, self.entrants, counts)
        frame = pd.DataFrame(list(keys), columns=["seed", "entrant", "opponent", "count"])
        frame[["whole_payoff", "final_payoff"]] = self._by_seed.reshape(2, -1).T
        played = (frame["entrant"] == frame["opponent"]) == (frame["count"] == self.players)
        return frame[played].reset_index(drop=True)

    def document(self) -> dict[str, object]:
        """The content of ``tournament.json``."""
        first, evolved = self.matches[0].experiment, self.evolve()
        document: dict[str, object] = {
            "format": "layla-tournament",
            "version": 1,
            "rounds": first.rounds,
            "seeds": first.seeds,
            "players": self.players,
            "entrants": self.entrants,
        }
        for prefix, last_third in [("", False), ("final_", True)]:
            cells, standings = self.estimates(last_third), self.standings(last_third)
            document |= {
                f"{prefix}payoffs": [[cell.mean for cell in row] for row in cells],
                f"{prefix}intervals": [[[cell.low, cell.high] for cell in row] for row in cells],
                f"{prefix}ranking": list(standings),
                f"{prefix}standings": {name: asdict(mean) for name, mean in standings.items()},
                f"{prefix}group_payoffs": self.group_payoffs(last_third).mean(axis=0).tolist(),
            }
        document["still_exploring"] = self.still_exploring
        document["evolution"] = {
            "population": evolved.population,
            "selection": evolved.selection,
            "fixation": evolved.fixation.tolist(),
            "stationary": evolved.stationary.tolist(),
            "replicator": None if evolved.shares is None else evolved.shares[-1].tolist(),
        }
        return document

    def _sheets(self) -> list[Sheet]:
        first, whole, final = self.matches[0].experiment, self.standings(), self.standings(True)
        number = number_format([self._by_seed.min(), self._by_seed.max()])
        seeds = span_text([len(first.seeds)], "seed")
        heading = [
            f"{first.name}: {span_text([first.rounds], 'round')}, {seeds}",
            *first.note.splitlines(),
            "Mean payoff per round against all entrants"
            + ("." if len(first.seeds) == 1 else ", with 95% intervals over seeds."),
        ]
        ranks = [["rank", "entrant", "whole run", "last third", "rank in the last third"]]
        for name, mean in whole.items():
            then = final[name]
            ranks.append(
                [_rank(mean, whole), name, mean.text(number), then.text(number), _rank(then, final)]
            )
        late = ", ".join(self.still_exploring)
        notes = [f"Still exploring in the last third: {late}. Play more rounds."] if late else []
        if self.players == 2:
            title = "The row's payoff against the column, over the whole run."
            rows = [["", *self.entrants]]
            for name, cells in zip(self.entrants, self.estimates(), strict=True):
                rows.append([name, *(cell.text(number) for cell in cells)])
        else:
            title = "Payoffs over the whole run when k of the first entrant meet the second."
            rows = [["first", "second", "k", "first's payoff", "second's payoff"]]
            for pair in combinations(self.entrants, 2):
                for count, sides in enumerate(self.mixtures(*pair)):
                    texts = [side.text(number) if side else "" for side in sides]
                    rows.append([*(name * (count == 0) for name in pair), str(count), *texts])
        return [Sheet(heading, ranks, notes), Sheet([title], rows)]

    def mixtures(
        self, first: str, second: str, last_third: bool = False
    ) -> list[tuple[Estimate | None, Estimate | None]]:
        """Both entrants' payoffs when 0, 1, ... n players are of the first; ``None`` if absent."""
        one, other = (
            self.entrants.index(match_name(n, self.entrants, "entrant")) for n in (first, second)
        )
        table = self.group_payoffs(last_third)
        firsts = [None, *map(estimate, table[:, one, other].T)]
        seconds = [*map(estimate, table[:, other, one, ::-1].T), None]
        return list(zip(firsts, seconds, strict=True))

    def __str__(self) -> str:
        return "\n\n".join(sheet.text() for sheet in self._sheets())

    def __repr__(self) -> str:
        return f"<TournamentResults with the ranking {self.ranking}>"

    def _repr_html_(self) -> str:
        return "".join(sheet.html() for sheet in self._sheets())


def _rank(own: Estimate, standings: dict[str, Estimate]) -> str:
    """Entrants with equal means share a rank."""
    return str(1 + sum(other.mean > own.mean for other in standings.values()))


def run_tournament(
    tournament: Tournament, out: str | PathLike[str] | None = None, **options: Unpack[Options]
) -> TournamentResults:
    """Play a tournament. ``out`` and the options are those of ``run``."""
    return TournamentResults(run_sweep(tournament.experiments(), out, **options))


def read_tournament(directory: str | PathLike[str]) -> TournamentResults:
    """The results of the tournament that was played in a directory."""
    matches = read_results(directory)
    require(
        all(list(match.experiment.varied) == [MATCH] for match in matches),
        f"{directory} holds no tournament; open it with read_results",
    )
    return TournamentResults(matches)
