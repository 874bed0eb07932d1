"""The `refgate` command."""

import os
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from agent_tools.cli import bench, calibrate, demo, evaluate, gate, mcp, resolve, screen, train
from agent_tools.errors import InputError, MissingExtraError

app = typer.Typer(
    help="Work out what a user's \"that one\" means, and gate an agent's risky calls.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(demo.demo)
app.command()(resolve.resolve)
app.command()(screen.screen)
app.command()(gate.gate)
app.command("eval")(evaluate.evaluate)
app.command()(calibrate.calibrate)
app.command()(train.train)
app.command()(bench.bench)
app.command()(mcp.mcp)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"refgate {version('refgate')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    """Run the command. A fault in the input is one line on stderr, and exit status 2."""
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except (InputError, MissingExtraError) as error:
        print(f"refgate: {error}", file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
