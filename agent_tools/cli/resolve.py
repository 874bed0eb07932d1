"""`refgate resolve`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from agent_tools.cli.options import AsJson, LlmName, ResolverFolder, named_llm, print_json
from agent_tools.cli.screen import DumpFormat, Picture, as_rows, save_picture
from agent_tools.context import Request
from agent_tools.errors import InputError, validated
from agent_tools.resolve.api import load_resolver, resolve_or_explain
from agent_tools.resolve.questions import labels
from agent_tools.resolve.result import Resolution, Resolver
from agent_tools.screen import read_screen
from agent_tools.text import one_line


def _for_people(request: Request, found: Resolution) -> str:
    """The request, then a line for each entity meant."""
    names = labels(found.entities, request.screen_text)
    lines = [
        f"  {found.probabilities[e.id]:4.0%}  {one_line(e.id)}  {name}"
        for e, name in zip(found.entities, names, strict=True)
    ]
    lines = lines or [f"  {found.reason or 'none of these'}"]
    return "\n".join(
        [f'"{one_line(request.query, 200)}"', *lines, *([f"  ask: {found.question}"] if found.question else [])]
    )


def _each_case(resolver: Resolver, cases: str, as_json: bool) -> None:
    from agent_tools.evals.cases import read_cases

    if " " in cases and not Path(cases).suffix and not os.path.exists(cases):
        raise InputError(f"{one_line(cases, 80)}: no such file. To resolve one request, add --screen DUMP")
    for case in read_cases(cases, "query"):
        assert isinstance(case.inputs, Request)
        found = resolve_or_explain(resolver, case.inputs)
        if as_json:
            print_json({"id": case.id, **found.line()})
        else:
            print(f"{one_line(str(case.id))}: {_for_people(case.inputs, found)}")


def resolve(
    cases: Annotated[
        str,
        typer.Argument(
            metavar="CASES|QUERY",
            help="A JSON Lines file, plain or gzipped, or - for standard input. With --screen, what the user said.",
        ),
    ],
    as_json: AsJson = False,
    resolver: ResolverFolder = None,
    llm: LlmName = None,
    dump: Annotated[Path | None, typer.Option("--screen", help="Resolve one request on this screen.")] = None,
    format: DumpFormat = None,
    picture: Picture = None,
) -> None:
    if not dump and (format or picture):
        raise InputError("--format and --picture need --screen")
    chosen = load_resolver(resolver, named_llm(llm))
    if dump:
        screen = read_screen(dump, format=format)
        request = validated(Request, {"query": cases, "entities": screen.entities, "screen_text": screen.screen_text})
        found = resolve_or_explain(chosen, request)
        meant = {entity.id: found.probabilities[entity.id] for entity in found.entities}
        if picture:
            save_picture(screen, dump, picture, meant)
        if as_json:
            print_json({"id": dump.name, **found.line()})
        else:
            print(as_rows(screen, meant), _for_people(request, found), sep="\n\n")
    else:
        _each_case(chosen, cases, as_json)
