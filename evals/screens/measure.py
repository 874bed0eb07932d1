"""Measures accuracy from raw dump to answer, and the time spent reading and resolving."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import TYPE_CHECKING, Any

from agent_tools.errors import validated
from agent_tools.evals.screens.browser import PAGES, blank_page
from agent_tools.evals.screens.labels import Case, Target, is_right
from agent_tools.evals.timing import milliseconds
from agent_tools.jsonl import read_records
from agent_tools.resolve.api import resolve_reference
from agent_tools.resolve.result import Resolver
from agent_tools.screen import read_screen

if TYPE_CHECKING:
    from playwright.sync_api import Page


def _located(target: Target, page: "Page") -> Target:
    if not (target.element and (box := page.locator(target.element).bounding_box())):
        return target
    return target.model_copy(update={"within": (box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"])})


def _best_of_three(work: Callable[[], object]) -> float:
    return round(min(milliseconds(work) for _ in range(3)), 1)


def _run(name: str, cases: list[Case], dumps: Path, page: "Page", resolver: Resolver) -> dict[str, Any]:
    source: Path | str = dumps / name
    if is_page := name.startswith("pages/"):
        page.goto((PAGES.parent / name).as_uri())
        source = page.aria_snapshot(mode="ai", boxes=True)
    screen = read_screen(source)
    resolve = partial(resolve_reference, entities=screen.entities, screen_text=screen.screen_text, resolver=resolver)
    results = []
    for case in cases:
        found = resolve(case.query)
        acceptable = [_located(target, page).matches(screen.entities) for target in case.answer]
        right = not found.ambiguous and is_right({entity.id for entity in found.entities}, acceptable)
        chosen = [f"{entity.id} {entity.type} {entity.text[:40]}" for entity in found.entities]
        results.append({"query": case.query, "right": right, "reachable": all(acceptable), "chosen": chosen})
    return {
        "screen": name,
        "format": "page" if is_page else screen.format,
        "read_ms": _best_of_three(lambda: read_screen(source)),
        "resolve_ms": _best_of_three(lambda: resolve(cases[0].query)),
        "results": results,
    }


def measure(dumps: Path, resolver: Resolver) -> dict[str, Any]:
    """`reachable` is the share of requests whose answer the reader gave as an entity. A question counts as wrong."""
    cases = defaultdict(list)
    for where, record in read_records(Path(__file__).parent / "requests.jsonl"):
        case = validated(Case, record, where)
        cases[case.screen].append(case)
    with blank_page() as page:
        runs = [_run(name, group, dumps, page, resolver) for name, group in cases.items()]
    results = [{"screen": run["screen"], "format": run["format"], **one} for run in runs for one in run["results"]]
    return {
        "requests": len(results),
        "accuracy": round(mean(one["right"] for one in results), 3),
        "reachable": round(mean(one["reachable"] for one in results), 3),
        "accuracy_by_format": {
            format: round(mean(one["right"] for one in results if one["format"] == format), 3)
            for format in sorted({run["format"] for run in runs})
        },
        "median_read_ms": median(run["read_ms"] for run in runs),
        "median_resolve_ms": median(run["resolve_ms"] for run in runs),
        "slower_to_read": {
            run["screen"]: [run["read_ms"], run["resolve_ms"]] for run in runs if run["read_ms"] >= run["resolve_ms"]
        },
        "wrong": [one for one in results if not one["right"]],
    }
