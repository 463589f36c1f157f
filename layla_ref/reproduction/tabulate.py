"""Tables and plots of whatever has been played."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeAlias

from layla_ref.experiments.results.results import Results
from layla_ref.experiments.results.statistics import estimate
from layla_ref.reproduction.document import Cell, Number, Table
from layla_ref.reproduction.evidence import Evidence
from layla_ref.reproduction.measures import Reading

Column: TypeAlias = Callable[[Results], Cell]
ByGame: TypeAlias = Mapping[str, Mapping[str, Results]]


def shown(reading: Reading, style: str = "z.2f") -> Column:
    """A reading's mean and interval."""
    return lambda results: Number(estimate(reading(results)), style)


def played(evidence: Evidence, study: str) -> dict[str, Results]:
    """The points of a study by name."""
    return {name: evidence.results(study, name) for name in evidence.names(study)}


def by_game(evidence: Evidence, study: str) -> ByGame:
    """The points of a study by the first word of their names, and then by the rest."""
    games: dict[str, dict[str, Results]] = {}
    for name, results in played(evidence, study).items():
        game, _, rest = name.partition(" ")
        games.setdefault(game, {})[rest] = results
    return games


def listing(
    name: str,
    caption: str,
    heading: str,
    rows: Mapping[str, Results],
    columns: Mapping[str, Column],
) -> Table:
    """A row for each experiment."""
    cells = [[row, *(column(each) for column in columns.values())] for row, each in rows.items()]
    return Table(name, caption, [heading, *columns], cells)


def crossed(name: str, caption: str, heading: str, games: ByGame, column: Column) -> Table:
    """A row for each variant, and a column for each game."""
    rows: Sequence[Sequence[Cell]] = [
        [row, *(column(variants[row]) if row in variants else "" for variants in games.values())]
        for row in distinct(row for variants in games.values() for row in variants)
    ]
    return Table(name, caption, [heading, *games], rows)


def distinct(texts: Iterable[str]) -> list[str]:
    """Each text once, in order."""
    return list(dict.fromkeys(texts))
