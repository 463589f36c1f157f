"""The entry point: gathers the commands, and turns errors into a message and an exit status."""

import sys
import warnings
from importlib import import_module
from io import TextIOWrapper
from pkgutil import iter_modules

import typer

from layla_ref.cli import commands
from layla_ref.errors import InputError, RunError

BAD_INPUT = 2
BROKE_OFF = 3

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
    if isinstance(sys.stdout, TextIOWrapper):
        # Redirected output takes the system's code page, which may lack a letter of some name.
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"note: {message}\n"
    try:
        app(prog_name="layla")
    except (InputError, OSError, RunError, MemoryError) as error:
        cause = "there is too little memory" if isinstance(error, MemoryError) else error
        typer.echo(f"error: {cause}", err=True)
        sys.exit(BROKE_OFF if isinstance(error, RunError | MemoryError) else BAD_INPUT)
