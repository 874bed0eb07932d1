"""The Agents SDK's items, tools and calls, as refgate's."""

from collections.abc import Sequence
from typing import Any

from agents import FunctionTool

from agent_tools.context import Call, Message, PastCall, Tool
from agent_tools.errors import InputError, validated


def messages_of(instructions: str | None, items: Sequence[Any]) -> list[Message]:
    found: list[dict[str, Any]] = [{"role": "system", "text": instructions}]
    for item in (item if isinstance(item, dict) else item.model_dump() for item in items):
        if item.get("type") == "function_call":
            call = PastCall(id=item["call_id"], name=item["name"], arguments=item["arguments"])
            found.append({"role": "assistant", "tool_calls": [call]})
        elif item.get("type") == "function_call_output":
            found.append({"role": "tool", "tool_call_id": item["call_id"], "text": item["output"]})
        elif "role" in item:
            found.append({"role": item["role"], "text": item.get("content")})
    return [validated(Message, message) for message in found]


def as_tool(tool: FunctionTool) -> Tool:
    read_only = bool(tool.mcp_annotations and tool.mcp_annotations.read_only_hint)
    return Tool(name=tool.name, description=tool.description, parameters=tool.params_json_schema, read_only=read_only)


def as_call(name: str, arguments: str) -> Call:
    """Arguments that do not parse become one that no schema has, so that the call is refused or asked about."""
    try:
        return validated(Call, {"name": name, "arguments": arguments})
    except InputError:
        return Call(name=name, arguments={"(not a JSON object)": arguments})
