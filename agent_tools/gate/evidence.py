"""A conversation, indexed so that values can be looked up in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from agent_tools.context import Entity
from agent_tools.gate.arguments import Argument
from agent_tools.gate.situation import Situation
from agent_tools.resolve.records import Group, record_groups, tool_names
from agent_tools.text import dotless, stems, words
from agent_tools.values import CONTACT_TYPES, Mention, as_written, conversions, detect, find_quantities, same_value

_FREE_FIELD = re.compile(r"[._](?:body|content|snippet|comment|message|text|description)$", re.IGNORECASE)
_BEFORE_ONE = re.compile(r"(?:^\W*|\bno\W+|\b(?:make (?:it|that)|just|only|for|want|need) )$")
_AFTER_TITLE = re.compile(r" [-–—|·•(]")
_PUNCTUATED_NUMBER = re.compile(r"\+?[\d\s().-]{7,24}")
_LIST_NUMBER = re.compile(r"(?<!\S)(\d\d?)[.)] ")
_JOINED_BEFORE = re.compile(r"(?:[a-z\d_@]|[a-z\d][-./+])$")
_JOINED_AFTER = re.compile(r"[a-z\d_@]|[-./][a-z\d]")
_RECENT_TURNS = 14


def value_key(text: str) -> str:
    """Equal for values that differ only in case, spacing or the way a number is written."""
    text = text.strip().casefold()
    if re.fullmatch(r"[$€£]?-?[\d,]{1,15}\.\d{1,2}", text):
        return text.lstrip("$€£").replace(",", "").rstrip("0").rstrip(".")
    return re.sub(r"[\s().+-]", "", text) if _PUNCTUATED_NUMBER.fullmatch(text) else text.lstrip("$€£#")


def overlap(a: Mention, b: Mention) -> bool:
    return a.start < b.end and b.start < a.end


def agrees(part: Mention, said: Mention) -> bool:
    """Whether `said` gives the value `part`, perhaps in another unit."""
    if part.kind == "number" and said.kind in ("number", "duration", "time"):
        return any(abs(size - value) < 1e-6 for size in conversions(said, part.unit) for value in part.readings)
    return same_value(part, said)


def giving(mentions: Sequence[Mention], parts: Sequence[Mention]) -> Mention | None:
    """The last of `mentions` that gives any of `parts`."""
    return next((said for said in reversed(mentions) if any(agrees(part, said) for part in parts)), None)


@dataclass
class Said:
    """The text of one message. `turn` is its index in the conversation."""

    role: str
    turn: int
    text: str
    now: datetime

    @cached_property
    def words(self) -> list[str]:
        return words(self.text)

    @cached_property
    def stems(self) -> set[str]:
        return stems(self.words)

    @cached_property
    def folded(self) -> str:
        return self.text.casefold()

    @cached_property
    def digits(self) -> str:
        return re.sub(r"\D+", "", self.text)

    @cached_property
    def values(self) -> list[Mention]:
        contacts = [mention for mention in detect(self.text) if mention.kind in CONTACT_TYPES]
        return sorted([*find_quantities(self.text, self.now), *contacts], key=lambda mention: mention.start)

    @cached_property
    def stated(self) -> list[Mention]:
        """The values, without the numbers of a numbered list."""
        marks: list[int] = []
        for found in _LIST_NUMBER.finditer(self.text):
            if int(found[1]) == len(marks) + 1:
                marks.append(found.start())
        return [mention for mention in self.values if len(marks) < 2 or mention.start not in marks]

    @cached_property
    def dictated(self) -> "Said | None":
        """The same turn with its dictated digits and addresses written out, if the user dictated any."""
        written = as_written(self.folded) if self.role == "user" else self.folded
        return Said("dictation", self.turn, written, self.now) if written != self.folded else None

    def is_value(self, mention: Mention) -> bool:
        """False for the "one" of "that one", and for words that give an order and not an amount."""
        if mention.text.lower() == "one":
            return bool(_BEFORE_ONE.search(self.folded[max(0, mention.start - 12) : mention.start]))
        return mention.text.lower() not in ("first", "second", "now") or mention.kind == "duration"

    def find(self, text: str) -> int:
        """Where `text` last stands as a whole, and not inside a longer name, path or address; else -1."""
        text, end = text.strip().casefold(), len(self.folded)
        while text and (start := self.folded.rfind(text, 0, end)) >= 0:
            before, after = self.folded[max(0, start - 2) : start], self.folded[start + len(text) :][:2]
            if not _JOINED_BEFORE.search(before) and not _JOINED_AFTER.match(after):
                return start
            end = start + len(text) - 1
        return -1


@dataclass(frozen=True, slots=True)
class Holder:
    """Where a record holds a value. `field` is "text", "id", or a property's name after a dot."""

    group: Group
    entity: Entity
    field: str

    @property
    def is_structured(self) -> bool:
        """Whether a system filled the field in, and not a person who may have written anything."""
        return not self.group.in_prose and not _FREE_FIELD.search(self.field)


