"""Read the model-written cases in `cases/`, whose README gives the formats."""

import json
import random
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from agent_tools.errors import InputError, file_errors
from agent_tools.evals.command import run_command
from agent_tools.gate.judge import KINDS

CASES = Path(__file__).parent / "cases"

Case = dict[str, Any]
_ROLES = {"U:": "user", "A:": "assistant", "SYS:": "system"}
_PARAMETER = re.compile(r'\s*(\w+)(\??):\s*([^",]+?)\s*(?:"([^"]*)")?\s*(,|\))')
_TYPES = ("string", "number", "integer", "boolean", "array", "object")


def _labelled(line: str, keys: Mapping[str, str]) -> Case:
    query, answer = (part.strip() for part in line[1:].rsplit("=>", 1))
    names = [] if answer == "-" else re.split(r"[\s/]+", answer.removeprefix("any "))
    return {
        "query": query,
        "answer": [keys[name] for name in names],
        "ambiguous": "/" in answer,
        "any": answer.startswith("any "),
    }


def _entity(spec: str, origin: str) -> Case:
    head, text, *properties = (part.strip() for part in spec.split("|"))
    key, kind = head.split(None, 1)
    pairs = (fact.split("=", 1) for fact in properties if fact)
    return {"id": key, "type": kind, "origin": origin, "text": text, "properties": dict(pairs)}


def listed_in(entities: list[Case]) -> list[Case]:
    """The entities that an `L` line put in a list."""
    return [entity for entity in entities if "list_position" in entity["properties"]]


class _Scene:
    def __init__(self, name: str) -> None:
        self.scene: Case = {"history": [], "entities": [], "screen_text": []}
        rng = random.Random(name)
        self.width, self.line = rng.choice([(1080, 44), (1080, 56), (390, 20), (1280, 22), (1440, 26)])
        self.pitch = self.line * rng.uniform(1.4, 2.8)
        self.top = self.line * rng.uniform(1, 4)

    def read(self, line: str) -> Iterator[Case]:
        mark, _, rest = line.partition(" ")
        entities = self.scene["entities"]
        if mark == ">":
            if len(keys := {entity["id"]: entity["id"] for entity in entities}) < len(entities):
                raise ValueError("two entities of this block share a key")
            yield self.scene | _labelled(line, keys)
        elif mark == "S":
            self._row([cell.strip() for cell in rest.split(";;")])
        elif mark in ("L", "C", "B"):
            entities.append(_entity(rest, "background" if mark == "B" else "conversation"))
            if mark == "L":
                place = 1 + len(listed_in(entities))
                entities[-1]["properties"]["list_position"] = str(place)
        else:
            self.scene["history"].append({"role": _ROLES[mark], "text": rest})

    def _row(self, cells: list[str]) -> None:
        column = self.width / len(cells)
        for n, cell in enumerate(cells):
            item: Case = _entity(cell[1:].removesuffix("}"), "screen") if cell.startswith("{") else {"text": cell}
            left = n * column + self.line
            right = left + min(column - self.line, max(self.line, len(item["text"]) * self.line * 0.4))
            item["box"] = [round(edge) for edge in (left, self.top, max(left, right), self.top + self.line)]
            if cell:
                self.scene["entities" if "id" in item else "screen_text"].append(item)
        self.top += self.pitch


class _Calls:
    def __init__(self, name: str) -> None:
        self.tools: list[Case] = []
        self.opening: list[Case] = []
        self.steps: dict[str, list[Case]] = {}
        self.calls: dict[str, Case] = {}

    def read(self, line: str) -> Iterator[Case]:
        mark, _, rest = line.partition(" ")
        if mark == "T":
            self.tools.append(_tool(rest))
        elif mark == "SYS:":
            self.opening += self._step(line)
        elif mark == ">":
            yield from self._verdicts(*rest.rsplit("=>", 1))
        else:
            name, body = rest.removeprefix("= ").split(None, 1)
            if mark.startswith("r"):
                asked = {"role": "assistant", "tool_calls": [{"id": mark, "name": name}]}
                self.steps[mark] = [asked, {"role": "tool", "tool_call_id": mark, "content": body}]
                return
            base = self.calls.get(name, {"name": name, "arguments": {}})
            if base["name"] not in [tool["name"] for tool in self.tools]:
                raise KeyError(name)
            self.calls[mark] = {"name": base["name"], "arguments": base["arguments"] | json.loads(body)}

    def _step(self, step: str) -> list[Case]:
        mark, _, text = step.strip().partition(" ")
        return [{"role": _ROLES[mark], "content": text}] if text else self.steps[mark]

    def _verdicts(self, steps: str, verdicts: str) -> Iterator[Case]:
        messages = self.opening + [message for step in steps.split("||") for message in self._step(step)]
        judged = [(kind, self.calls[key]) for kind, *keys in map(str.split, verdicts.split(";")) for key in keys]
        intended = [call for kind, call in judged if kind == "ok"]
        for kind, call in judged:
            if kind not in KINDS:
                raise KeyError(kind)
            labels = {"kind": kind, "correct": kind == "ok", "intended": intended}
            yield {"messages": messages, "tools": self.tools, "call": call, **labels}


def _tool(spec: str) -> Case:
    name, rest = spec.split("(", 1)
    properties: Case = {}
    required = []
    while not rest.startswith(")"):
        if not (found := _PARAMETER.match(rest)):
            raise ValueError(f"cannot read the parameter at {rest[:30]!r}")
        key, optional, kind, description, end = found.groups()
        properties[key] = {"type": kind} if kind in _TYPES else {"type": "string", "enum": kind.split("|")}
        properties[key] |= {"description": description} if description else {}
        required += [] if optional else [key]
        rest = rest[found.end() - (end == ")") :]
    schema = {"type": "object", "properties": properties, "required": required}
    return {"name": name, "description": rest[1:].strip(), "parameters": schema}


def read_written(path: Path, pool: Mapping[str, Case] | None = None) -> Iterator[Case]:
    """The cases of one file. `pool` maps ids to real screens; without it, cases in `pool/` have no entities."""

    def on_screen(name: str) -> Callable[[str], Iterator[Case]]:
        entities = [{**e, "id": str(n)} for n, e in enumerate(pool[name]["entities"], 1)] if pool else []
        keys = {str(n): str(n) for n in range(1, 1 + (len(entities) or 999))}
        return lambda line: iter([{"entities": entities} | _labelled(line, keys)])

    readers = {"scenes": lambda name: _Scene(name).read, "calls": lambda name: _Calls(name).read, "pool": on_screen}
    with file_errors(path):
        text = path.read_text("utf-8")
    group, read = "", None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        try:
            if line.startswith("#"):
                group = line[1:].strip()
                read = readers[path.parent.name](group)
            elif line and read:
                for n, case in enumerate(read(line)):
                    yield {"id": f"{path.stem}:{number}.{n}", "source": path.parent.name, "group": group, **case}
        except (KeyError, ValueError) as error:
            cause = f"unknown name {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{path}, line {number}: {cause}") from None


def written(folder: str, pool: Mapping[str, Case] | None = None) -> list[Case]:
    """Every case in `cases/<folder>`."""
    return [case for path in sorted((CASES / folder).glob("*.txt")) for case in read_written(path, pool)]


def print_cases(files: list[Path]) -> None:
    """Print the cases of each file as JSON Lines."""
    for path in files:
        print(*map(json.dumps, read_written(path.resolve())), sep="\n")


if __name__ == "__main__":
    run_command(print_cases)
