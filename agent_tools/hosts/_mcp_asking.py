"""Asking the user through MCP elicitation, on either protocol version."""

import asyncio
from collections.abc import Callable
from typing import Any

from mcp.server.mcpserver import Context
from mcp.types import ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult
from mcp_types.version import is_version_at_least
from pydantic import BaseModel

from agent_tools.hosts.guard import Guard
from agent_tools.hosts.review import KEY, Answer, Review

# From this version, a server asks by returning, and the client calls again with the answer.
_ASKS_BY_RETURNING = "2026-07-28"
_FORM = {"type": "object", "properties": {"answer": {"type": "string", "title": "Your answer"}}, "required": ["answer"]}


class Round(BaseModel):
    """What goes in `request_state`, which the server seals. `inner` is the state of the tool's own questions."""

    review: Review
    inner: str | None = None


def _can_elicit(ctx: Context[Any, Any]) -> bool:
    elicitation = ctx.client_capabilities.elicitation if ctx.client_capabilities else None
    return elicitation is not None and (elicitation.form is not None or elicitation.url is None)


def _answer(result: object) -> Answer:
    if not isinstance(result, ElicitResult) or result.action != "accept":
        return False
    words = (result.content or {}).get("answer")
    return words if isinstance(words, str) else ""


async def converse(guard: Guard, ctx: Context[Any, Any], check: Callable[[], Review]) -> Review | InputRequiredResult:
    """Score once, then ask until the verdict is final. The review keeps its question if the client cannot ask."""
    if ctx.request_state:
        review = Round.model_validate_json(ctx.request_state).review
        if review.question and KEY in (responses := ctx.input_responses or {}):
            review = await asyncio.to_thread(guard.answer, review, _answer(responses[KEY]))
    else:
        review = await asyncio.to_thread(check)
    while review.question and ctx.protocol_version and _can_elicit(ctx):
        if is_version_at_least(ctx.protocol_version, _ASKS_BY_RETURNING):
            form = ElicitRequest(params=ElicitRequestFormParams(message=review.question, requested_schema=_FORM))
            return InputRequiredResult(input_requests={KEY: form}, request_state=Round(review=review).model_dump_json())
        result = await ctx.session.elicit_form(review.question, _FORM, related_request_id=ctx.request_id)
        review = await asyncio.to_thread(guard.answer, review, _answer(result))
    return review
