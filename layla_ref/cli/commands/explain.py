"""``layla explain``."""

from pathlib import Path
from typing import Annotated

import typer

from layla_ref.errors import require


def explain(
    source: Annotated[
        str, typer.Argument(metavar="DIR|PRESET|FILE", help="Results, or what layla run takes.")
    ],
    number: Annotated[int, typer.Option("--round", metavar="N", help="The round, from 2.")],
    every: Annotated[
        int | None, typer.Option(metavar="N", help="Also explain every Nth round before it.")
    ] = None,
    seat: Annotated[int, typer.Option(metavar="N", help="The seat of a LAYLA agent.")] = 0,
    seed: Annotated[int | None, typer.Option(metavar="N", help="[default: the first]")] = None,
    point: Annotated[int, typer.Option(metavar="N", help="The point of a sweep.")] = 0,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the agent's gains and POMs here.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that file.")] = False,
    memory: Annotated[float, typer.Option(metavar="GB", help="As for layla run.")] = 4,
    as_json: Annotated[bool, typer.Option("--json", help="Print every value as JSON.")] = False,
) -> None:
    """Show why a LAYLA agent chose its action in a round.

    The seed is played again up to that round.

    \b
    Examples:
      layla explain load-2x2 --round 1500
      layla explain results/load-5x4 --round 2500 --seed 3 --seat 1 --plot models.png
      layla explain load-2x2 --round 3000 --every 30 --plot history.png
    """
    from layla_ref.experiments.config.loading import load_sweep
    from layla_ref.experiments.results.explanation import explanation_json, history_text
    from layla_ref.experiments.results.replay import explain_rounds
    from layla_ref.experiments.running import store

    if plot is not None:
        from layla_ref.plots import belief_history, beliefs, canvas

        canvas.check_plot_file(plot, overwrite)
    require(every is None or every >= 1, "--every must be at least 1")
    folder = Path(source)
    experiments = store.read_experiments(folder) if folder.is_dir() else load_sweep(source)
    require(0 <= point < len(experiments), f"--point must be from 0 to {len(experiments) - 1}")
    recorded = store.read_results(folder)[point] if store.is_complete(folder) else None
    numbers = range(number, 1, -every) if every and number > 1 else [number]
    *earlier, choice = choices = explain_rounds(
        experiments[point], numbers, seed=seed, seat=seat, recorded=recorded, memory_gb=memory
    )
    if plot is not None:
        canvas.save(belief_history(choices) if earlier else beliefs(choice), plot, overwrite)
    if as_json:
        typer.echo(explanation_json(choice, earlier))
    else:
        typer.echo(f"{history_text(choices)}\n\n{choice}" if earlier else choice)


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command()(explain)
