"""refgate's own MCP server: the resolver, and a check for actions that the client carries out."""

import asyncio
from typing import Any, Unpack

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import InputRequiredResult, ToolAnnotations

from agent_tools.context import Call, Entity, Message, Request, ScreenText, Tool
from agent_tools.errors import InputError, validated
from agent_tools.hosts._mcp_asking import converse
from agent_tools.hosts.guard import Guard, GuardOptions
from agent_tools.hosts.scene import Scene
from agent_tools.resolve.api import resolve_or_explain

_READ_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)


def create_server(**options: Unpack[GuardOptions]) -> MCPServer[Any]:
    """The server that `refgate mcp` runs. `Guard` describes the options."""
    guard = Guard(**options)
    server: MCPServer[Any] = MCPServer("refgate", log_level="WARNING")

    @server.tool(annotations=_READ_ONLY)
    def resolve_reference(
        query: str,
        entities: list[Entity],
        screen_text: list[ScreenText] | None = None,
        history: list[Message] | None = None,
    ) -> dict[str, Any]:
        """Find which of `entities` the user's phrase means, such as "the bottom one". Pass the phrase word for word.

        Returns the ids meant, and a probability for each entity. If `ambiguous`, ask the user the `question`.
        """
        given = {"query": query, "entities": entities, "screen_text": screen_text, "history": history}
        try:
            return resolve_or_explain(guard.gate.resolver, validated(Request, given)).line()
        except InputError as error:
            raise ToolError(str(error)) from None

    @server.tool(annotations=_READ_ONLY)
    async def check_action(
        call: Call,
        messages: list[Message],
        ctx: Context[Any, Any],
        tools: list[Tool] | None = None,
        entities: list[Entity] | None = None,
        screen_text: list[ScreenText] | None = None,
        now: str | None = None,
    ) -> dict[str, Any] | InputRequiredResult:
        """Check a tool call before you make it. Pass the conversation word for word, tool results included.

        If `action` is "act", make the returned `call`, which the user may have changed, once. If "refuse", do not. If
        "ask", ask the user the `question`, and check again with their answer in `messages`.
        """
        seen = {"entities": entities, "screen_text": screen_text, "now": now}
        try:
            review = await converse(
                guard, ctx, lambda: guard.check(call, Scene.of([(m, None) for m in messages], tools or (), seen))
            )
        except InputError as error:
            raise ToolError(str(error)) from None
        if isinstance(review, InputRequiredResult):
            return review
        line = review.verdict.line() | {"call": None}
        if review.question:
            return line
        receipt = await asyncio.to_thread(guard.enforce, review, call)
        if receipt.ran:
            return line | {"call": receipt.ran.model_dump(mode="json")}
        return line | {"action": "refuse", "reason": receipt.note}

    return server
