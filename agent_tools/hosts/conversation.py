"""`Conversation`: what the user said, for hosts that do not show it to a tool."""

from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from typing import Any, Self, Unpack

from pydantic import BaseModel

from agent_tools.context import Message, Tool
from agent_tools.errors import InputError, validated
from agent_tools.hosts.review import Receipt
from agent_tools.hosts.scene import Scene, Surroundings, Turn

_OPEN: ContextVar[tuple["Conversation", ...]] = ContextVar("refgate_conversations", default=())


def as_messages(messages: Sequence[Any]) -> list[Message]:
    """Dicts, or the OpenAI SDK's message objects."""
    if isinstance(messages, str | Mapping | BaseModel):
        raise InputError(f"messages: expected the whole conversation as a list, not one {type(messages).__name__}")
    return [validated(Message, message, f"messages[{n}]") for n, message in enumerate(messages)]


class Conversation:
    """One user's `messages`, which may keep growing, and `surroundings`. It remembers their answers to the gate.

    As a context manager, it applies to the gated functions that this thread or task calls.
    """

    def __init__(self, messages: Sequence[Any] = (), **surroundings: Unpack[Surroundings]) -> None:
        self.messages = messages
        self.surroundings = surroundings
        self._settled: list[tuple[int, Receipt]] = []

    def __enter__(self) -> Self:
        _OPEN.set((*_OPEN.get(), self))
        return self

    def __exit__(self, *_: object) -> None:
        _OPEN.set(_OPEN.get()[:-1])

    @staticmethod
    def current() -> "Conversation":
        """The innermost open conversation, or an empty one."""
        return (_OPEN.get() or (Conversation(),))[-1]

    def record(self, receipt: Receipt) -> Receipt:
        self._settled.append((len(self.messages), receipt))
        return receipt

    def scene(self, tools: Sequence[Tool] = ()) -> Scene:
        turns: list[Turn] = [(message, None) for message in as_messages(self.messages)]
        for position, receipt in reversed(self._settled):
            turns.insert(position, (Message(role="tool", text="", tool_call_id="refgate"), receipt))
        return Scene.of(turns, tools, self.surroundings)
