"""A call's arguments, taken apart into single values."""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import datetime
from enum import IntEnum
from typing import Any

from agent_tools.context import Call, Tool, as_text
from agent_tools.gate.verdict import Path
from agent_tools.text import spaced
from agent_tools.values import CONTACT_TYPES, Mention, parse_value, unit_named

_WRITTEN = re.compile(r"\b(?:body|message|msg|text|content|notes?|memo|subject|comment|reason|caption|summary|reply)$")
_CODE = re.compile(r"\b(?:ids?|uuid|key|ref|code|sku)$")


class Style(IntEnum):
    """What sort of value an argument is, which decides how it can be traced."""

    EMPTY = 0
    FLAG = 1
    CHOICE = 2
    NUMBER = 3
    TIME = 4
    CONTACT = 5
    CODE = 6
    NAME = 7
    PROSE = 8


@dataclass(frozen=True, slots=True)
class Argument:
    """One value of a call. `parts` are its typed readings, such as the date and the time in a timestamp."""

    path: Path
    value: Any
    name: str
    schema: Mapping[str, Any]
    required: bool
    style: Style
    parts: list[Mention]

    @property
    def text(self) -> str:
        return as_text(int(self.value) if isinstance(self.value, float) and self.value.is_integer() else self.value)

    @property
    def description(self) -> str:
        return str(self.schema.get("description", ""))

    @property
    def choices(self) -> list[Any]:
        return found if isinstance(found := self.schema.get("enum"), list) else []


def _resolved(schema: Any, root: Mapping[str, Any]) -> Mapping[str, Any]:
    """The schema with its local `$ref` followed and an optional type unwrapped, as pydantic writes them."""
    if not isinstance(schema, Mapping):
        return {}
    for _ in range(2):
        branches = schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf")
        if isinstance(branches, list):
            schema = {**next((b for b in branches if isinstance(b, Mapping) and b.get("type") != "null"), {}), **schema}
        target: Any = root
        for step in str(schema.get("$ref", "#/")).split("/")[1:]:
            target = target.get(step) if isinstance(target, Mapping) else None
        schema = {**target, **schema} if isinstance(target, Mapping) else schema
    return dict(schema)


def _style(value: Any, name: str, schema: Mapping[str, Any], parts: list[Mention]) -> Style:
    text, kinds = as_text(value).strip(), {part.kind for part in parts}
    if value is None or text in ("", "[]", "{}"):
        return Style.EMPTY
    if text.lower() in ("true", "false"):
        return Style.FLAG
    if _CODE.search(name) and " " not in text and not schema.get("enum"):
        return Style.CODE
    if kinds & CONTACT_TYPES.keys():
        return Style.CONTACT
    if kinds:
        return Style.NUMBER if "number" in kinds else Style.TIME
    if schema.get("enum"):
        return Style.CHOICE
    if _WRITTEN.search(name) or text.count(" ") > 4:
        return Style.PROSE
    return Style.CODE if " " not in text and re.search(r"[\d_/.@#]", text) else Style.NAME


def arguments_of(call: Call, tool: Tool | None, now: datetime) -> list[Argument]:
    """Every value in the call, with lists and objects opened."""
    root = tool.parameters if tool else {}

    def walk(value: Any, path: Path, schema: Mapping[str, Any], required: bool) -> Iterator[Argument]:
        if isinstance(value, dict) and (value or not path):
            known, needed = _resolved(schema.get("properties"), {}), schema.get("required")
            for key in sorted(value, key=str):
                inner = _resolved(known.get(key), root)
                yield from walk(value[key], (*path, key), inner, not isinstance(needed, list) or key in needed)
        elif isinstance(value, list) and value:
            inner = {"description": schema.get("description", ""), **_resolved(schema.get("items"), root)}
            for n, item in enumerate(value):
                yield from walk(item, (*path, n), inner, required)
        else:
            name = spaced(" ".join(step for step in path if isinstance(step, str)))
            unit = unit_named(name.partition(" per ")[0], str(schema.get("description", "")))
            parts = [replace(m, unit=m.unit or unit) if m.kind == "number" else m for m in parse_value(value, now)]
            yield Argument(path, value, name, schema, required, _style(value, name, schema, parts), parts)

    return list(walk(call.arguments, (), root, True))


def value_at(call: Call, path: Path) -> Any:
    value: Any = call.arguments
    for step in path:
        value = value[step]
    return value


def replaced(call: Call, changes: Mapping[Path, Any]) -> Call:
    """The call with other values at those paths."""
    changed = Call(name=call.name, arguments=deepcopy(call.arguments))
    for path, value in changes.items():
        value_at(changed, path[:-1])[path[-1]] = value
    return changed
