"""Times refgate beside FLAN-T5-small, ReALM's smallest model. Each measurement is a median."""

import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from agent_tools.context import Request
from agent_tools.errors import InputError, MissingExtraError, needs_extra
from agent_tools.evals import contenders
from agent_tools.evals.contenders import PEER, Contender, load_peer, load_refgate
from agent_tools.evals.host_bench import measure_hosts
from agent_tools.evals.progress import say
from agent_tools.evals.results import FORMAT_VERSION, Result, versions
from agent_tools.evals.scorers import failure_of
from agent_tools.evals.selection import Selection, find_sets
from agent_tools.evals.timing import milliseconds
from agent_tools.evals.workloads import Arguments, as_arguments, as_prompt, choice, conversation, snapshot
from agent_tools.gate.gate import Gate
from agent_tools.resolve.api import resolve_reference
from agent_tools.screen import read_screen

BATCH, WORKERS = 8, 4
_THROUGHPUT_CASES, _FRESH_CASES = 32, 16
_SIZES = {
    "5 entities": {},
    "100 entities": {"entities": 100},
    "1,000 entities": {"entities": 1000},
    "20 turns": {"turns": 20},
    "200 turns": {"turns": 200},
    "100 kB tool result": {"result_bytes": 100_000},
    "1 MB tool result": {"result_bytes": 1_000_000},
}
_SCREEN_ROWS = (20, 1000)


