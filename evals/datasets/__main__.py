"""`python -m agent_tools.evals.datasets SOURCES DATA`."""

from pathlib import Path
from typing import Annotated

import typer

from agent_tools.evals.command import run_command
from agent_tools.evals.datasets.catalogue import SETS, chosen_sets, write_set
from agent_tools.evals.datasets.upstreams import Clones


def rebuild(
    sources: Annotated[Path, typer.Argument(help="A folder of clones, each named owner+name.")],
    data: Annotated[Path, typer.Argument(help="The folder to write reference/ and gate/ in.")],
    only: Annotated[list[str] | None, typer.Option("--set", help=f"Repeatable. One of {', '.join(SETS)}.")] = None,
) -> None:
    """Derive the public sets from clones of their upstream repositories. Nothing is downloaded."""
    clones, names = Clones(sources), chosen_sets(only or [])
    clones.require(upstream for name in names for upstream in SETS[name].upstreams)
    for name in names:
        for path, count in write_set(name, clones, data).items():
            print(f"{path}: {count:,} records", flush=True)


if __name__ == "__main__":
    run_command(rebuild)
