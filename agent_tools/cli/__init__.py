"""The `refgate` command."""

import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup
from typer.main import get_command

from agent_tools.evals.command import explained_errors

# Each command's module in this package, which has a function of the same name, and its line of help.
_COMMANDS = {
    "demo": ("demo", "Show both tools at work, offline. On a terminal, you give the answers."),
    "resolve": ("resolve", "Say which entities each request means."),
    "screen": ("screen", "Show the entities on a screen."),
    "gate": ("gate", "Decide for each call or choice whether to act, ask or refuse."),
    "eval": ("evaluate", "Measure the resolver or the gate on labelled cases."),
    "calibrate": (
        "calibrate",
        "Fit thresholds to your own cases, and say what they guarantee and what they cost in questions.",
    ),
    "train": ("train", "Fine-tune the resolver on your own cases, or rebuild the shipped model."),
    "bench": ("bench", "Measure speed and memory, beside FLAN-T5-small."),
    "mcp": ("mcp", "Serve resolve_reference and check_action to an MCP client, over stdio."),
}


class _Commands(TyperGroup):
    """Lists stand-ins, and imports only the command that is run."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, rest = super().resolve_command(ctx, args)
        module, summary = _COMMANDS[str(name)]
        single = typer.Typer(add_completion=False)
        single.command(name, help=summary)(getattr(import_module(f"{__name__}.{module}"), module))
        return name, get_command(single), rest


app = typer.Typer(
    cls=_Commands,
    help="Work out what a user's \"that one\" means, and gate an agent's risky calls.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name, (_, _summary) in _COMMANDS.items():
    app.command(_name, help=_summary)(lambda: None)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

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
        with explained_errors():
            app()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
