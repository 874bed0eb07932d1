"""Case files: what a scorer may see of each case, apart from its labels."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

from agent_tools.context import Record, Request
from agent_tools.errors import InputError, validated
from agent_tools.gate.gate import Gate
from agent_tools.gate.planning import Choice
from agent_tools.gate.situation import Situation
from agent_tools.gate.verdict import Verdict
from agent_tools.jsonl import read_records
from agent_tools.text import listed, one_line


class CallInputs(Situation):
    """A tool-call case without its labels."""

    rules: list[str] = Field(default_factory=list)

    def run(self, gate: Gate) -> Verdict:
        return gate.check(**{name: getattr(self, name) for name in CallInputs.model_fields if name != "image"})


class ChoiceInputs(Choice):
    """A choice case without its labels. Where it has no `options`, those under `derived` stand in."""

    rules: list[str] = Field(default_factory=list)

    @classmethod
    def _reshaped(cls, data: Mapping[str, Any]) -> Mapping[str, Any]:
        derived = data.get("derived")
        if data.get("options") or not isinstance(derived, Mapping):
            return data
        return {**data, "options": derived.get("options")}

    def run(self, gate: Gate) -> Verdict:
        return gate.choose(**{name: getattr(self, name) for name in ChoiceInputs.model_fields if name != "image"})


Inputs = Request | CallInputs | ChoiceInputs
# The field that marks each kind of case.
_KINDS: dict[str, type[Record]] = {"call": CallInputs, "query": Request, "request": ChoiceInputs}


@dataclass(frozen=True, slots=True)
class Case:
    """`inputs` holds only the fields that its type names. `record` is the whole line, labels included."""

    id: Any
    where: str
    inputs: Inputs
    record: dict[str, Any]


def check_ids(ids: Iterable[str], request: Request, where: str) -> None:
    if unknown := set(ids) - {entity.id for entity in request.entities}:
        raise InputError(f"{where}: no entity has the id {min(unknown)!r}")


def _is_conversation(value: Any) -> bool:
    return isinstance(value, list) and any(
        isinstance(turn, dict) and turn.get("role") in ("user", "assistant") for turn in value
    )


def as_case(number: int, where: str, record: dict[str, Any], *marks: str) -> Case:
    """The case in one record. `number` is its id if it has none. A null field is an absent one."""
    marks = marks or tuple(_KINDS)
    given = {name: value for name, value in record.items() if value is not None and name != "image"}
    mark = next((mark for mark in marks if mark in given), None)
    if mark is None:
        needed, has = listed([f'"{mark}"' for mark in marks]), one_line(", ".join(given), 120) or "none"
        raise InputError(f"{where}: a case needs the field {needed}. This one's fields are: {has}")
    turns = "messages" if mark == "call" else "history"
    if turns not in given and (stray := next((name for name in given if _is_conversation(given[name])), None)):
        raise InputError(f'{where}: the conversation goes under "{turns}", not {stray!r}')
    inputs: Any = validated(_KINDS[mark], given, where)
    return Case(given.get("id", number), where, inputs, record)


def read_cases(path: str | Path, *marks: str) -> Iterator[Case]:
    """The cases in a file. `marks` limits the kinds allowed, each by its field: "query", "call" or "request"."""
    number = 0
    for number, (where, record) in enumerate(read_records(path), 1):
        yield as_case(number, where, record, *marks)
    if not number:
        raise InputError(f"{path}: holds no cases")
