"""``layla analyse``."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from layla_ref.games.normal_form import Game

GameArgument = Annotated[
    str,
    typer.Argument(
        metavar="PRESET|FILE", help="A preset, an experiment file, or a .nfg or .csv game."
    ),
]
PayoffsOption = Annotated[
    str | None,
    typer.Option(
        metavar="zero-sum|symmetric|common",
        help="For a CSV grid with one number in each cell: how the column player is paid.",
    ),
]


def game_of(source: str, payoffs: str | None) -> "Game":
    """The game that a command's argument names."""
    from layla_ref.experiments.config.loading import load_game
    from layla_ref.formats.files import read_game

    return load_game(source) if payoffs is None else read_game(source, payoffs)


def analyse(
    source: GameArgument,
    payoffs: PayoffsOption = None,
    optimism: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help="The weight of the best gain against the worst; by default a LAYLA agent's.",
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything as JSON.")] = False,
) -> None:
    """Find a game's equilibria, dominant actions, Pareto optima, OPT, lines and gain models.

    \b
    Examples:
      layla analyse load-5x4
      layla analyse game.nfg --json
      layla analyse grid.csv --payoffs zero-sum
    """
    from layla_ref.analysis import findings as analysis
    from layla_ref.analysis import result
    from layla_ref.settings import Settings

    found = analysis.analyse(
        game_of(source, payoffs), Settings.optimism if optimism is None else optimism
    )
    typer.echo(json.dumps(result.as_json(found)) if as_json else str(found))


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command()(analyse)
