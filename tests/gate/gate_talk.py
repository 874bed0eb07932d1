"""Conversations for the gate's tests."""

from agent_tools.context import as_text


def talk(*turns):
    """Strings take turns as user and assistant. A tuple is a tool's name and its result; anything else is a result."""
    messages, roles = [], ["user", "assistant"]
    for turn in turns:
        if isinstance(turn, str):
            messages.append({"role": roles[0], "content": turn})
            roles.reverse()
        else:
            name, result = turn if isinstance(turn, tuple) else ("look_up", turn)
            messages.append({"role": "tool", "name": name, "content": as_text(result)})
    return messages
