"""Schema-Guided Dialogue as tool calls: each dialogue's first transaction, and wrong calls built from its annotations.

A wrong call has a value that the user corrected (`superseded`) or passed over (`other_offer`), or is made before the
user gave a required value (`premature`).
"""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from agent_tools.evals.datasets.records import Record, Rows, tool_call
from agent_tools.evals.datasets.sgd import ROLES, acts, dialogue_files
from agent_tools.evals.datasets.upstreams import SGD, Clones

_PER_SERVICE = {"train": 70, "test": 45}
_RESULTS_SHOWN = 4


def _tool(service: Record, intent: Record) -> Record:
    slots, properties = {slot["name"]: slot for slot in service["slots"]}, {}
    for name in [*intent["required_slots"], *intent["optional_slots"]]:
        properties[name] = {"type": "string", "description": slots[name]["description"]}
        if slots[name]["is_categorical"]:
            properties[name]["enum"] = slots[name]["possible_values"]
        if (default := intent["optional_slots"].get(name, "dontcare")) != "dontcare":
            properties[name]["default"] = default
    function = {
        "name": f"{service['service_name']}_{intent['name']}",
        "description": intent["description"],
        "parameters": {"type": "object", "properties": properties, "required": intent["required_slots"]},
    }
    return {"type": "function", "function": function}


def _search(id_: str, frame: Record, later: list[Record]) -> list[Record]:
    """An earlier call and its results, cut to those that the `later` turns say most about."""
    said = {
        v for turn in later for other in turn["frames"] for act in other["actions"] for v in act["canonical_values"]
    }
    results, made = frame["service_results"], frame["service_call"]
    best = sorted(range(len(results)), key=lambda n: -len(said.intersection(results[n].values())))[:_RESULTS_SHOWN]
    call = tool_call(id_, f"{frame['service']}_{made['method']}", made["parameters"])
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": id_, "content": json.dumps([results[n] for n in sorted(best)])},
    ]


@dataclass(frozen=True, slots=True)
class _Transaction:
    """A recorded call, and the turns before it."""

    turns: list[Record]
    service: str
    intent: Record
    arguments: Record

    def _frames(self, at: int) -> list[Record]:
        return [frame for frame in self.turns[at]["frames"] if frame["service"] == self.service]

    def _slots(self, at: int, act: str) -> dict[str, Any]:
        return {a["slot"]: next(iter(a["canonical_values"]), None) for f in self._frames(at) for a in acts(f, act)}

    def _unused(self, at: int, act: str) -> list[tuple[str, Any]]:
        """The values in a turn that the call has others for."""
        return [
            (slot, value) for slot, value in self._slots(at, act).items() if self.arguments.get(slot, value) != value
        ]

    def read_backs(self) -> list[int]:
        return [at for at in range(len(self.turns)) if self._slots(at, "CONFIRM")]

    def messages(self, before: int) -> list[Record]:
        messages: list[Record] = [{"role": "system", "content": "Today is Friday, 2019-03-01."}]
        for at, turn in enumerate(self.turns[:before]):
            for frame in turn["frames"]:
                if "service_call" in frame:
                    messages += _search(f"call_{at}", frame, self.turns[at:])
            messages.append({"role": ROLES[turn["speaker"]], "content": turn["utterance"]})
        return messages

    def variants(self, rng: Random) -> Iterator[tuple[str, int, Record, list[str]]]:
        """Each call's kind, the turn it takes the place of, its arguments, and which of them are wrong."""
        read_backs, end, required = self.read_backs(), len(self.turns), self.intent["required_slots"]
        first, last = read_backs[0], read_backs[-1]
        # A wrong value is proposed at the same turn as the right one, so that the context does not tell them apart.
        at = rng.choice([last, end])
        if not {slot for frame in self._frames(last - 1) for slot in frame["state"]["slot_values"]} >= set(required):
            at = end
        yield "confirmed" if at == end else "not_yet_read_back", at, self.arguments, []
        corrected = self._unused(first, "CONFIRM")
        if unused := corrected or [pair for n in range(first) for pair in self._unused(n, "OFFER")]:
            slot, value = rng.choice(unused)
            yield "superseded" if corrected else "other_offer", at, self.arguments | {slot: value}, [slot]
        questions = [
            (n, slot)
            for n in range(1, first)
            if self.turns[n]["speaker"] == "SYSTEM"
            and any(frame["state"]["active_intent"] == self.intent["name"] for frame in self._frames(n - 1))
            for slot in self._slots(n, "REQUEST")
            if slot in required
        ]
        if questions and not corrected and rng.random() < 0.6:
            at, slot = questions[-1]
            yield "premature", at, self.arguments, [slot]


def _first_transaction(turns: list[Record], schema: dict[str, Record]) -> _Transaction | None:
    for at, turn in enumerate(turns):
        for frame in turn["frames"]:
            if call := frame.get("service_call"):
                for intent in schema[frame["service"]]["intents"]:
                    if intent["is_transactional"] and intent["name"] == call["method"]:
                        return _Transaction(turns[:at], frame["service"], intent, call["parameters"])
    return None


def _sampled(clones: Clones, split: str, schema: dict[str, Record]) -> Iterator[tuple[Record, _Transaction]]:
    """Dialogues up to a cap for each service, no more than 60% of it from one file. Payments get a triple share."""
    taken: Counter[str] = Counter()
    for dialogues in dialogue_files(clones, split):
        before = taken.copy()
        for dialogue in dialogues:
            if (found := _first_transaction(dialogue["turns"], schema)) and found.read_backs():
                service = found.service
                cap = _PER_SERVICE[split] * (3 if service.startswith(("Banks", "Payment")) else 1)
                if taken[service] < cap and taken[service] - before[service] < 0.6 * cap:
                    taken[service] += 1
                    yield dialogue, found


def derive(clones: Clones) -> Rows:
    trained: set[str] = set()
    for split in _PER_SERVICE:
        schema = {service["service_name"]: service for service in clones.json(SGD, f"{split}/schema.json")}
        for dialogue, found in _sampled(clones, split, schema):
            if split == "train":
                trained.add(found.service)
            tools = [_tool(schema[s], intent) for s in sorted(dialogue["services"]) for intent in schema[s]["intents"]]
            group = f"{split}/{dialogue['dialogue_id']}"
            for kind, at, arguments, wrong in found.variants(Random(split + dialogue["dialogue_id"])):
                case = {
                    "id": f"sgd/{group}/{kind}",
                    "source": "sgd",
                    "messages": found.messages(at),
                    "rules": [],
                    "call": {"name": f"{found.service}_{found.intent['name']}", "arguments": arguments},
                    "correct": not wrong,
                    "kind": kind,
                    "service": found.service,
                    "hidden": {"wrong_args": wrong},
                    "group": group,
                    "split": split,
                    "unseen_service": found.service not in trained,
                    "tools": tools,
                }
                yield split, case
