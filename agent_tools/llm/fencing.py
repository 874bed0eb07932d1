"""The fence around text in a prompt that nobody vouches for."""

import json
from collections.abc import Iterable
from typing import Any

from agent_tools.context import Call, Message

_ESCAPES = {ord(char): f"\\u{ord(char):04x}" for char in "<\x85\u2028\u2029"}


def fenced(value: Any) -> str:
    """Untrusted data as one line of JSON, which can neither start a line, close a tag nor spell a chat token."""
    line = json.dumps(value, ensure_ascii=False, default=str).translate(_ESCAPES)
    return line.encode(errors="backslashreplace").decode()


def fenced_call(call: Call) -> str:
    return fenced({call.name: call.arguments})


def section(name: str, lines: Iterable[str]) -> str:
    """Lines of data between tags, or nothing if there are none. No line may hold a break."""
    body = "\n".join(lines).replace("<", "‹")
    return f"<{name}>\n{body}\n</{name}>\n" if body else ""


def conversation(messages: Iterable[Message]) -> str:
    """A line for each turn and each call, with who it came from."""
    lines = []
    for message in messages:
        if message.text or not message.tool_calls:
            lines.append(f"{'tool result' if message.role == 'tool' else message.role}: {fenced(message.text)}")
        lines += [f"assistant called: {fenced_call(call)}" for call in message.tool_calls]
    return section("conversation", lines)
