"""refgate for Pydantic AI."""

import asyncio
import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

from pydantic import ValidationError

from agent_tools.context import Call, jsonable
from agent_tools.errors import InputError, needs_extra
from agent_tools.hosts.guard import Guard, GuardOptions
from agent_tools.hosts.resolving import DEFINITION, resolve_in
from agent_tools.hosts.review import KEY, Answer, Receipt, Rejection, Review, digest
from agent_tools.hosts.scene import Scene, Surroundings
from agent_tools.resolve.api import load_resolver
from agent_tools.resolve.result import Resolver

with needs_extra("pydantic-ai"):
    from pydantic_ai import (
        ApprovalRequired,
        CallDeferred,
        DeferredToolRequests,
        DeferredToolResults,
        RunContext,
        Tool,
        ToolFailed,
        ToolReturn,
    )
    from pydantic_ai.capabilities import AbstractCapability
    from pydantic_ai.toolsets import AbstractToolset, ToolsetTool, WrapperToolset

    from agent_tools.hosts._pydantic_ai_messages import as_tool, proposal, turns_of

__all__ = ["GateCapability", "answers", "resolve_reference_tool"]

Look = Callable[[RunContext[Any]], Surroundings]
_ANSWER = "refgate_answer"


def resolve_reference_tool(
    resolver: Resolver | str | Path | None = None, surroundings: Look | None = None
) -> Tool[Any]:
    """The model passes a phrase. Entities come from `surroundings(ctx)`, and from earlier tool results."""
    chosen = load_resolver(resolver)

    def resolve(ctx: RunContext[Any], query: str) -> str:
        return resolve_in(Scene.of(turns_of(ctx), (), surroundings(ctx) if surroundings else None), query, chosen)

    return Tool(resolve, name=DEFINITION.name, description=DEFINITION.description, metadata={KEY: "resolver"})


def answers(requests: DeferredToolRequests, given: Mapping[str, Answer]) -> DeferredToolResults:
    """The `deferred_tool_results` that hand the gate the user's answers, by tool call id.

    Each lets the call back in as far as the gate, which then runs it, runs another, refuses or asks again.
    """
    metadata = {}
    for call_id, answer in given.items():
        if KEY not in requests.metadata.get(call_id, {}):
            raise InputError(f"answers: the gate has no question about the call {call_id}")
        metadata[call_id] = {KEY: requests.metadata[call_id][KEY], _ANSWER: jsonable(answer)}
    return requests.build_results(approvals=dict.fromkeys(given, True), metadata=metadata)


def _answer(kept: Any) -> Answer:
    if isinstance(kept, dict):
        return Call.model_validate(kept) if "name" in kept else Rejection(**kept)
    answer: Answer = kept
    return answer


def _validate(call: Call, ctx: RunContext[Any], tool: ToolsetTool[Any]) -> dict[str, Any]:
    arguments: dict[str, Any] = tool.args_validator.validate_json(
        json.dumps(call.arguments), context=ctx.validation_context
    )
    return arguments


def _actual(written: Call | None, arguments: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]) -> Call:
    """The call as the model wrote it, unless an override or a hook has changed what will run."""
    if written:
        try:
            # Validated twice, to leave out defaults that differ each time.
            first, second = _validate(written, ctx, tool), _validate(written, ctx, tool)
            steady = [name for name in first.keys() | arguments.keys() if first.get(name) == second.get(name)]
            if all(first.get(name) == arguments.get(name) for name in steady):
                return Call(name=tool.tool_def.name, arguments=written.arguments)
        except ValidationError:
            pass
    plain = jsonable(arguments)
    # A tool whose one parameter is a model shows that model's fields as its own.
    if len(plain) == 1 and not plain.keys() & tool.tool_def.parameters_json_schema.get("properties", plain).keys():
        plain = next((value for value in plain.values() if isinstance(value, dict)), plain)
    return Call(name=tool.tool_def.name, arguments=plain)


