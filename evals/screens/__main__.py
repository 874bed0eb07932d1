"""`python -m agent_tools.evals.screens DUMPS`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from agent_tools.evals.command import run_command
from agent_tools.resolve.api import load_resolver


def report(
    dumps: Annotated[Path, typer.Argument(help="The folder of sample dumps.")],
    resolver: Annotated[str | None, typer.Option(help="A folder that `refgate train` wrote.")] = None,
    wrong: Annotated[bool, typer.Option("--wrong", help="Also list the requests answered wrongly.")] = False,
) -> None:
    """Measure accuracy from raw dump to answer, and the time spent reading and resolving."""
    from agent_tools.evals.screens.measure import measure

    result = measure(dumps, load_resolver(resolver))
    misses = result.pop("wrong")
    print(json.dumps(result, indent=2))
    for miss in misses if wrong else ():
        print(json.dumps(miss, ensure_ascii=False))


if __name__ == "__main__":
    run_command(report)
