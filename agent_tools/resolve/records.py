"""The entities in a conversation: records in JSON tool results, and contact details in their text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from agent_tools.context import Entity, Message, as_text
from agent_tools.errors import validated
from agent_tools.resolve.literals import parse_literal
from agent_tools.text import dotless, spaced
from agent_tools.values import CONTACT_TYPES, detect

_NAMING = re.compile(r"(?:^| )(?:name|title|subject|label|filename|path|nickname|summary)$")
_IDENTIFYING = re.compile(r"(?:^| )(?:id|uuid|key|ref)$")
_STATUS = re.compile(r"(?:^| )(?:status|state)$")
_CONTAINERS = {"result", "results", "data", "items", "records", "matches", "rows", "values", "value", "list", "hits"}
_VERBS = {"get", "list", "search", "find", "lookup", "look", "up", "fetch", "read", "query", "show", "details", "my"}
_DEEPEST = 24


@dataclass(slots=True)
class Group:
    """Entities that came together and rival each other. `turn` is the index of the message that brought them.

    `in_prose` marks details that were found inside free text, which anyone may have written.
    """

    source: str
    turn: int
    entities: list[Entity] = field(default_factory=list)
    in_prose: bool = False


def _noun(name: str) -> str:
    named = [word for word in dotless(name).split() if word not in _VERBS and not word.isdigit()]
    return re.sub(r"(?<=[^su])s$", "", re.sub("ies$", "y", named[-1])) if named else "item"


def _is_table(value: Any) -> bool:
    """Whether `value` holds records: a list of them, or a mapping from ids to them."""
    if isinstance(value, dict):
        return bool(value) and all(
            isinstance(row, dict) and any(map(str.isdigit, str(key))) for key, row in value.items()
        )
    return isinstance(value, list | tuple)


def _fields(record: dict[Any, Any], prefix: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict) and not _is_table(value) and depth < _DEEPEST:
            yield from _fields(value, f"{prefix}{name}.", depth + 1)
        elif value is not None:
            yield f"{prefix}{name}", value


def _name_field(facts: dict[str, str]) -> str | None:
    plain = {name: dotless(name) for name, value in facts.items() if 0 < len(value) <= 120}
    # A message is known by its own subject before its sender's name.
    named = sorted((name for name in plain if _NAMING.search(plain[name])), key=lambda name: name.count("."))
    wordy = [name for name in plain if not _IDENTIFYING.search(plain[name]) and facts[name][0].isalpha()]
    return next(iter(named or [name for name in wordy if not _STATUS.search(plain[name])] or plain), None)


def _name_of(part: Any) -> str:
    """What a part of a record is called, such as an item of an order, or the value of a tag."""
    if not isinstance(part, dict):
        return part if isinstance(part, str) else ""
    names = (text for name, text in part.items() if name in ("value", "Value") or _NAMING.search(spaced(str(name))))
    return next((text for text in names if isinstance(text, str) and len(text) <= 120), "")


class _Reader:
    def __init__(self) -> None:
        self.groups: dict[object, Group] = {}
        self.count = 0

    def add(self, key: object, group: Group, kind: str, text: str, facts: dict[str, str]) -> None:
        self.count += 1
        found = self.groups.setdefault(key, group)
        found.turn = group.turn
        fields: dict[str, Any] = {"origin": "conversation", "box": None, "handle": {}}
        found.entities.append(
            Entity.model_construct(id=f"#{self.count}", type=kind, text=text, properties=facts, **fields)
        )

    def read(self, value: Any, tool: str, turn: int, name: str, depth: int = 0) -> None:
        is_table = _is_table(value)
        if isinstance(value, dict) and is_table:
            value = [row if key in row.values() else {"id": key, **row} for key, row in value.items()]
        # Single records from one tool rival each other, as when several orders are opened in turn.
        key = (turn, self.count, depth) if is_table else tool
        for position, row in enumerate(value if is_table else [value], 1):
            fields = dict(_fields(row)) if isinstance(row, dict) else {"name": row}
            tables = {path: inner for path, inner in fields.items() if _is_table(inner)}
            facts = {path: as_text(inner) for path, inner in fields.items() if path not in tables and inner is not None}
            for path, inner in tables.items():
                if isinstance(inner, list) and is_table and (names := ", ".join(filter(None, map(_name_of, inner)))):
                    facts[path] = names
            if facts:
                title = _name_field(facts)
                text = facts.pop(title) if title else ""
                if (last := title and re.sub(r"first(_?[nN]ame)$", r"last\1", title)) in facts:
                    text = f"{text} {facts[last]}"
                    facts[str(title)] = text.removesuffix(f" {facts[last]}")
                place = {"list_position": str(position)} if is_table else {}
                self.add(key, Group(tool, turn), _noun(name), text, facts | place)
            for path, inner in tables.items() if depth < _DEEPEST else ():
                leaf = path.rsplit(".", 1)[-1]
                self.read(
                    inner, tool, turn, name if leaf in _CONTAINERS or not isinstance(row, dict) else leaf, depth + 1
                )

    def scan(self, text: str, tool: str, turn: int) -> None:
        found = [mention for mention in detect(text) if mention.kind in CONTACT_TYPES]
        for n, mention in enumerate(found):
            before = text[max(found[n - 1].end if n else 0, mention.start - 60) : mention.start].rsplit("\n", 1)[-1]
            facts = {"after": before.strip(" \t:-,;")}
            self.add(
                (turn, mention.kind), Group(tool, turn, in_prose=True), CONTACT_TYPES[mention.kind], mention.text, facts
            )


def tool_names(messages: Sequence[Message]) -> dict[int, str]:
    """The name of the tool behind each tool message, by the message's index."""
    called: dict[str, str] = {}
    names = {}
    for turn, message in enumerate(messages):
        called |= {call.id: call.name for call in message.tool_calls}
        if message.role == "tool":
            names[turn] = message.name or called.get(message.tool_call_id, "a tool")
    return names


def record_groups(messages: Sequence[Message]) -> list[Group]:
    """The entities in the tool results of `messages`, oldest first. Their ids are `#1`, `#2` and so on."""
    reader = _Reader()
    for turn, tool in tool_names(messages).items():
        if (value := parse_literal(messages[turn].text)) is None:
            reader.scan(messages[turn].text, tool, turn)
        else:
            reader.read(value, tool, turn, tool if tool != "a tool" else "item")
    return sorted(reader.groups.values(), key=lambda group: group.turn)


def conversation_entities(history: Sequence[Message | Mapping[str, Any]]) -> list[Entity]:
    """What a reference could mean in `history`: each record once, as it was last seen, and details that were said."""
    messages = [validated(Message, turn, f"history[{n}]") for n, turn in enumerate(history)]
    said = _Reader()
    for turn, message in enumerate(messages):
        if message.role in ("user", "assistant"):
            said.scan(message.text, message.role, turn)
    records = [entity for group in record_groups(messages) for entity in group.entities]
    held = {value for entity in records for value in (entity.text, *entity.properties.values())}
    spoken = [entity for group in said.groups.values() for entity in group.entities if entity.text not in held]
    latest = {(entity.text, *entity.facts.items()): entity for entity in records}
    return [*latest.values(), *{e.text: e.model_copy(update={"id": f"said{e.id}"}) for e in spoken}.values()]
