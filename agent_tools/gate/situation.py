"""What the gate is asked about: a call, and everything around it."""

from datetime import date, datetime, time
from typing import Any

from pydantic import Field, field_validator

from agent_tools.context import Call, Entities, Message, Record, ScreenTexts, Tool
from agent_tools.values import stated_now

MAX_CHARACTERS = 20_000_000
MAX_ARGUMENTS = 5_000
MAX_DEPTH = 32


class Situation(Record):
    """The inputs of one check. Other fields of a case, such as its labels, are left out."""

    call: Call
    messages: list[Message] = Field(default_factory=list)
    tools: list[Tool] | None = None
    entities: Entities = Field(default_factory=list)
    screen_text: ScreenTexts = Field(default_factory=list)
    now: datetime | None = None
    image: Any = Field(default=None, exclude=True)

    @field_validator("call")
    @classmethod
    def _own_copy(cls, call: Call) -> Call:
        """The caller may change its arguments later; the verdict is about them as they were."""
        level: list[Any] = [call.arguments]
        count = 0
        for _ in range(MAX_DEPTH):
            nested = (
                item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)
            )
            level = [part for parts in nested for part in parts]
            if (count := count + len(level)) > MAX_ARGUMENTS:
                raise ValueError(f"over the limit of {MAX_ARGUMENTS:,} values in a call")
        if level:
            raise ValueError(f"arguments nest deeper than the limit of {MAX_DEPTH}")
        return call.model_copy(deep=True)

    @field_validator("messages")
    @classmethod
    def _bounded(cls, messages: list[Message]) -> list[Message]:
        if sum(len(message.text) for message in messages) > MAX_CHARACTERS:
            raise ValueError(f"over the limit of {MAX_CHARACTERS:,} characters")
        return messages

    @field_validator("now", mode="before")
    @classmethod
    def _from_date(cls, now: Any) -> Any:
        return datetime.combine(now, time()) if type(now) is date else now

    @property
    def tool(self) -> Tool | None:
        return next((tool for tool in self.tools or () if tool.name == self.call.name), None)

    @property
    def other_tools(self) -> list[Tool]:
        return [tool for tool in self.tools or () if tool.name != self.call.name]

    def current_time(self) -> datetime:
        """`now` if given, else the date that a system message states, else the clock."""
        stated = (stated_now(message.text) for message in reversed(self.messages) if message.role == "system")
        return (self.now or next(filter(None, stated), None) or datetime.now()).replace(tzinfo=None)
