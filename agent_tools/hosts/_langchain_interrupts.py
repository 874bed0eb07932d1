"""Asking through LangGraph's interrupts, and running the call that comes of it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Literal

from langchain_core.messages import ToolCall
from langgraph.errors import GraphBubbleUp
from langgraph.func import task
from langgraph.types import interrupt
from pydantic import BaseModel, Field, RootModel, StrictBool, StrictStr

from agent_tools.context import Call
from agent_tools.hosts._langchain_messages import as_call, not_run, with_receipt
from agent_tools.hosts.guard import Guard
from agent_tools.hosts.review import Answer, Rejection, Review


class _Approve(BaseModel):
    type: Literal["approve"]


class _Action(BaseModel):
    name: str = Field(min_length=1)
    args: dict[str, Any]


class _Edit(BaseModel):
    type: Literal["edit"]
    edited_action: _Action


class _Reject(BaseModel):
    type: Literal["reject"]
    message: str | None = None


class _Respond(BaseModel):
    type: Literal["respond"]
    message: str


_Decision = Annotated[_Approve | _Edit | _Reject | _Respond, Field(discriminator="type")]


class _Decisions(BaseModel):
    decisions: list[_Decision] = Field(min_length=1, max_length=1)


class Resume(RootModel[StrictStr | StrictBool | _Decision | _Decisions]):
    """The user's words, or a decision in either form that `HumanInTheLoopMiddleware` takes."""


def _ask(review: Review) -> Answer:
    call = review.shown
    action = {"name": call.name, "args": call.arguments, "description": review.question}
    value = {
        "question": review.question,
        "options": review.verdict.line()["options"],
        "type": "tool_approval",
        "tool_call_id": review.call_id,
        **action,
        "action_requests": [action],
        "review_configs": [{"action_name": call.name, "allowed_decisions": ["approve", "edit", "reject", "respond"]}],
    }
    # With a Python type as its schema, LangGraph turns down a malformed answer before saving it.
    given = interrupt(value, response_schema=Resume).root
    match given.decisions[0] if isinstance(given, _Decisions) else given:
        case _Approve():
            return True
        case _Edit(edited_action=edited):
            return Call(name=edited.name, arguments=edited.args)
        case _Reject(message=message):
            return Rejection(message or "")
        case _Respond(message=words) | (str() | bool() as words):
            return words


def once(step: Callable[[], Review]) -> Any:
    """A future for the JSON of `step()`, which LangGraph saves, and replays when the node runs again.

    It replays by position. `Guard.enforce` stops a review that reaches another call that way.
    """

    def refgate() -> dict[str, Any]:
        return step().as_json()

    return task(refgate)()


def _answered(guard: Guard, review: Review) -> Any:
    # Read each answer once: one that was unclear at first must not turn into a yes, ahead of the "no" that followed.
    answer = _ask(review)
    return once(lambda: guard.answer(review, answer))


def carry_out(guard: Guard, review: Review | None, call: ToolCall, run: Callable[[ToolCall], Any]) -> Any:
    """Ask until the verdict is final, then `run` the call that it clears, or tell the model why none ran."""
    while review and review.question:
        review = Review.model_validate(_answered(guard, review).result())
    receipt = guard.enforce(review, as_call(call), call["id"] or "")
    if not review or not receipt.ran:
        return not_run(call, receipt)
    with guard.running(review, GraphBubbleUp):
        return with_receipt(run({**call, "args": receipt.arguments()}), call, receipt)


async def acarry_out(
    guard: Guard, review: Review | None, call: ToolCall, run: Callable[[ToolCall], Awaitable[Any]]
) -> Any:
    """`carry_out`, with the gate off the event loop."""
    while review and review.question:
        review = Review.model_validate(await _answered(guard, review))
    receipt = await asyncio.to_thread(guard.enforce, review, as_call(call), call["id"] or "")
    if not review or not receipt.ran:
        return not_run(call, receipt)
    with guard.running(review, GraphBubbleUp):
        return with_receipt(await run({**call, "args": receipt.arguments()}), call, receipt)
