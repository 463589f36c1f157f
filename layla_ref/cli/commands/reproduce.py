"""``layla reproduce``."""

from pathlib import Path
from typing import Annotated

import typer

from layla_ref.cli.commands.run import INTERRUPTED


def reproduce(
    quick: Annotated[
        bool,
        typer.Option("--quick", help="Some experiments on a few seeds, too thin for verdicts."),
    ] = False,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the report and results go.")] = (
        Path("results/reproduction")
    ),
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDY", help="Play just this study. May be given several times."),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Worker processes.  [default: all cores]")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Repeat both papers' experiments, with controls, and judge each claim in an HTML report.

    The full run takes about 25 minutes on one core. After Ctrl-C or a kill, the same command
    carries on. The report covers every study that has been played into DIR.

    \b
    Examples:
      layla reproduce --quick
      layla reproduce --out my-reproduction
      layla reproduce --only controls --only rivals
    """
    from layla_ref.reproduction import report

    try:
        content, page = report.reproduce(
            out,
            quick=quick,
            only=only or (),
            announce=lambda text: typer.echo(text, err=True),
            jobs=jobs,
            progress=True,
        )
    except KeyboardInterrupt:
        typer.echo(f"Stopped. The same command carries on in {out}", err=True)
        raise typer.Exit(INTERRUPTED) from None
    if as_json:
        typer.echo(page.with_suffix(".json").read_text(encoding="utf-8"), nl=False)
    else:
        typer.echo(report.summary_text(content))
    typer.echo(f"\nThe report is {page}", err=True)


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command()(reproduce)
