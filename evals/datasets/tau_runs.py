"""Reads recorded runs of tau-bench and tau2-bench into one form."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from agent_tools.evals.datasets.records import Record, tool_call
from agent_tools.evals.datasets.upstreams import AGENT_RX, TAU, TAU2, TAU2_RUNS, Clones

DOMAINS = ("retail", "airline")
_TAU_RUNS = [
    ("airline", "gpt-4o", TAU, "historical_trajectories/gpt-4o-airline.json"),
    ("retail", "agentrx", AGENT_RX, "data/tau_retail/tau_dataset_full.json"),
]
_TAU2_RUNS = "web/leaderboard/public/submissions/toolorchestra_nvidia_2025-12-02/trajectories"


@dataclass(frozen=True, slots=True)
class Episode:
    """`gold` holds the actions that the run was graded on, and `revised` its task as tau2-bench later corrected it."""

    domain: str
    agent: str
    name: str
    policy: str
    brief: str
    messages: list[Record]
    gold: list[Record]
    revised: Record
    solved: bool


def read_tools(clones: Clones, domain: str) -> list[Record]:
    """Each tool's `get_info` returns its schema as a literal, so no upstream code has to run."""
    return [
        ast.literal_eval(last.value)
        for path in clones.paths(TAU, f"tau_bench/envs/{domain}/tools")
        for node in ast.walk(ast.parse(clones.read(TAU, path)))
        if isinstance(node, ast.FunctionDef) and node.name == "get_info"
        if isinstance(last := node.body[-1], ast.Return) and last.value
    ]


def gold_actions(task: Record) -> list[Record]:
    """Of a task in tau2-bench's form."""
    return task["evaluation_criteria"]["actions"] or []


def _messages(recorded: list[Record]) -> list[Record]:
    """In OpenAI's format. Calls get new ids: a vendor's would tell the agent, and so its rate of errors."""
    messages = []
    ids: dict[int, str] = {}
    for at, old in enumerate(recorded):
        message = {"role": old["role"], "content": old.get("content")}
        if old["role"] == "tool":
            message["tool_call_id"] = ids.get(at) or old.get("tool_call_id") or old.get("id")
        for n, call in enumerate(old.get("tool_calls") or []):
            id_ = ids[at + 1 + n] = f"call_{at}_{n}"
            message.setdefault("tool_calls", []).append(
                {"id": id_, "type": "function", "function": call["function"]}
                if "function" in call
                else tool_call(id_, call["name"], call["arguments"])
            )
        messages.append(message)
    return messages


def _words(*parts: object) -> set[str]:
    return set(re.findall(r"\w+", json.dumps(parts).replace("\\n", " ").lower()))


def _tau_episodes(domain: str, agent: str, runs: list[Record], revised: list[Record]) -> Iterator[Episode]:
    """tau2-bench renumbered the tasks, so each is matched to the one with the most words in common."""
    worded = [_words(task["user_scenario"]["instructions"], task["evaluation_criteria"]["actions"]) for task in revised]
    for run in runs:
        if task := run["info"].get("task"):
            words = _words(task["instruction"], task["user_id"], task["actions"])
            likeness = [len(words & other) / len(words | other) for other in worded]
            yield Episode(
                domain,
                agent,
                name=f"{run['task_id']}.{run['trial']}",
                policy=run["traj"][0]["content"],
                brief=task["instruction"],
                messages=_messages(run["traj"][1:]),
                gold=[{"name": a["name"], "arguments": a.get("kwargs", a.get("arguments"))} for a in task["actions"]],
                revised=revised[likeness.index(max(likeness))],
                solved=run["reward"] == 1,
            )


def _signature(actions: list[Record]) -> list[object]:
    return [(action["action_id"], action["name"], action["arguments"]) for action in actions]


def _tau2_episodes(domain: str, agent: str, results: Record, revised: list[Record]) -> Iterator[Episode]:
    """These runs' task ids do not fit their transcripts, so a task is found by the actions that were graded."""
    by_id = {task["id"]: task for task in revised}
    for run in results["simulations"]:
        reward = run.get("reward_info") or {}
        graded = _signature([check["action"] for check in reward.get("action_checks") or []])
        tasks = [task for task in results["tasks"] if _signature(gold_actions(task)) == graded]
        if graded and len(tasks) == 1:
            yield Episode(
                domain,
                agent,
                name=f"{tasks[0]['id']}.{run.get('trial', 0)}",
                policy=results["info"]["environment_info"]["policy"],
                brief=json.dumps(tasks[0]["user_scenario"]["instructions"]),
                messages=_messages(run["messages"]),
                gold=gold_actions(tasks[0]),
                revised=by_id[tasks[0]["id"]],
                solved=bool((reward.get("db_check") or {}).get("db_match")),
            )


def read_episodes(clones: Clones) -> Iterator[Episode]:
    revised = {domain: clones.json(TAU2, f"data/tau2/domains/{domain}/tasks.json") for domain in DOMAINS}
    for domain, agent, upstream, path in _TAU_RUNS:
        yield from _tau_episodes(domain, agent, clones.json(upstream, path), revised[domain])
    for domain in DOMAINS:
        results = clones.json(TAU2_RUNS, f"{_TAU2_RUNS}/toolorchestra_{domain}_gpt-5_1trial.json")
        yield from _tau2_episodes(domain, "toolorchestra", results, revised[domain])