def held(entity: Entity, is_callers: bool) -> Iterator[tuple[str, str]]:
    """Each of an entity's fields, named as in `Holder`, with its value."""
    if is_callers:
        yield "id", entity.id
    yield "text", entity.text
    for name, value in (*entity.properties.items(), *entity.handle.items()):
        if name != "list_position":
            yield f".{name}", value


def record_stems(entity: Entity) -> set[str]:
    return stems(" ".join([entity.text, *entity.facts.values()])[:400])


class Evidence:
    """Who said what, and which records exist. Only `user` shows what the user wants. `action` is the tool, in words."""

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self.now = situation.current_time()
        self.action = dotless(situation.call.name)
        said = [Said(m.role, turn, m.text, self.now) for turn, m in enumerate(situation.messages) if m.text.strip()]
        self.spoken = [turn for turn in said if turn.role in ("user", "assistant")]
        self.user, self.assistant, self.system, results = (
            [turn for turn in said if turn.role == role] for role in ("user", "assistant", "system", "tool")
        )
        self.latest = self.user[-1] if self.user else Said("user", -1, "", self.now)
        # What the assistant says after the user's last turn, the user has not accepted.
        self.assistant = [turn for turn in self.assistant if turn.turn < self.latest.turn]
        answered = self.user[-2].turn if len(self.user) > 1 else -1
        self.prompt = next((turn for turn in self.assistant[-1:] if turn.turn > answered), None)
        self.recent = [turn for turn in self.spoken if turn.turn <= self.latest.turn][-_RECENT_TURNS:]
        names = tool_names(situation.messages)
        self.results = [(names[turn.turn], turn) for turn in reversed(results)]
        self.outside = [(f"the result of {name}", turn) for name, turn in self.results]
        shown = [item.text for item in situation.screen_text]
        shown += [value for entity in situation.entities for _, value in held(entity, False)]
        self.outside.append(("the text on screen", Said("screen", -1, "\n".join(shown), self.now)))
        self.given = Group("the caller", len(situation.messages), list(situation.entities))
        self.groups = [*record_groups(situation.messages), self.given]

    @cached_property
    def user_stems(self) -> set[str]:
        return {term for turn in self.user for term in turn.stems}

    @cached_property
    def titles(self) -> set[str]:
        """By `value_key`, each label on screen and its opening, such as the "Budget" of "Budget - Sheets"."""
        labels = [label.text for label in self.situation.screen_text]
        return {value_key(text) for label in labels for text in (label, _AFTER_TITLE.split(label[:200])[0])}

    def in_schema(self, argument: Argument) -> bool:
        """Whether the parameter's description names the value."""
        return Said("schema", 0, argument.description, self.now).find(argument.text) >= 0

    @cached_property
    def holders(self) -> dict[str, list[Holder]]:
        """The records that hold each value, by `value_key`, newest first."""
        index: dict[str, list[Holder]] = {}
        for group in reversed(self.groups):
            for entity in group.entities:
                for name, value in held(entity, group is self.given):
                    if 0 < len(value) <= 500:
                        index.setdefault(value_key(value), []).append(Holder(group, entity, name))
        return index
