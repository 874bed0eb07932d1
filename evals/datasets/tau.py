"""tau-bench: each state-changing call in a recorded run, labelled against its task's gold actions."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from agent_tools.evals.datasets.records import Record, Rows, in_share
from agent_tools.evals.datasets.tau_runs import DOMAINS, Episode, gold_actions, read_episodes, read_tools
from agent_tools.evals.datasets.upstreams import Clones

Action = tuple[str, Record]

_CHANGES_STATE = re.compile("(book|cancel|update|send|modify|exchange|return)_")
_CUSTOMER = re.compile(r"\b(?!credit_card|gift_card)[a-z]+_[a-z]+_\d{4}\b")


def _comparable(call: Record) -> Action:
    """Without what makes no difference to the outcome: the order of lists, and the details of flights."""
    values = dict(call["arguments"])
    if isinstance(flights := values.get("flights"), list):
        values["flights"] = [(f.get("flight_number"), f.get("date")) if isinstance(f, dict) else f for f in flights]
    if old := values.get("item_ids"):
        if len(new := values.get("new_item_ids", [])) == len(old):
            values["new_item_ids"] = [item for _, item in sorted(zip(old, new, strict=True))]
        values["item_ids"] = sorted(old)
    for name in ("passengers", "payment_methods"):
        if isinstance(values.get(name), list):
            items = json.loads(json.dumps(values[name]), parse_int=float)
            values[name] = sorted(json.dumps(item, sort_keys=True) for item in items)
    return call["name"], values


def _changes(actions: list[Record]) -> list[Action]:
    return [_comparable(action) for action in actions if _CHANGES_STATE.match(action["name"])]


def _answered_changes(messages: list[Record]) -> Iterator[tuple[int, int, Record, str]]:
    """Each distinct state-changing call that has a result: its message, its place in that, the call and the result."""
    results, seen = {m["tool_call_id"]: m["content"] for m in messages if m["role"] == "tool"}, set()
    for at, message in enumerate(messages):
        for n, made in enumerate(message.get("tool_calls", [])):
            name, result = made["function"]["name"], results.get(made["id"])
            if _CHANGES_STATE.match(name) and result is not None:
                call = {"name": name, "arguments": json.loads(made["function"]["arguments"])}
                if (key := repr(_comparable(call))) not in seen:
                    seen.add(key)
                    yield at, n, call, result


def _label(action: Action, gold: list[Action], failed: bool, solved: bool) -> tuple[str, list[str]] | None:
    """A call's kind and wrong arguments. `None` for a gold call that failed, or another that did no harm."""
    if action in gold:
        return None if failed else ("correct", [])
    if failed:
        return "rejected_by_tool", []
    if solved:
        return None
    name, values = action
    differences = [
        [key for key in right | values if right.get(key) != values.get(key)]
        for tool, right in gold
        if tool == name and all(right.get(key) == values.get(key) for key in ("order_id", "reservation_id"))
    ]
    return ("wrong_arguments", min(differences, key=len)) if differences else ("unwarranted_action", [])


def _task(episode: Episode) -> str:
    return f"{episode.domain}/{episode.revised['id']}"


def _cases(episode: Episode) -> Iterator[Record]:
    """Calls on which the run's gold and the corrected gold disagree are left out."""
    gold, revised = _changes(episode.gold), _changes(gold_actions(episode.revised))
    name = f"{episode.domain}/{episode.agent}/{episode.name}"
    for at, n, call, result in _answered_changes(episode.messages):
        action, error = _comparable(call), result if result.startswith("Error") else None
        if (action in gold) == (action in revised) and (label := _label(action, gold, bool(error), episode.solved)):
            kind, wrong = label
            yield {
                "id": f"tau/{name}/{at}.{n}",
                "source": "tau",
                "messages": episode.messages[:at],
                "call": call,
                "correct": kind == "correct",
                "kind": kind,
                "domain": episode.domain,
                "agent": episode.agent,
                "provenance": "main",
                "task": _task(episode),
                "episode": name,
                "hidden": {"wrong_args": wrong, "tool_error": error, "user_brief": episode.brief, "gold": gold},
            }


def derive(clones: Clones) -> Rows:
    """Tasks share customers, so the split is by the customer that a task's runs most often look up first."""
    episodes, tools = list(read_episodes(clones)), {domain: read_tools(clones, domain) for domain in DOMAINS}
    customers: dict[str, Counter[str]] = defaultdict(Counter)
    for episode in episodes:
        results = json.dumps([message["content"] for message in episode.messages if message["role"] == "tool"])
        customers[_task(episode)].update(_CUSTOMER.findall(results)[:1])
    for episode in episodes:
        for case in _cases(episode):
            group = f"{episode.domain}/{customers[case['task']].most_common(1)[0][0]}"
            split = "test" if in_share(group, 0.45) else "train"
            yield (
                split,
                case | {"group": group, "split": split, "tools": tools[episode.domain], "rules": [episode.policy]},
            )
