"""``layla convert``."""

from pathlib import Path
from typing import Annotated

import typer


def convert(
    source: Annotated[
        str,
        typer.Argument(
            metavar="PRESET|FILE", help="A preset, an experiment file, or a .nfg or .csv game."
        ),
    ],
    target: Annotated[Path, typer.Argument(metavar="OUT.nfg", help="The file to write.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace OUT.nfg if it exists.")
    ] = False,
) -> None:
    """Save a game as a Gambit .nfg file.

    \b
    Examples:
      layla convert game.csv game.nfg
      layla convert load-2x2 load.nfg --overwrite
    """
    from layla_ref.experiments.config.loading import load_game
    from layla_ref.formats.files import write_nfg

    write_nfg(load_game(source), target, overwrite=overwrite)
    typer.echo(f"Wrote {target}", err=True)


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command()(convert)
