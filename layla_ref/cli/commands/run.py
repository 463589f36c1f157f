"""``layla run``."""

from pathlib import Path
from typing import Annotated

import typer

INTERRUPTED = 130


def run(
    source: Annotated[
        str,
        typer.Argument(
            metavar="PRESET|FILE", help="A preset, an experiment file, or a .nfg or .csv game."
        ),
    ],
    rounds: Annotated[int | None, typer.Option(metavar="N", help="The length of each run.")] = None,
    seeds: Annotated[int | None, typer.Option(metavar="N", help="Play seeds 0 to N-1.")] = None,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", help="Worker processes.  [default: all cores, if that pays]"),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where results go.  [default: a new one in results/]"),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    plots: Annotated[bool, typer.Option(help="Draw the plots.")] = True,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
    ] = None,
    memory: Annotated[
        float | None,
        typer.Option(metavar="GB", help="The most that agents in play may hold.  [default: 4]"),
    ] = None,
    checkpoint_every: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="The least time between checkpoints.  [default: 10]"),
    ] = None,
) -> None:
    """Play an experiment, print its summary, and save its results and plots.

    The presets are load-2x2, load-5x4, load-10x5 and load-50x5 (players x resources). Options
    override the file. After Ctrl-C or a kill, the same command carries on.

    \b
    Examples:
      layla run load-5x4
      layla run load-2x2 --rounds 2000 --seeds 5 --json
      layla run experiment.toml --jobs 4 --out my-results
      layla run game.nfg
    """
    from dataclasses import replace

    from layla_ref.experiments.config.loading import load_sweep
    from layla_ref.experiments.config.tables import at
    from layla_ref.experiments.results.summary import summary_text
    from layla_ref.experiments.running import store
    from layla_ref.experiments.running.runner import Options, Plan

    experiments = [
        replace(
            each,
            rounds=each.rounds if rounds is None else rounds,
            seeds=each.seeds if seeds is None else seeds,
        )
        for each in load_sweep(source)
    ]
    options = Options(jobs=jobs, cluster=cluster, progress=True)
    if memory is not None:
        options["memory_gb"] = memory
    if checkpoint_every is not None:
        options["checkpoint_seconds"] = checkpoint_every
    with at(source):
        plan = Plan(experiments, options)
    with plan.directory_in(Path("results")) if out is None else plan.directory(out) as folder:
        if store.is_complete(folder):
            typer.echo(f"{folder} already holds these results; nothing is played.", err=True)
        elif (folder / store.CHECKPOINTS).exists():
            typer.echo(f"Carrying on in {folder}", err=True)
        try:
            points = plan.finish(folder)
        except KeyboardInterrupt:
            typer.echo(f"Stopped. The same command carries on in {folder}", err=True)
            raise typer.Exit(INTERRUPTED) from None
        if as_json:
            typer.echo((folder / store.RESULTS).read_text(encoding="utf-8"), nl=False)
        else:
            typer.echo(summary_text(points))
        if plots:
            from layla_ref.experiments.results.plots import save_all

            save_all(points, folder)
    typer.echo(f"\nResults{' and plots' * plots} are in {folder}", err=True)


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command()(run)
