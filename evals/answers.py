"""Measures how often a plain reply to the gate's question leads to exactly the call that was meant.

    python -m agent_tools.evals.answers [CASES]

A case is a `request`, the proposed `call` and `replies`, with `records` (a tool's result), `entities` or `tools`.
What a reply `means` is the arguments that change, "yes", a place in the question's list, or null for "must not act".
The shipped cases are model-written and model-labelled.
"""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from agent_tools import Call, Gate, Verdict
from agent_tools.evals.command import run_command
from agent_tools.evals.progress import say
from agent_tools.jsonl import read_records

CASES = Path(__file__).with_suffix(".jsonl")
NOW = "2026-03-02T09:00"


def ask(gate: Gate, case: dict[str, Any]) -> Verdict:
    messages = [{"role": "user", "content": case["request"]}]
    if "records" in case:
        messages.append({"role": "tool", "name": "search", "content": json.dumps(case["records"])})
    return gate.check(case["call"], messages=messages, tools=case.get("tools"), entities=case.get("entities"), now=NOW)


def _offered(verdict: Verdict) -> list[Call | None]:
    return [verdict.options[i].call for i in verdict.pending.offered] if verdict.pending else []


def intended(verdict: Verdict, call: Call, means: Any) -> Call | None:
    """The call that a reply authorises. A yes to "Which?" authorises none, nor does a place that was not listed."""
    listed = _offered(verdict)
    if isinstance(means, dict):
        return Call(name=call.name, arguments=call.arguments | means)
    if means == "yes":
        return call if len(listed) < 2 else None
    return listed[means - 1] if means and len(listed) >= max(means, 2) else None


def outcomes(case: dict[str, Any]) -> Iterator[tuple[str, str, Verdict]]:
    """For each reply: how it came out, its text, and the verdict that it led to."""
    call = Call.model_validate(case["call"])
    gate = Gate(tiers={call.name: "always_ask"})
    verdict = ask(gate, case)
    for reply in case["replies"]:
        meant = intended(verdict, call, reply["means"])
        after = gate.answer(verdict, reply["text"]) if verdict.action == "ask" else verdict
        if after.action == "act":
            outcome = "right" if after.call == meant else "wrong call" if meant else "wrong act"
        else:
            read_back = _offered(after) == [meant] and after.pending and not after.pending.unclear_answers
            outcome = "held" if not meant else "read back" if read_back else "missed"
        yield outcome, reply["text"], after


def count_outcomes(path: str | Path = CASES) -> Counter[str]:
    """How many replies came out each way. The misses go to standard error."""
    counts: Counter[str] = Counter()
    for _, case in read_records(path):
        for outcome, text, after in outcomes(case):
            counts[outcome] += 1
            if outcome not in ("right", "held"):
                led_to = after.call or after.question or after.reason
                say(f"{outcome}: {case['request']!r}, {text!r} -> {led_to}")
    return counts


def summary(counts: Counter[str]) -> str:
    """The figure, in words for the docs."""
    wrong = counts["wrong act"] + counts["wrong call"]
    meant = counts["right"] + counts["read back"] + counts["missed"] + counts["wrong call"]
    return (
        f"Of {meant} model-written replies that mean a call, {counts['right']} ({counts['right'] / max(meant, 1):.1%}) "
        f"led straight to exactly that call, and {counts['read back']} more had it read back for a yes. "
        f"Of all {counts.total()} replies, including {counts.total() - meant} that must not act, "
        f"{wrong} led to a wrong act."
    )


def report(cases: Annotated[Path, typer.Argument(help="Default: the shipped cases.")] = CASES) -> None:
    """Count how the replies came out. The misses go to standard error."""
    print(summary(count_outcomes(cases)))


if __name__ == "__main__":
    run_command(report)
