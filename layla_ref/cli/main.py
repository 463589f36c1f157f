"""The entry point: gathers the commands, and turns bad input into exit status 2."""

import sys
from importlib import import_module
from pkgutil import iter_modules

import typer

from layla_ref.cli import commands
from layla_ref.errors import InputError

BAD_INPUT = 2

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


@app.callback()
def layla() -> None:
    """LAYLA and SOCCER: selfish agents that learn to cooperate in repeated games.

    \b
    Examples:
      layla run load-5x4
      layla analyse game.nfg
      layla oracle check -- ./my-port
      layla reproduce --quick
    """


for module in iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{module.name}").register(app)


def main() -> None:
    """Run the command line."""
    try:
        app(prog_name="layla")
    except (InputError, OSError) as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(BAD_INPUT)
