"""``layla tournament``."""

import json
from pathlib import Path
from typing import Annotated

import typer

from layla_ref.cli.commands.run import play_in_directory, run_options


def tournament(
    source: Annotated[
        str,
        typer.Argument(metavar="PRESET|FILE", help="dilemma-tournament, or a file of entrants."),
    ],
    rounds: Annotated[int | None, typer.Option(metavar="N", help="The length of a match.")] = None,
    seeds: Annotated[int | None, typer.Option(metavar="N", help="Play seeds 0 to N-1.")] = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="As for layla run.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="As for layla run.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    plots: Annotated[bool, typer.Option(help="Draw the plots.")] = True,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="As for layla run.")
    ] = None,
    memory: Annotated[float | None, typer.Option(metavar="GB", help="As for layla run.")] = None,
) -> None:
    """Play all entrants against each other, rank them, and let them evolve.

    The file is like an experiment's, but each [[agents]] table is an entrant. Options override the
    file. After Ctrl-C or a kill, the same command carries on.

    \b
    Examples:
      layla tournament dilemma-tournament
      layla tournament entrants.toml --seeds 30 --json
    """
    from dataclasses import replace

    from layla_ref.experiments.tournaments.standings import TournamentResults
    from layla_ref.experiments.tournaments.tournament import load_tournament
    from layla_ref.formats.atomic import replacing

    read = load_tournament(source)
    matches = replace(
        read,
        rounds=read.rounds if rounds is None else rounds,
        seeds=read.seeds if seeds is None else seeds,
    ).experiments()
    options = run_options(jobs, cluster, memory)
    with play_in_directory(matches, out, options, source) as (points, folder):
        results = TournamentResults(points)
        document = json.dumps(results.document(), indent=1, allow_nan=False)
        if not (file := folder / "tournament.json").exists():
            with replacing(file) as part:
                part.write_text(document + "\n", encoding="utf-8")
        typer.echo(document if as_json else f"{results}\n\n{results.evolve()}")
        if plots:
            from layla_ref.plots import save_tournament

            save_tournament(results, folder)
    typer.echo(f"\nResults{' and plots' * plots} are in {folder}", err=True)


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command()(tournament)
