"""``layla init`` and ``layla schema``."""

import json
from pathlib import Path
from typing import Annotated

import typer

from layla_ref.errors import require


def init(
    file: Annotated[Path, typer.Argument(help="The file to create.")] = Path("experiment.toml"),
) -> None:
    """Write a commented experiment file to start from.

    \b
    Example:
      layla init study.toml
      layla run study.toml
    """
    from layla_ref.experiments.config.schema import template
    from layla_ref.formats.atomic import replacing

    require(not file.exists(), f"{file} exists already; name another file")
    with replacing(file, overwrite=False) as part:
        part.write_text(template(), encoding="utf-8")
    typer.echo(f"Wrote {file}. Edit it, and play it with layla run.")


def schema() -> None:
    """Print the JSON Schema of experiment files, for an editor.

    \b
    Example:
      layla schema > experiment.schema.json
    """
    from layla_ref.experiments.config.schema import json_schema

    typer.echo(json.dumps(json_schema(), indent=2))


def register(app: typer.Typer) -> None:
    """Add the commands."""
    app.command()(init)
    app.command()(schema)
