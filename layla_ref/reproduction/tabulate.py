"""Tables of whatever has been played."""

from collections.abc import Callable, Mapping
from math import inf
from typing import TypeAlias

from layla_ref.experiments.results.results import Results
from layla_ref.experiments.results.statistics import estimate
from layla_ref.reproduction.document import Cell, Number, Table
from layla_ref.reproduction.measures import Reading

Column: TypeAlias = Callable[[Results], Cell]
Named: TypeAlias = Mapping[str, Results]


def number_column(reading: Reading, style: str = "z.2f") -> Column:
    """A reading's mean and interval. A percentage is a share, so it lies between 0 and 1."""
    within = (0, 1) if style.endswith("%") else (-inf, inf)
    return lambda results: Number(estimate(reading(results), within), style)


def by_game(points: Named) -> dict[str, dict[str, Results]]:
    """Points with names such as "5x4: default", by game and then by variant."""
    games: dict[str, dict[str, Results]] = {}
    for name, results in points.items():
        game, _, variant = name.partition(": ")
        games.setdefault(game, {})[variant] = results
    return games


def listing(name: str, caption: str, points: Named, columns: Mapping[str, Column]) -> Table:
    """A row for each experiment."""
    rows = [[row, *(column(each) for column in columns.values())] for row, each in points.items()]
    return Table(name, caption, ["Game", *columns], rows)


def cross_table(
    name: str, caption: str, heading: str, points: Named, columns: Mapping[str, Column]
) -> Table:
    """A row for each variant, and the columns once for each game."""
    games = by_game(points)
    cells = {
        f"{game} {title}".strip(): {variant: column(each) for variant, each in variants.items()}
        for game, variants in games.items()
        for title, column in columns.items()
    }
    names = dict.fromkeys(variant for variants in games.values() for variant in variants)
    rows = [[row, *(column.get(row, "") for column in cells.values())] for row in names]
    return Table(name, caption, [heading, *cells], rows)
