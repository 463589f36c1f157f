"""``layla oracle``."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from layla_ref.oracle import Report

oracle = typer.Typer(no_args_is_help=True, rich_markup_mode=None)

Command = Annotated[
    list[str], typer.Argument(metavar="-- COMMAND...", help="The port's command and its arguments.")
]
Expected = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A clause or operation that must fail. May be repeated."),
]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="The time for each answer.")]
SaveTo = Annotated[Path, typer.Option(metavar="DIR", help="Where the cases of failures go.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the report as JSON.")]
Junit = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")]

FAILURES = Path("layla-failures")


@oracle.callback()
def group() -> None:
    """Judge another implementation, or answer as the reference does.

    \b
    Examples:
      layla oracle check -- ./my-port
      layla oracle check -- layla oracle serve
      layla oracle export vectors
    """


@oracle.command()
def check(
    command: Command,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of levels 2 to 5.")] = 0,
    level: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Only this level. May be repeated.")
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="OPERATION", help="Only this operation. May be repeated."),
    ] = None,
    effort: Annotated[
        int, typer.Option(metavar="N", help="Do so many times the work at levels 2 to 5.")
    ] = 1,
    expect_failure: Expected = None,
    fail_fast: Annotated[
        bool, typer.Option("--fail-fast", help="Stop at the first failure.")
    ] = False,
    timeout: Timeout = 30,
    save_to: SaveTo = FAILURES,
    as_json: AsJson = False,
    junit: Junit = None,
) -> None:
    """Check a port, and name the first clause that it gets wrong.

    The port reads one JSON request a line and writes one response a line. The levels are 1, stored
    vectors; 2, fresh cases; 3, short runs in lock-step; 4, the statistics of free runs; and 5,
    whole runs in the port's own loop.

    \b
    Examples:
      layla oracle check -- ./my-port
      layla oracle check --only pom.add --effort 20 -- python port.py
      layla oracle check --expect-failure POM-5 --junit oracle.xml -- ./my-port
    """
    from layla_ref.oracle import Options, check

    options = Options(
        seed=seed,
        levels=level or Options.levels,
        only=only or (),
        effort=effort,
        expect_failure=expect_failure or (),
        fail_fast=fail_fast,
        timeout=timeout,
        save_to=save_to,
    )
    _finish(check(command, options), as_json, junit)


@oracle.command()
def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A saved failure or vector file.")],
    command: Command,
    timeout: Timeout = 30,
    as_json: AsJson = False,
    junit: Junit = None,
) -> None:
    """Put the case of a saved failure to a port again.

    \b
    Example:
      layla oracle replay layla-failures/pom.add-1f2e3d4c.json -- ./my-port
    """
    from layla_ref.oracle import Options, replay

    _finish(replay(file, command, Options(timeout=timeout)), as_json, junit)


@oracle.command()
def trace(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A trace in JSON Lines.")],
    expect_failure: Expected = None,
    save_to: SaveTo = FAILURES,
    as_json: AsJson = False,
    junit: Junit = None,
) -> None:
    """Check the inputs and outputs that a port recorded elsewhere.

    \b
    Example:
      layla oracle trace run.jsonl
    """
    from layla_ref.oracle import Options, check_trace

    options = Options(expect_failure=expect_failure or (), save_to=save_to)
    _finish(check_trace(file, options), as_json, junit)


@oracle.command()
def serve() -> None:
    """Answer requests on standard input as the reference does, one JSON object a line.

    \b
    Example:
      echo '{"id": 1, "op": "hello"}' | layla oracle serve
    """
    from layla_ref.oracle import REFERENCE

    REFERENCE.serve()


@oracle.command()
def export(directory: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write the test vectors and the JSON Schemas to a directory.

    \b
    Example:
      layla oracle export vectors
    """
    from layla_ref.oracle.catalogue import export

    typer.echo(f"{export(directory)} cases and their schemas are in {directory}")


@oracle.command("list")
def list_operations() -> None:
    """List the operations and the clauses that each exercises.

    \b
    Example:
      layla oracle list | grep POM-4
    """
    from layla_ref.oracle.catalogue import listing

    typer.echo(listing())


def _finish(report: "Report", as_json: bool, junit: Path | None) -> None:
    from layla_ref.oracle import as_junit, as_text

    typer.echo(json.dumps(report.model_dump(), indent=1) if as_json else as_text(report))
    if junit:
        junit.parent.mkdir(parents=True, exist_ok=True)
        junit.write_text(as_junit(report), encoding="utf-8")
    raise typer.Exit(0 if report.passed else 1)


def register(app: typer.Typer) -> None:
    """Add the commands."""
    app.add_typer(oracle, name="oracle")
