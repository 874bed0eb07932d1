"""The arguments and the output that commands share."""

import json
import os
from pathlib import Path
from typing import Annotated, Any

import typer

from agent_tools.errors import InputError
from agent_tools.llm import LLM, load_llm

Cases = Annotated[str, typer.Argument(help="A JSON Lines file, plain or gzipped, or - for standard input.")]
AsJson = Annotated[bool, typer.Option("--json", help="Write JSON, for programs.")]
ResolverFolder = Annotated[
    str | None,
    typer.Option("--resolver", help="A folder that `refgate train` wrote; hf:NAME; or, with --llm, cascade."),
]
LlmName = Annotated[
    str | None,
    typer.Option(
        "--llm",
        metavar="MODEL",
        help="A language model on the server that OPENAI_BASE_URL names; or transformers:NAME, or decisions:NAME.",
    ),
]
Tiers = Annotated[
    list[str] | None,
    typer.Option("--tier", metavar="TOOL=TIER", help="A tool's tier, as in Gate(tiers=). Repeatable."),
]
CalibrationFile = Annotated[Path | None, typer.Option("--calibration", help="A file that `refgate calibrate` wrote.")]


def named_tiers(given: list[str] | None) -> dict[str, Any]:
    tiers = {tool: tier for tool, _, tier in (text.rpartition("=") for text in given or ())}
    if "" in tiers:
        raise InputError("--tier: expected a tool and its tier, such as send_message=medium")
    return tiers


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


def check_output(option: str, path: Path | None, cases: str | None) -> None:
    """Refuse, before any work is done, a file that cannot be written or that holds the cases."""
    if path is None:
        return
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{option} {path}: expected the name of a file in a folder that exists")
    if cases:
        source, target = Path(cases).resolve(), path.resolve()
        if target == source or (source in target.parents and ".jsonl" in target.suffixes):
            raise InputError(f"{option} {path}: writing there would replace the cases")


def print_json(value: Any) -> None:
    print(json.dumps(value), flush=True)
