"""LangChain's messages and tools, to and from refgate's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ChatMessage, ToolCall, ToolMessage, convert_to_messages
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.types import Command

from agent_tools.context import Call, Message, PastCall, Tool
from agent_tools.hosts.review import KEY, Receipt
from agent_tools.hosts.scene import Scene, Turn

_ROLES = {"human": "user", "ai": "assistant", "AIMessageChunk": "assistant", "system": "system", "user": "user"}


def as_call(call: ToolCall) -> Call:
    return Call(name=call["name"] or "(unnamed)", arguments=call["args"])


def as_tool(tool: BaseTool | dict[str, Any]) -> Tool:
    """The definition that the model is shown, which leaves out injected arguments."""
    if isinstance(tool, dict):
        shown = tool.get("function", tool)
        return Tool.model_validate({"name": shown.get("type", "tool"), **shown})
    hints = tool.metadata or {}
    read_only = hints.get("read_only") is True or hints.get("readOnlyHint") is True
    return Tool.model_validate({**convert_to_openai_tool(tool)["function"], "read_only": read_only})


def _turn(message: BaseMessage) -> Turn:
    if isinstance(message, ToolMessage):
        kept = message.response_metadata.get(KEY)
        fields = {"role": "tool", "name": message.name, "tool_call_id": message.tool_call_id, "text": message.content}
        return Message.model_validate(fields), Receipt.model_validate(kept) if kept else None
    role = _ROLES.get(message.role if isinstance(message, ChatMessage) else message.type, "assistant")
    # LangChain files a model's summary of the history, tool results and all, as a human message.
    if role == "user" and message.additional_kwargs.get("lc_source"):
        role = "assistant"
    calls = message.tool_calls if isinstance(message, AIMessage) else []
    past = [PastCall(id=call["id"] or "", name=as_call(call).name, arguments=call["args"]) for call in calls]
    return Message.model_validate({"role": role, "text": str(message.text), "tool_calls": past}), None


def field_of(state: Any, name: str) -> Any:
    """A graph's state may be a dict, an object or just the messages."""
    if isinstance(state, list):
        return state if name == "messages" else None
    return state.get(name) if isinstance(state, Mapping) else getattr(state, name, None)


def scene_of(state: Any, tools: Sequence[Tool] = (), messages: Sequence[BaseMessage] | None = None) -> Scene:
    if messages is None:
        messages = convert_to_messages(field_of(state, "messages") or [])
    return Scene.of(map(_turn, messages), tools, {name: field_of(state, name) for name in ("entities", "screen_text")})


def latest_calls(state: Any) -> list[ToolCall]:
    messages = reversed(field_of(state, "messages") or [])
    return next((message.tool_calls for message in messages if isinstance(message, AIMessage)), [])


def not_run(call: ToolCall, receipt: Receipt) -> ToolMessage:
    kept = {KEY: receipt.as_json()}
    return ToolMessage(receipt.note, name=call["name"], tool_call_id=call["id"], status="error", response_metadata=kept)


def with_receipt(result: Any, call: ToolCall, receipt: Receipt) -> Any:
    """A tool's result, with the note for the model in its text and the receipt in its metadata."""
    if not receipt.note and not receipt.exchanges:
        return result
    if isinstance(result, list):
        return [with_receipt(part, call, receipt) for part in result]
    if isinstance(result, Command):
        if isinstance(result.update, dict) and "messages" in result.update:
            messages = with_receipt(result.update["messages"], call, receipt)
            return replace(result, update={**result.update, "messages": messages})
        return replace(result, update=with_receipt(result.update, call, receipt))
    if not isinstance(result, ToolMessage) or result.tool_call_id != call["id"]:
        return result
    content = result.content
    if receipt.note:
        note = {"type": "text", "text": receipt.note}
        content = receipt.noted(content) if isinstance(content, str) else [note, *content]
    metadata = {**result.response_metadata, KEY: receipt.as_json()}
    return result.model_copy(update={"content": content, "response_metadata": metadata})
