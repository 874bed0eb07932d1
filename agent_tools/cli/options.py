"""The arguments and the output that commands share."""

import json
import os
from typing import Annotated, Any

import typer

from agent_tools.errors import InputError
from agent_tools.llm import LLM, load_llm

Cases = Annotated[str, typer.Argument(help="A JSON Lines file, plain or gzipped, or - for standard input.")]
AsJson = Annotated[bool, typer.Option("--json", help="Write JSON, for programs.")]
ResolverFolder = Annotated[str | None, typer.Option("--resolver", help="A folder that `refgate train` wrote.")]
LlmName = Annotated[
    str | None,
    typer.Option(
        "--llm",
        metavar="MODEL",
        help="A language model on the server that OPENAI_BASE_URL names; or transformers:NAME, or decisions:NAME.",
    ),
]


def named_llm(name: str | None) -> LLM | None:
    """The model that `--llm` names, with the settings in the `REFGATE_LLM_*` variables."""
    if name is None:
        return None
    settings: dict[str, Any] = {}
    for setting, read in (("cache", str), ("prompts", str), ("deadline", float), ("concurrency", int)):
        if value := os.getenv(variable := f"REFGATE_LLM_{setting.upper()}"):
            try:
                settings[setting] = read(value)
            except ValueError:
                raise InputError(f"{variable}: expected a number") from None
    return load_llm(name, **settings)


def print_json(value: Any) -> None:
    print(json.dumps(value), flush=True)
