"""How a command ends when its input is at fault."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from agent_tools.errors import InputError, MissingExtraError


@contextmanager
def explained_errors() -> Iterator[None]:
    """A fault in the input is its message on stderr, and exit status 2."""
    try:
        yield
    except (InputError, MissingExtraError) as error:
        print(f"refgate: {error}", file=sys.stderr)
        sys.exit(2)


def run_command(command: Callable[..., object]) -> None:
    """Run a module's function on the command line's arguments."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(command)
    with explained_errors():
        app()
