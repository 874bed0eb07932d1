"""refgate for MCP: a gate around the tools of your own server, and refgate's server."""

import asyncio
from collections.abc import Callable
from typing import Any, Unpack

from agent_tools.context import Call, Tool
from agent_tools.errors import InputError, needs_extra
from agent_tools.hosts.conversation import Conversation
from agent_tools.hosts.guard import Guard, GuardOptions

with needs_extra("mcp"):
    from mcp.server.mcpserver import Context, MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.types import CallToolResult, InputRequiredResult, InputResponseRequestParams, TextContent

    from agent_tools.hosts._mcp_asking import Round, converse
    from agent_tools.hosts._mcp_server import create_server

__all__ = ["Conversation", "create_server", "gate_tools"]


def _for_tool(ctx: Context[Any, Any]) -> Context[Any, Any]:
    """The context without the gate's state and answers, which a tool that asks its own questions would misread."""
    if not ctx.request_state:
        return ctx
    earlier = Round.model_validate_json(ctx.request_state)
    responses = None if earlier.review.question else ctx.input_responses
    inner = ctx.model_copy()
    inner._input_params = InputResponseRequestParams(input_responses=responses, request_state=earlier.inner)
    return inner


def gate_tools(
    server: MCPServer[Any],
    *,
    conversation: Callable[[Context[Any, Any]], Conversation] | None = None,
    **options: Unpack[GuardOptions],
) -> None:
    """Gate every tool of `server` that is not in `allow` or annotated as read-only.

    MCP does not show a server what the user said, so each call is asked about unless `conversation` supplies it. A
    client without elicitation gets the question as an error, and nothing runs. `Guard` describes the other settings.
    """
    guard, call_tool = Guard(**options), server.call_tool

    async def gated(
        name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        listed = {tool.name: tool for tool in await server.list_tools()}
        try:
            guard.expect_tools(listed)
        except InputError as error:
            raise ToolError(str(error)) from None
        if name not in listed:
            raise ToolError(f"Unknown tool: {name}")
        ctx = context or Context(mcp_server=server)
        call, tool = Call(name=name, arguments=arguments), Tool.model_validate(listed[name].model_dump(by_alias=True))
        talk = conversation(ctx) if conversation else Conversation()
        review = await converse(guard, ctx, lambda: guard.check(call, talk.scene([tool])))
        if isinstance(review, InputRequiredResult):
            return review
        receipt = await asyncio.to_thread(guard.enforce, review, call)
        note = TextContent(type="text", text=receipt.note)
        if not receipt.ran:
            talk.record(receipt)
            return CallToolResult(content=[note], is_error=True)
        try:
            result = await call_tool(name, receipt.arguments(), _for_tool(ctx))
        except ToolError as error:
            talk.record(receipt)
            if not receipt.note:
                raise
            raise type(error)(receipt.noted(str(error))) from error
        if isinstance(result, InputRequiredResult):
            await asyncio.to_thread(guard.claims.release, review.id)
            state = Round(review=review, inner=result.request_state).model_dump_json()
            return result.model_copy(update={"request_state": state})
        talk.record(receipt)
        return result.model_copy(update={"content": [note, *result.content]}) if receipt.note else result

    # The SDK sends every tools/call through this method. Its extension hook cannot change a call's arguments.
    server.call_tool = gated  # type: ignore[method-assign]
