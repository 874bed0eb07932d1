"""The arguments and the output that commands share."""

import json
from typing import Annotated, Any

import typer

Cases = Annotated[str, typer.Argument(help="A JSON Lines file, plain or gzipped, or - for standard input.")]
AsJson = Annotated[bool, typer.Option("--json", help="Write JSON, for programs.")]
ResolverFolder = Annotated[str | None, typer.Option("--resolver", help="A folder that `refgate train` wrote.")]


def print_json(value: Any) -> None:
    print(json.dumps(value), flush=True)
