"""`refgate resolve`."""

from agent_tools.cli.options import AsJson, Cases, ResolverFolder, print_json
from agent_tools.context import Request
from agent_tools.resolve.api import load_resolver, resolve_or_explain
from agent_tools.resolve.questions import labels
from agent_tools.resolve.result import Resolution
from agent_tools.text import one_line


def for_people(request: Request, found: Resolution) -> str:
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


def resolve(cases: Cases, as_json: AsJson = False, resolver: ResolverFolder = None) -> None:
    """Say which entities each request means."""
    from agent_tools.evals.cases import read_cases

    chosen = load_resolver(resolver)
    for case in read_cases(cases, "query"):
        assert isinstance(case.inputs, Request)
        found = resolve_or_explain(chosen, case.inputs)
        if as_json:
            print_json({"id": case.id, **found.line()})
        else:
            print(f"{one_line(str(case.id))}: {for_people(case.inputs, found)}")
