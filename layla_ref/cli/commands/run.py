"""``layla run``."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from layla_ref.cli.commands.analyse import PayoffsOption
from layla_ref.errors import RunError

if TYPE_CHECKING:
    from layla_ref.experiments.config.experiment import Experiment
    from layla_ref.experiments.results.results import Results
    from layla_ref.experiments.running.plan import Options

INTERRUPTED = 130


def run(
    source: Annotated[
        str,
        typer.Argument(
            metavar="PRESET|FILE|DIR",
            help="A preset, an experiment file, a .nfg or .csv game, or a directory of results.",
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
    payoffs: PayoffsOption = None,
    keep_agents: Annotated[
        bool, typer.Option("--keep-agents", help="Save the trained agents with the results.")
    ] = False,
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
    override the file. After Ctrl-C or a kill, the same command carries on. Given a directory,
    it finishes what was begun there, with the settings that are stored there.

    \b
    Examples:
      layla run load-5x4
      layla run load-2x2 --rounds 2000 --seeds 5 --json
      layla run experiment.toml --jobs 4 --out my-results
      layla run game.nfg
    """
    from dataclasses import replace

    from layla_ref.experiments.config.loading import load_sweep
    from layla_ref.experiments.config.presets import PRESETS
    from layla_ref.experiments.results.summary import summary_text
    from layla_ref.experiments.running import store

    if Path(source).is_dir() and source not in PRESETS:
        out = out or Path(source)
        experiments = [
            replace(
                each,
                rounds=each.rounds if rounds is None else rounds,
                seeds=each.seeds if seeds is None else seeds,
            )
            for each in store.read_experiments(source)
        ]
    else:
        experiments = load_sweep(source, rounds=rounds, seeds=seeds, payoffs=payoffs)
    options = run_options(jobs, cluster, memory, checkpoint_every)
    with play_in_directory(experiments, out, options, source, keep_agents) as (points, folder):
        if as_json:
            typer.echo((folder / store.RESULTS).read_text(encoding="utf-8"), nl=False)
        else:
            typer.echo(summary_text(points))
        if plots:
            from layla_ref.plots import save_all

            save_all(points, folder)
    typer.echo(f"\nResults{' and plots' * plots} are in {folder}", err=True)


def run_options(
    jobs: int | None = None,
    cluster: str | None = None,
    memory: float | None = None,
    checkpoint_every: float | None = None,
) -> "Options":
    """The runner's options for those of a command."""
    options: Options = {"jobs": jobs, "cluster": cluster, "progress": True}
    if memory is not None:
        options["memory_gb"] = memory
    if checkpoint_every is not None:
        options["checkpoint_seconds"] = checkpoint_every
    return options


@contextmanager
def play_in_directory(
    experiments: Sequence["Experiment"],
    out: Path | None,
    options: "Options",
    source: str,
    keep_agents: bool = False,
) -> Iterator[tuple[list["Results"], Path]]:
    """Finish the experiments in ``out`` or under ``results/``, and hold on to that directory."""
    from layla_ref.experiments.config.tables import at
    from layla_ref.experiments.running import store
    from layla_ref.experiments.running.directory import claim, claim_next
    from layla_ref.experiments.running.plan import Plan

    with at(source):
        plan = Plan(experiments, options, keep_agents)
    with claim_next(Path("results"), plan) if out is None else claim(out, plan) as directory:
        folder, was_complete = directory.folder, store.is_complete(directory.folder)
        if (folder / store.CHECKPOINTS).exists() and not was_complete:
            typer.echo(f"Carrying on in {folder}", err=True)
        try:
            points = directory.finish()
        except KeyboardInterrupt:
            typer.echo(f"Stopped. The same command carries on in {folder}", err=True)
            raise typer.Exit(INTERRUPTED) from None
        except (RunError, OSError) as error:
            if was_complete:
                raise
            raise RunError(f"{error}. The same command carries on in {folder}") from error
        if was_complete:
            typer.echo(f"{folder} already holds these results; nothing is played.", err=True)
        yield points, folder


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command()(run)