def _told(receipt: Receipt, result: Any) -> Any:
    if not receipt.note and not receipt.exchanges:
        return result
    result = result if isinstance(result, ToolReturn) else ToolReturn(result)
    own = result.metadata if isinstance(result.metadata, dict) else {"tool": result.metadata} if result.metadata else {}
    value = receipt.noted(result.return_value) if receipt.note else result.return_value
    return replace(result, return_value=value, metadata={**own, KEY: receipt.as_json()})


@dataclass
class _GatedToolset(WrapperToolset[Any]):
    guard: Guard
    surroundings: Look | None

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        tools = await super().get_tools(ctx)
        self.guard.expect_tools(tools)
        return tools

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> Any:
        if KEY in (tool.tool_def.metadata or {}):
            return await super().call_tool(name, tool_args, ctx, tool)
        response, written = proposal(ctx) or (None, None)
        call = _actual(written, tool_args, ctx, tool)
        kept = (response.metadata or {}).get(KEY, {}) if response else {}
        origin = f"{response.run_id} {response.timestamp.isoformat()}" if response else None
        review, receipt = await asyncio.to_thread(self._review, ctx, tool, call, written, kept, origin)
        if receipt is None:
            # The history has the review too, for approval screens that do not send metadata back.
            if response and review.call_id not in (reviews := (response.metadata or {}).get(KEY, {})):
                response.metadata = {**(response.metadata or {}), KEY: {**reviews, review.call_id: review.as_json()}}
            raise ApprovalRequired({"question": review.question, KEY: review.as_json()})
        if not receipt.ran:
            if receipt.exchanges:  # `ToolFailed` has no metadata, in which to keep the user's answers.
                return ToolReturn(receipt.note, metadata={KEY: receipt.as_json()})
            raise ToolFailed(receipt.note)
        if receipt.ran.key != call.key:
            tool_args = _validate(receipt.ran, ctx, tool)
            if tool.args_validator_func and inspect.isawaitable(checked := tool.args_validator_func(ctx, **tool_args)):
                await checked
        with self.guard.running(review, ApprovalRequired, CallDeferred):
            return _told(receipt, await super().call_tool(name, tool_args, ctx, tool))

    def _review(
        self,
        ctx: RunContext[Any],
        tool: ToolsetTool[Any],
        call: Call,
        written: Call | None,
        kept: Mapping[str, Any],
        origin: str | None,
    ) -> tuple[Review, Receipt | None]:
        """The call's review and, unless it has a question, its receipt."""
        call_id = ctx.tool_call_id or ""
        sent = ctx.tool_call_metadata if isinstance(ctx.tool_call_metadata, dict) else {}
        if stored := sent.get(KEY) or kept.get(call_id):
            review = Review.model_validate(stored)
            # A stock approval is of the call as it stands, with any `override_args`.
            answer = _answer(sent[_ANSWER]) if _ANSWER in sent else call
            if _ANSWER not in sent and written and digest(written) == review.digest:
                call = written
            if digest(call) != review.digest:
                return review, self.guard.enforce(review, call, call_id)
            if ctx.tool_call_approved:
                review = self.guard.answer(review, answer)
        else:
            seen = self.surroundings(ctx) if self.surroundings else None
            review = self.guard.check(call, Scene.of(turns_of(ctx), [as_tool(tool.tool_def)], seen), call_id)
            if origin:  # A call that the tool's own approval held back has no review yet, and must still run once.
                review = review.model_copy(update={"id": f"{origin} {call_id}"})
        return review, None if review.question else self.guard.enforce(review, call, call_id)


class GateCapability(AbstractCapability[Any]):
    """Gates every tool of an agent. A question ends the run with `DeferredToolRequests`; `answers` resumes it.

    `surroundings` gives what the user can see, from the run's context. `Guard` describes the other settings.
    """

    def __init__(self, *, surroundings: Look | None = None, **options: Unpack[GuardOptions]) -> None:
        super().__init__()
        self._guard, self._surroundings = Guard(**options), surroundings

    def get_wrapper_toolset(self, toolset: AbstractToolset[Any]) -> AbstractToolset[Any]:
        return _GatedToolset(toolset, self._guard, self._surroundings)
