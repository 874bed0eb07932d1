"""Pydantic AI's messages and tools, as refgate's."""

from collections.abc import Iterator
from typing import Any

from pydantic_ai import RunContext
from pydantic_ai.messages import (
    ModelRequest,
    ModelResponse,
    SystemPromptPart,
    TextContent,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.tools import ToolDefinition

from agent_tools.context import Call, Message, PastCall, Tool
from agent_tools.gate.reading_back import confirmation
from agent_tools.hosts.review import KEY, Receipt
from agent_tools.hosts.scene import Turn


def as_tool(tool: ToolDefinition) -> Tool:
    read_only = bool(tool.annotations and tool.annotations.read_only)
    return Tool(
        name=tool.name, description=tool.description or "", parameters=tool.parameters_json_schema, read_only=read_only
    )


def as_call(part: ToolCallPart) -> Call:
    past = PastCall.model_validate({"name": part.tool_name, "arguments": part.args})
    return Call(name=past.name, arguments=past.arguments)


def _receipt(part: ToolReturnPart, call: Call | None) -> Receipt | None:
    if isinstance(part.metadata, dict) and KEY in part.metadata:
        return Receipt.model_validate(part.metadata[KEY])
    if part.outcome == "denied" and call:
        return Receipt(proposed=call, exchanges=[(confirmation(call), "no")])
    return Receipt() if part.outcome in ("retried", "skipped") else None


def _request(request: ModelRequest, calls: dict[str, Call], prompt: object) -> Iterator[Turn]:
    after_result = False
    for part in request.parts:
        if isinstance(part, SystemPromptPart):
            yield Message(role="system", text=part.content), None
        elif isinstance(part, ToolReturnPart):
            after_result, text = True, part.model_response_str(wrap_if_error=False)
            message = Message(role="tool", name=part.tool_name, tool_call_id=part.tool_call_id, text=text)
            yield message, _receipt(part, calls.get(part.tool_call_id))
        elif isinstance(part, UserPromptPart):
            items = [part.content] if isinstance(part.content, str) else part.content
            texts = (item.content if isinstance(item, TextContent) else item for item in items)
            # A tool's `ToolReturn.content` is filed as a user prompt, after the results.
            is_tools = after_result and part.content != prompt
            text = "\n".join(text for text in texts if isinstance(text, str))
            yield Message(role="tool" if is_tools else "user", text=text), None


def turns_of(ctx: RunContext[Any]) -> Iterator[Turn]:
    requests = (message for message in reversed(ctx.messages) if isinstance(message, ModelRequest))
    yield Message(role="system", text=next(filter(None, (r.instructions for r in requests)), "")), None
    calls: dict[str, Call] = {}
    for message in ctx.messages:
        if isinstance(message, ModelResponse):
            calls = {part.tool_call_id: as_call(part) for part in message.tool_calls}
            past = [PastCall(id=id_, name=call.name, arguments=call.arguments) for id_, call in calls.items()]
            text = "\n".join(part.content for part in message.parts if isinstance(part, TextPart))
            yield Message(role="assistant", text=text, tool_calls=past), None
        else:
            yield from _request(message, calls, ctx.prompt)


def proposal(ctx: RunContext[Any]) -> tuple[ModelResponse, Call] | None:
    """The response that made the current call, and the call as the model wrote it."""
    for message in reversed(ctx.messages):
        if isinstance(message, ModelResponse):
            part = next((part for part in message.tool_calls if part.tool_call_id == ctx.tool_call_id), None)
            return (message, as_call(part)) if part else None
    return None
