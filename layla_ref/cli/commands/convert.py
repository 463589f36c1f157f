"""``layla convert``."""

import warnings
from pathlib import Path
from typing import Annotated

import typer

from layla_ref.cli.commands.analyse import GameArgument, PayoffsOption, game_of


def convert(
    source: GameArgument,
    target: Annotated[Path, typer.Argument(metavar="OUT.nfg", help="The file to write.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace OUT.nfg if it exists.")
    ] = False,
    payoffs: PayoffsOption = None,
    labels: Annotated[
        bool | None,
        typer.Option(
            help="Write the names of actions. OpenSpiel needs --no-labels. "
            "By default only a game from a file has them.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Save a game as a Gambit .nfg file.

    \b
    Examples:
      layla convert game.csv game.nfg
      layla convert load-2x2 load.nfg --overwrite
    """
    from layla_ref.formats.files import write_nfg

    game = game_of(source, payoffs)
    with warnings.catch_warnings(record=True, action="always") as notes:
        write_nfg(game, target, overwrite=overwrite, labels=labels)
    for note in notes:
        typer.echo(f"note: {note.message}", err=True)
    typer.echo(f"Wrote {target}", err=True)


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command()(convert)
