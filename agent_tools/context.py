"""The shared types: entities, screen text, conversations, tools and calls."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    field_validator,
    model_validator,
)
from pydantic_core import to_jsonable_python

MAX_ENTITIES = 20_000
MAX_QUERY_CHARACTERS = 100_000


def _ordered(box: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    if box[2] < box[0] or box[3] < box[1]:
        raise ValueError("a box is [left, top, right, bottom], with left <= right and top <= bottom")
    return box


Box = Annotated[tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat], AfterValidator(_ordered)]
Origin = Literal["screen", "conversation", "background"]


def jsonable(value: Any) -> Any:
    """Any value as plain JSON. A generator or an open file is named, since reading it would use it up."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, dict):
        return {as_text(key): jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    return str(value) if isinstance(value, Iterator) else to_jsonable_python(value, fallback=str, bytes_mode="base64")


def as_text(value: Any) -> str:
    """A value as JSON, but a string, a date or the like without its quotes."""
    plain = jsonable(value)
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


class Record(BaseModel):
    """Base of the shared types: immutable, and a null field is the same as an absent one."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, populate_by_name=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {k: v for k, v in cls._reshaped(data).items() if v is not None} if isinstance(data, Mapping) else data

    @classmethod
    def _reshaped(cls, data: Mapping[str, Any]) -> Mapping[str, Any]:
        return data


class Entity(Record):
    """A thing the user may refer to.

    `origin` defaults to "screen" when there is a box. `properties["list_position"]` is the place, from 1, in a
    list that was read out or returned. `handle` is what a program needs to act on the entity; no model reads it.
    """

    model_config = ConfigDict(extra="forbid")

    id: str
    type: str = ""
    origin: Origin = "conversation"
    text: str = ""
    properties: dict[str, str] = Field(default_factory=dict)
    box: Box | None = None
    handle: dict[str, str] = Field(default_factory=dict, exclude_if=lambda handle: not handle)

    @classmethod
    def _reshaped(cls, data: Mapping[str, Any]) -> Mapping[str, Any]:
        fields = dict(data)
        if data.get("box") is not None and not data.get("origin"):
            fields["origin"] = "screen"
        for key in ("name", "title", "label"):
            if key in fields and not fields.get("text"):
                fields["text"] = fields.pop(key)
        # A record's own fields are facts about it. A stray list, such as "bbox", is more likely a slip.
        loose = [key for key in fields if key not in _ENTITY_FIELDS and not isinstance(fields[key], list | dict)]
        if loose and isinstance(properties := fields.get("properties") or {}, Mapping):
            fields["properties"] = {**{key: fields.pop(key) for key in loose}, **properties}
        return fields

    @field_validator("properties", mode="before")
    @classmethod
    def _as_strings(cls, properties: Any) -> Any:
        if not isinstance(properties, Mapping):
            return properties
        return {name: as_text(value) for name, value in properties.items() if value is not None}

    @property
    def list_position(self) -> int | None:
        position = self.properties.get("list_position", "").strip().removesuffix(".0")
        return int(position) if position.isdecimal() and len(position) < 10 else None

    @property
    def facts(self) -> dict[str, str]:
        """The properties that describe the entity: all but its place in a list."""
        return {name: value for name, value in self.properties.items() if name != "list_position" and value}


_ENTITY_FIELDS = frozenset(Entity.model_fields)


class ScreenText(Record):
    """Text on screen that is not itself a candidate, such as a label."""

    text: str
    box: Box | None = None


def _distinct(entities: list[Entity]) -> list[Entity]:
    for id_, count in Counter(entity.id for entity in entities).most_common(1):
        if count > 1:
            raise ValueError(f"{count} entities have the id {id_!r}")
    return entities


Entities = Annotated[list[Entity], Field(max_length=MAX_ENTITIES), AfterValidator(_distinct)]
ScreenTexts = Annotated[list[ScreenText], Field(max_length=MAX_ENTITIES)]


def _function(data: Mapping[str, Any]) -> Mapping[str, Any]:
    """OpenAI nests a tool or a call under "function"."""
    return {**data, **data["function"]} if isinstance(data.get("function"), Mapping) else data


class _Exchanged(Record):
    """A call or a message, which may come as an object of the OpenAI SDK."""

    @model_validator(mode="before")
    @classmethod
    def _from_object(cls, data: Any) -> Any:
        return data.model_dump() if isinstance(data, BaseModel) and not isinstance(data, Record) else data


class Call(_Exchanged):
    """A tool call. OpenAI's shape, with the arguments as a JSON string, and LangChain's are accepted too."""

    name: str = Field(min_length=1)
    arguments: dict[str, Any] = Field(default_factory=dict, validation_alias=AliasChoices("arguments", "args"))

    @classmethod
    def _reshaped(cls, data: Mapping[str, Any]) -> Mapping[str, Any]:
        data = _function(data)
        stray = data.keys() - {"name", "id", "call_id", "type", "function", "index", "status"}
        if stray and "arguments" not in data and "args" not in data:
            raise ValueError(f'a call holds its arguments under "arguments", not {min(map(str, stray))!r}')
        return data

    @field_validator("arguments", mode="before")
    @classmethod
    def _parsed(cls, arguments: Any) -> Any:
        try:
            return json.loads(arguments or "{}") if isinstance(arguments, str) else arguments
        except (ValueError, RecursionError) as error:
            raise ValueError(f"not valid JSON ({error})") from None

    @property
    def key(self) -> str:
        """Equal for two calls exactly when they have the same name and arguments."""
        return json.dumps([self.name, self.arguments], sort_keys=True, default=str)

    def __str__(self) -> str:
        shown = (
            f"{name}={json.dumps(value, ensure_ascii=False, default=str)}" for name, value in self.arguments.items()
        )
        return f"{self.name}({', '.join(shown)})"


class PastCall(Call):
    """A call in a conversation. Models do emit broken arguments; in the past, they count as none."""

    id: str = ""

    @field_validator("arguments", mode="wrap")
    @classmethod
    def _or_empty(cls, arguments: Any, parse: Any) -> Any:
        try:
            return parse(arguments)
        except ValueError:
            return {}


_ROLES = {"developer": "system", "human": "user", "ai": "assistant", "function": "tool"}
_BESIDE_TEXT = {"role", "name", "id", "tool_call_id"}


def _usual_role(role: Any) -> Any:
    return _ROLES.get(role.lower(), role.lower()) if isinstance(role, str) else role


class Message(_Exchanged):
    """One turn: `{role, text}`, a `(role, text)` pair, or a message in OpenAI's chat format."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str = Field(default="", validation_alias=AliasChoices("text", "content"))
    tool_calls: list[PastCall] = Field(default_factory=list)
    tool_call_id: str = ""
    name: str = ""

    @model_validator(mode="before")
    @classmethod
    def _from_pair(cls, data: Any) -> Any:
        return {"role": data[0], "text": data[1]} if isinstance(data, tuple | list) and len(data) == 2 else data

    @classmethod
    def _reshaped(cls, data: Mapping[str, Any]) -> Mapping[str, Any]:
        """Refuse a turn whose words would be lost, or whose attachments would pass for the user's words."""
        role, content = _usual_role(data.get("role")), data.get("text", data.get("content"))
        if role is None and "type" in data:
            raise ValueError(
                'a message needs a "role", as in OpenAI\'s Chat Completions. '
                "For LangChain's messages, pass convert_to_openai_messages(messages)"
            )
        stray = data.keys() - _BESIDE_TEXT
        if stray and role in ("user", "system", "tool") and not data.keys() & {"text", "content"}:
            raise ValueError(f'a message holds its text under "content", not {min(map(str, stray))!r}')
        if role != "user" or not isinstance(content, list):
            return {**data, "role": role}
        if any(isinstance(part, Mapping) and part.get("type") == "tool_result" for part in content):
            raise ValueError('a tool\'s result goes in a message of its own, with the role "tool"')
        return {**data, "role": role, "text": [part for part in content if isinstance(part, str) or _is_part(part)]}

    @field_validator("text", mode="before")
    @classmethod
    def _joined(cls, content: Any) -> Any:
        if isinstance(content, list) and all(isinstance(part, str) or _is_part(part) for part in content):
            parts = (part if isinstance(part, str) else part.get("text") for part in content)
            return "\n".join(part for part in parts if isinstance(part, str))
        return as_text(content) if isinstance(content, list | dict) else content


def _is_part(part: Any) -> bool:
    """Tell a content part, such as text or an image, from a record that a tool returned."""
    kind = part.get("type") if isinstance(part, Mapping) else None
    return isinstance(kind, str) and "name" not in part and ("text" in part or kind in part or kind in _MEDIA)


_MEDIA = {"image", "audio", "video", "input_image", "input_file", "tool_result", "reasoning"}


class Tool(Record):
    """A tool's name, description and JSON Schema, flat or in OpenAI's, Anthropic's or MCP's shape."""

    name: str
    description: str = ""
    parameters: dict[str, Any] = Field(
        default_factory=dict, validation_alias=AliasChoices("parameters", "input_schema", "inputSchema")
    )
    read_only: bool = False

    @classmethod
    def _reshaped(cls, data: Mapping[str, Any]) -> Mapping[str, Any]:
        hints = data.get("annotations")
        return {"read_only": isinstance(hints, Mapping) and hints.get("readOnlyHint") is True, **_function(data)}


class Request(Record):
    """What a resolver is asked: which of `entities` does `query` mean?"""

    query: str = Field(max_length=MAX_QUERY_CHARACTERS)
    entities: Entities
    screen_text: ScreenTexts = Field(default_factory=list)
    history: list[Message] = Field(default_factory=list)
    image: Any = Field(default=None, exclude=True)

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.query.strip():
            raise ValueError("query: is empty")
        return self
