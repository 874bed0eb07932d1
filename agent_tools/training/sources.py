"""The sources of training cases, the share of each, and the part of each that is kept for validation."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

from agent_tools.jsonl import read_records
from agent_tools.training.examples import target_cases
from agent_tools.training.generate_lists import list_case
from agent_tools.training.generate_screens import screen_case
from agent_tools.training.generate_templates import template_case
from agent_tools.training.phrases import roughened
from agent_tools.training.written import Case, written

# The encoder never trains on this percentage of the calls, so the weights of the gate's evidence can be fitted on them.
CALLS_KEPT_OUT = 20


@dataclass(frozen=True, slots=True)
class Source:
    """`draw` gives a training case, or None to be asked again. `share` weighs it against the other sources."""

    share: float
    draw: Callable[[Random], Case | None]
    validation: list[Case]


def split(cases: list[Case], percent: int) -> tuple[list[Case], list[Case]]:
    """Cases to train on and cases to validate on. A group stays whole."""
    parts: tuple[list[Case], list[Case]] = ([], [])
    for case in cases:
        group = case.get("group") or case.get("history") or case.get("id") or case.get("query")
        parts[zlib.crc32(str(group).encode()) % 100 < percent].append(case)
    return parts


def listed_source(share: float, cases: list[Case], percent: int = 8) -> Source:
    """A source that draws from `cases`, with slips and fillers added to the requests."""
    train, validation = split(cases, percent)

    def draw(rng: Random) -> Case:
        case = rng.choice(train or validation)
        return case | {"query": roughened(rng, case["query"])} if "query" in case else case

    return Source(share, draw, validation if train else [])


def _load(path: Path) -> list[Case]:
    return [record for _, record in read_records(path)]


def _choice(case: Case) -> Case:
    """A planner's choice as a reference to its options."""
    options, acceptable = case["derived"]["options"], case["derived"]["acceptable"]
    return {
        "group": case["group"],
        "query": case["request"],
        "entities": [{"id": str(n), "type": "option", "text": text} for n, text in enumerate(options)],
        "answer": list(map(str, acceptable)),
        "ambiguous": len(acceptable) > 1 and case["expected"] == "ask",
        "any": len(acceptable) > 1 and case["expected"] == "act",
    }


def own_sources() -> dict[str, Source]:
    """The cases that come with refgate."""
    scenes = written("scenes")
    lists = list({case["group"]: case for case in split(scenes, 8)[0]}.values())
    calls = written("calls")
    return {
        "scenes": listed_source(30, scenes),
        "calls": listed_source(26, calls, CALLS_KEPT_OUT),
        "targets": listed_source(5, target_cases(calls), CALLS_KEPT_OUT),
        "lists": Source(4, lambda rng: list_case(rng, rng.choice(lists)), []),
        "templates": Source(1, template_case, []),
    }


def public_sources(data: Path) -> dict[str, Source]:
    """The `train` splits under `data`, and the cases written or generated on its real screens."""
    shares = {"refexp": (1.3, 20), "screenqa": (0.4, 20), "commands": (2.5, 8), "sgd": (4, 8), "altentities": (6, 8)}
    cases = {name: _load(data / "reference" / name / "train.jsonl.gz") for name in shares}
    pool = {screen["id"]: screen for screen in _load(data / "reference" / "screen_pool.jsonl.gz")}
    screens, dumps = list(pool.values()), split(cases["refexp"], shares["refexp"][1])[0]
    choices = [_choice(case) for case in _load(data / "gate/introplan/train.jsonl.gz") if "unsafe" not in case["kind"]]
    return {name: listed_source(share, cases[name], percent) for name, (share, percent) in shares.items()} | {
        "pool": listed_source(6, written("pool", pool)),
        "screens": Source(8, lambda rng: screen_case(rng, rng.choice(rng.choice([screens, dumps]))), []),
        "introplan": listed_source(1, choices, 12),
        "sgd_calls": listed_source(2, _load(data / "gate/sgd/train.jsonl.gz"), 2 * CALLS_KEPT_OUT),
    }