def _requests(paths: Sequence[Path], count: int) -> list[Request]:
    """An equal number from each file of reference cases, dealt in turn so that any stretch has some of each."""
    files = [file for path in paths for file in (find_sets(path).values() if path.is_dir() else [path])]
    selection = Selection(only=["query"], sample=count)
    drawn = [[case.inputs for case in selection.cases(file) if isinstance(case.inputs, Request)] for file in files]
    hands = [hand for hand in drawn if hand]
    if not hands:
        raise InputError(f"{', '.join(map(str, paths))}: holds no reference cases")
    each = -(-count // len(hands))
    hands = [hand[:: max(1, len(hand) // each)] for hand in hands]
    return [hand[n] for n in range(count) for hand in hands if n < len(hand)][:count]


def _peer(threads: int, download: bool) -> tuple[Contender | None, str | None]:
    """The peer, or why refgate is timed alone."""
    try:
        with needs_extra("torch"):
            return load_peer(threads, download), None
    except MissingExtraError as error:
        return None, str(error)
    except OSError:
        return None, f"{PEER} could not be downloaded" if download else f"{PEER} is not cached; --download fetches it"


def _interleaved(sides: dict[str, Contender], cases: dict[str, list[Any]]) -> dict[str, dict[str, float]]:
    """The sides take turns, a batch's worth of cases each, so that a change in the machine's load falls on both."""
    names = ("warm_ms", "batch_ms", "concurrent_ms")
    times: dict[str, dict[str, list[float]]] = {name: {side: [] for side in sides} for name in names}
    with ThreadPoolExecutor(WORKERS) as pool:

        def together(answer: Contender, batch: list[Any]) -> None:
            list(pool.map(answer, ([case] for case in batch)))

        for start in range(0, len(cases["refgate"]), BATCH):
            for side, answer in sides.items():
                batch = cases[side][start : start + BATCH]
                times["warm_ms"][side] += [milliseconds(partial(answer, [case])) for case in batch]
                if start < _THROUGHPUT_CASES:
                    times["batch_ms"][side].append(milliseconds(partial(answer, batch)) / len(batch))
                    times["concurrent_ms"][side].append(milliseconds(partial(together, answer, batch)) / len(batch))
    return {name: {side: median(found) for side, found in by_side.items()} for name, by_side in times.items()}


def _fresh(side: str, threads: int, cases: list[Any]) -> tuple[float, float | None]:
    """Milliseconds from launching Python to the first answer, and the peak megabytes after the last."""
    start = time.perf_counter()
    command = [sys.executable, "-P", contenders.__file__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdin and child.stdout
        json.dump([side, threads, cases], child.stdin)
        child.stdin.close()
        child.stdout.readline()
        cold = 1000 * (time.perf_counter() - start)
        peak = child.stdout.read()
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    return cold, json.loads(peak)


def _scaling(repeats: int) -> Iterator[Result]:
    """Every repeat has new text, so that no cache answers for it."""
    gate = Gate()

    def scored(arguments: Arguments) -> None:
        if cause := failure_of(gate.check(**arguments)):
            raise RuntimeError(f"The time of a check that failed would mislead. {cause}")

    scored(conversation(-1)[1])
    for name, size in _SIZES.items():
        say(f"Timing {name}")
        resolves, checks = [], []
        for seed in range(repeats * (1 if size else 5)):
            request, check = conversation(seed, **size)
            checks.append(milliseconds(partial(scored, check)))
            if "result_bytes" not in size:
                resolves.append(milliseconds(partial(resolve_reference, **request)))
        yield {"input": name, "resolve_ms": median(resolves) if resolves else None, "check_ms": median(checks)}


def _other_calls(repeats: int) -> dict[str, float]:
    gate, seeds = Gate(tiers={"place_call": "always_ask"}), range(repeats)
    asked = [gate.check(**conversation(seed)[1]) for seed in seeds]
    calls: dict[str, list[Callable[[], object]]] = {"gate.answer": [partial(gate.answer, v, "yes") for v in asked]}
    gate.choose(**choice(-1))
    calls["gate.choose"] = [partial(gate.choose, **choice(seed)) for seed in seeds]
    read_screen(snapshot(-1, 2))
    for rows in _SCREEN_ROWS:
        calls[f"read_screen, {rows:,} rows"] = [partial(read_screen, snapshot(seed, rows)) for seed in seeds]
    return {name: median(map(milliseconds, actions)) for name, actions in calls.items()}


def _commands(repeats: int) -> dict[str, float]:
    say("Timing commands and hosts")
    request, check = conversation(0)
    times = {}
    for arguments, case in (("--help", {}), ("resolve - --json", request), ("gate - --json", check)):
        command = [sys.executable, "-m", "agent_tools.cli", *arguments.split()]
        run = partial(subprocess.run, command, input=json.dumps(case).encode(), stdout=subprocess.DEVNULL, check=True)
        times[f"refgate {arguments}"] = median(milliseconds(run) for _ in range(repeats))
    return times


def _processor() -> str:
    lines = info.read_text().splitlines() if (info := Path("/proc/cpuinfo")).exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())


def run_bench(
    paths: Sequence[Path],
    *,
    sample: int = 96,
    repeats: int = 3,
    threads: int | None = None,
    peer: bool = True,
    download: bool = False,
) -> Result:
    """Time `sample` of the reference cases in `paths`, and `repeats` of each fresh process and generated input."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    threads, requests = threads or min(4, cores), _requests(paths, sample)
    sides = {"refgate": load_refgate(threads)}
    rival, alone = _peer(threads, download) if peer else (None, "the peer was turned off")
    sides |= {"peer": rival} if rival else {}
    forms: dict[str, Callable[[Request], Any]] = {"refgate": as_arguments, "peer": as_prompt}
    cases = {side: [forms[side](request) for request in requests] for side in sides}
    for side, answer in sides.items():
        for seed in range(3):
            answer([forms[side](Request.model_validate(conversation(-seed - 2)[0]))])
    say(f"Timing {len(requests)} warm requests")
    measures: dict[str, dict[str, Any]] = _interleaved(sides, cases)
    say("Timing fresh processes")
    trials = [
        {side: _fresh(side, threads, cases[side][: 1 if n else _FRESH_CASES]) for side in sides} for n in range(repeats)
    ]
    measures["cold_ms"] = {side: median(trial[side][0] for trial in trials) for side in sides}
    measures["peak_mb"] = {side: trials[0][side][1] for side in sides}
    for found in measures.values():
        found["ratio"] = found["peer"] / found["refgate"] if found.get("peer") else None
    return {
        "format_version": FORMAT_VERSION,
        "settings": {"cases": len(requests), "threads": threads, "repeats": repeats},
        "machine": {"processor": _processor(), "cores": cores, "system": platform.system()},
        "versions": versions(*(("torch", "transformers") if rival else ())),
        "peer": PEER if rival else None,
        "alone_because": alone,
        **measures,
        "scaling": list(_scaling(repeats)),
        "calls_ms": _other_calls(repeats),
        "commands_ms": _commands(repeats),
        "hosts": measure_hosts(10 * repeats),
    }
