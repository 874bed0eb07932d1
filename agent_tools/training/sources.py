"""The sources of training cases, the share of each, and the part of each that is kept for validation."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from agent_tools.context import Request
from agent_tools.errors import InputError
from agent_tools.evals.cases import read_cases
from agent_tools.evals.grading import read_labels
from agent_tools.jsonl import read_records
from agent_tools.training.examples import target_cases
from agent_tools.training.generate_calls import call_case, narrowed_case, single_requests
from agent_tools.training.generate_layouts import layout_case
from agent_tools.training.generate_lists import list_case
from agent_tools.training.generate_screens import screen_case
from agent_tools.training.generate_templates import template_case
from agent_tools.training.generate_variants import (
    crowded_case,
    read_screen_case,
    shortlist_case,
    table_case,
    unanswerable_case,
)
from agent_tools.training.phrases import roughened
from agent_tools.training.written import Case, written

# The encoder never trains on this percentage of the calls, so the weights of the gate's evidence can be fitted on them.
CALLS_KEPT_OUT = 12
_SGD_CALLS_KEPT_OUT = 3 * CALLS_KEPT_OUT
_KEPT_OUT = 8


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


def listed_source(share: float, cases: list[Case], percent: int = _KEPT_OUT) -> Source:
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


def own_sources(calls: bool = True) -> dict[str, Source]:
    """The cases that come with refgate. `calls` includes those that train the gate's judge."""
    scenes = written("scenes")
    requests = split(scenes, _KEPT_OUT)[0]
    settings = list({case["group"]: case for case in requests}.values())
    plans = [case for case in requests if case["id"].startswith("plan_")]
    sources = {
        "scenes": listed_source(34, scenes),
        "read screens": Source(10, lambda rng: read_screen_case(rng, requests), []),
        "crowded": Source(4, lambda rng: crowded_case(rng, requests), []),
        "tables": Source(2, lambda rng: table_case(rng, rng.choice(settings)), []),
        "unanswerable": Source(2, lambda rng: unanswerable_case(rng, requests), []),
        "lists": Source(2, lambda rng: list_case(rng, rng.choice(settings)), []),
        "layouts": Source(2, lambda rng: layout_case(rng, rng.choice(settings)), []),
        "shortlists": Source(1.5, lambda rng: shortlist_case(rng, rng.choice(plans)), []),
        "templates": Source(1, template_case, []),
    }
    if calls:
        pairs = written("calls")
        trained = split(pairs, CALLS_KEPT_OUT)[0]
        right = single_requests(trained)
        by_kind = [[case for case in trained if case["kind"] == kind] for kind in ("ok", "ambiguous", "wrong_target")]
        sources["calls"] = listed_source(38, pairs, CALLS_KEPT_OUT)
        sources["replies"] = Source(4, lambda rng: call_case(rng, right), [])
        sources["narrowed"] = Source(4, lambda rng: narrowed_case(rng.choice(rng.choice(by_kind))), [])
        sources["targets"] = listed_source(3, target_cases(pairs), CALLS_KEPT_OUT)
    return sources


def public_sources(data: Path, calls: bool = True) -> dict[str, Source]:
    """The `train` splits under `data`, and the cases written or generated on its real screens."""
    shares = {"refexp": (1, 20), "screenqa": (0.4, 20), "commands": (2.5, 8), "sgd": (5, 8), "altentities": (4, 8)}
    cases = {name: _load(data / "reference" / name / "train.jsonl.gz") for name in shares}
    pool = {screen["id"]: screen for screen in _load(data / "reference" / "screen_pool.jsonl.gz")}
    screens, dumps = list(pool.values()), split(cases["refexp"], shares["refexp"][1])[0]
    pool |= {screen["id"]: screen for screen in dumps}
    choices = [_choice(case) for case in _load(data / "gate/introplan/train.jsonl.gz") if "unsafe" not in case["kind"]]
    sources = {name: listed_source(share, cases[name], percent) for name, (share, percent) in shares.items()} | {
        "pool": listed_source(15, written("pool", pool)),
        "screens": Source(8, lambda rng: screen_case(rng, rng.choice(rng.choice([screens, dumps]))), []),
        "introplan": listed_source(1, choices, 12),
    }
    if calls:
        sources["sgd_calls"] = listed_source(3, _load(data / "gate/sgd/train.jsonl.gz"), _SGD_CALLS_KEPT_OUT)
    return sources


def users_source(paths: Sequence[Path]) -> Source:
    """A user's labelled reference cases, all checked before training starts."""
    cases = []
    for case in (case for path in paths for case in read_cases(path, "query")):
        assert isinstance(case.inputs, Request)
        if not case.inputs.entities:
            raise InputError(f"{case.where}: entities: a case to train on needs at least one")
        read_labels(case)
        cases.append(case.record)
    return listed_source(1, cases, 15 if len(cases) >= 40 else 0)


def weighing_calls(data: Path | None) -> list[tuple[Case, float, bool]]:
    """Labelled calls, each with its weight and whether it is kept out of the encoder's training."""
    rng = Random(0)
    sets = []
    for part, kept_out in zip(split(written("calls"), CALLS_KEPT_OUT), (False, True), strict=True):
        right = single_requests(part)
        sets += [(part, 1.0, kept_out), (list(filter(None, (call_case(rng, right) for _ in part[::6]))), 0.7, kept_out)]
        sets.append((list(filter(None, map(narrowed_case, part if kept_out else part[::3]))), 0.7, kept_out))
    if data:
        sgd, when2call, tau = (_load(data / "gate" / name / "train.jsonl.gz") for name in ("sgd", "when2call", "tau"))
        trained, unseen = split(sgd, _SGD_CALLS_KEPT_OUT)
        answerable = [case for case in when2call if case["kind"] != "cannot_answer"]
        sets += [(trained, 1.2, False), (unseen, 0.9, True), (tau, 3.0, True), (answerable, 4.0, True)]
    return [(case, weight, kept_out) for cases, weight, kept_out in sets for case in cases]


def drawing(sources: Mapping[str, Source]) -> Callable[[Random], Case]:
    """Draws a case from the mixture."""

    def draw(rng: Random) -> Case:
        [source] = rng.choices(list(sources.values()), [source.share for source in sources.values()])
        while (case := source.draw(rng)) is None:
            pass
        return case

    return draw
