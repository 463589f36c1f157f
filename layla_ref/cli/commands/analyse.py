"""``layla analyse``."""

import json
from typing import Annotated

import typer

from layla_ref.settings import Settings


def analyse(
    source: Annotated[
        str,
        typer.Argument(
            metavar="PRESET|FILE", help="A preset, an experiment file, or a .nfg or .csv game."
        ),
    ],
    optimism: Annotated[
        float, typer.Option(metavar="X", help="The weight of the best gain against the worst.")
    ] = Settings.optimism,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything as JSON.")] = False,
) -> None:
    """Find a game's equilibria, dominant actions, Pareto optima, OPT, lines and gain models.

    \b
    Examples:
      layla analyse load-5x4
      layla analyse game.nfg --json
      layla analyse game.csv --optimism 0.5
    """
    from layla_ref.analysis import findings as analysis
    from layla_ref.analysis import result
    from layla_ref.experiments.config.loading import load_game

    found = analysis.analyse(load_game(source), optimism)
    typer.echo(json.dumps(result.as_json(found)) if as_json else str(found))


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command()(analyse)
