"""`GateMiddleware`: scores in the model's node and enforces in the tool's, so that a resume never scores again."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Literal, NotRequired, Unpack

from langchain.agents.middleware.types import (
    AgentMiddleware,
    AgentState,
    ExtendedModelResponse,
    ModelRequest,
    ModelResponse,
    PrivateStateAttr,
)
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, message_to_dict, messages_from_dict
from langchain_core.tools import BaseTool
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command

from agent_tools.context import Tool
from agent_tools.errors import InputError
from agent_tools.hosts._langchain_interrupts import acarry_out, carry_out
from agent_tools.hosts._langchain_messages import as_call, as_tool, scene_of
from agent_tools.hosts.guard import Guard, GuardOptions
from agent_tools.hosts.review import KEY, Review

Reply = ModelResponse[Any] | ExtendedModelResponse[Any]
Result = ToolMessage | Command[Any]


class GateState(AgentState[Any]):
    """`entities` and `screen_text` are what the user can see, as plain dicts."""

    entities: NotRequired[list[dict[str, Any]]]
    screen_text: NotRequired[list[dict[str, Any]]]
    refgate: NotRequired[Annotated[dict[str, Any], PrivateStateAttr]]


def _is_own(tool: object) -> bool:
    return isinstance(tool, BaseTool) and KEY in (tool.metadata or {})


def _kept(state: Any) -> dict[str, Any]:
    return state.get(KEY) or {}


def _review(request: ToolCallRequest) -> Review | None:
    kept = _kept(request.state).get("reviews", [])
    return next((Review.model_validate(r) for r in kept if r["call_id"] == (request.tool_call["id"] or "")), None)


class GateMiddleware(AgentMiddleware[GateState, Any, Any]):
    """Gates every tool of an agent. List it last: middleware after it could change a call that it has cleared.

    With `ask="interrupt"`, a question pauses the run, and `Command(resume=...)` answers it. With `ask="reply"`, it is
    the assistant's reply, and the user's next message answers it. `Guard` describes the other settings.
    """

    state_schema = GateState

    def __init__(self, *, ask: Literal["interrupt", "reply"] = "interrupt", **options: Unpack[GuardOptions]) -> None:
        if ask not in ("interrupt", "reply"):
            raise InputError(f'ask: expected "interrupt" or "reply", not {ask!r}')
        self._in_replies = ask == "reply"
        self._guard = Guard(**options)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> Reply:
        if self._is_answer(request):
            return self._take_answer(request)
        response = handler(request)
        return self._check(request, response) if self._has_work(request, response) else response

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> Reply:
        if self._is_answer(request):
            return await asyncio.to_thread(self._take_answer, request)
        response = await handler(request)
        return (
            await asyncio.to_thread(self._check, request, response) if self._has_work(request, response) else response
        )

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Result]) -> Result:
        if _is_own(request.tool):
            return handler(request)
        result: Result = carry_out(
            self._guard, _review(request), request.tool_call, lambda call: handler(request.override(tool_call=call))
        )
        return result

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Result]]
    ) -> Result:
        if _is_own(request.tool):
            return await handler(request)
        result: Result = await acarry_out(
            self._guard, _review(request), request.tool_call, lambda call: handler(request.override(tool_call=call))
        )
        return result

    def _has_work(self, request: ModelRequest[Any], response: ModelResponse[Any]) -> bool:
        self._guard.expect_tools([t.name if isinstance(t, BaseTool) else as_tool(t).name for t in request.tools])
        return bool(_kept(request.state)) or any(isinstance(m, AIMessage) and m.tool_calls for m in response.result)

    def _check(self, request: ModelRequest[Any], response: ModelResponse[Any]) -> Reply:
        own = {tool.name for tool in request.tools if isinstance(tool, BaseTool) and _is_own(tool)}
        answered = {message.tool_call_id for message in response.result if isinstance(message, ToolMessage)}
        proposed = [
            call for message in response.result if isinstance(message, AIMessage) for call in message.tool_calls
        ]
        calls = [call for call in proposed if call["name"] not in own and call["id"] not in answered]
        if not calls:
            return self._reply(response, [])
        # The state's messages, not the request's: other middleware may trim those, or add text in the user's voice.
        system = [request.system_message] if request.system_message else []
        named = {call["name"] for call in calls}
        # A schema is slow to build. Of the tools not called, the gate needs only to know what they do.
        tools = [
            as_tool(t) if isinstance(t, dict) or t.name in named else Tool(name=t.name, description=t.description)
            for t in request.tools
        ]
        scene = scene_of(request.state, tools, [*system, *request.state["messages"], *response.result])
        return self._reply(response, [self._guard.check(as_call(call), scene, call["id"] or "") for call in calls])

    def _reply(self, response: ModelResponse[Any], reviews: list[Review]) -> Reply:
        kept: dict[str, Any] = {"reviews": [review.as_json() for review in reviews]} if reviews else {}
        if self._in_replies and (question := next((r.question for r in reviews if r.question), None)):
            kept |= {"question": question, "held": [message_to_dict(message) for message in response.result]}
            response = ModelResponse([AIMessage(question)])
        return ExtendedModelResponse(response, Command(update={KEY: kept}))

    def _is_answer(self, request: ModelRequest[Any]) -> bool:
        """Whether the last two messages are the gate's question and the user's reply."""
        match request.state["messages"][-2:]:
            case [AIMessage() as asked, HumanMessage()]:
                return bool(asked.text == _kept(request.state).get("question"))
        return False

    def _take_answer(self, request: ModelRequest[Any]) -> Reply:
        kept = _kept(request.state)
        reviews = [Review.model_validate(review) for review in kept["reviews"]]
        n = next(n for n, review in enumerate(reviews) if review.question)
        reviews[n] = self._guard.answer(reviews[n], str(request.state["messages"][-1].text))
        reviews[n] = reviews[n].model_copy(update={"in_conversation": True})
        return self._reply(ModelResponse(messages_from_dict(kept["held"])), reviews)
