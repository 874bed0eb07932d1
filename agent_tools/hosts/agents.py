"""refgate for the OpenAI Agents SDK."""

import asyncio
import copy
import inspect
import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, Unpack
from weakref import WeakKeyDictionary

from pydantic import Field

from agent_tools.context import Message, Tool
from agent_tools.errors import InputError, needs_extra
from agent_tools.hosts.guard import Guard, GuardOptions, not_run_note
from agent_tools.hosts.ledger import Ledger, entry
from agent_tools.hosts.resolving import DEFINITION, resolve_in
from agent_tools.hosts.review import Answer, Receipt
from agent_tools.hosts.scene import Scene, Surroundings

with needs_extra("agents"):
    from agents import (
        Agent,
        AgentHooks,
        FunctionTool,
        ModelResponse,
        RunContextWrapper,
        RunState,
        ToolApprovalItem,
        ToolOutputFileContent,
        ToolOutputImage,
        ToolOutputText,
    )
    from agents.tool_context import ToolContext

    from agent_tools.hosts._agents_messages import as_call, as_tool, messages_of

__all__ = ["AgentGate"]

Context = TypeVar("Context")
_OTHER_HOOKS = ("on_start", "on_end", "on_handoff", "on_tool_start", "on_tool_end")


def _told(receipt: Receipt, result: Any) -> Any:
    if not receipt.note:
        return result
    parts = result if isinstance(result, list) else [result]
    if parts and all(isinstance(part, ToolOutputText | ToolOutputImage | ToolOutputFileContent) for part in parts):
        return [ToolOutputText(text=receipt.note), *parts]
    return receipt.noted(result)


class _RunLedger(Ledger):
    """By call id: each call's latest `entry`, whether the run `paused` on it, and the resolver's unread `results`."""

    keys: dict[str, str] = Field(default_factory=dict)
    paused: set[str] = Field(default_factory=set)
    results: dict[str, str] = Field(default_factory=dict)


class _Hooks(AgentHooks[Any]):
    """Hooks are the one place where the SDK shows the conversation, so calls are scored here."""

    def __init__(self, inner: Any, on_reply: Callable[[RunContextWrapper[Any], list[Message], list[Any]], None]):
        self._inner, self._on_reply = inner or AgentHooks(), on_reply
        self._inputs: WeakKeyDictionary[RunContextWrapper[Any], tuple[str | None, list[Any]]] = WeakKeyDictionary()
        for name in _OTHER_HOOKS:
            setattr(self, name, getattr(self._inner, name))

    async def on_llm_start(
        self, context: RunContextWrapper[Any], agent: Agent[Any], system_prompt: str | None, input_items: list[Any]
    ) -> None:
        self._inputs[context] = system_prompt, list(input_items)
        await self._inner.on_llm_start(context, agent, system_prompt, input_items)

    async def on_llm_end(self, context: RunContextWrapper[Any], agent: Agent[Any], response: ModelResponse) -> None:
        await self._inner.on_llm_end(context, agent, response)
        instructions, items = self._inputs.pop(context, (None, []))
        if calls := [item for item in response.output if item.type == "function_call"]:
            await asyncio.to_thread(
                lambda: self._on_reply(context, messages_of(instructions, [*items, *response.output]), calls)
            )


class AgentGate:
    """Gates the agents of one conversation. A question pauses the run as an ordinary tool approval.

    `surroundings` gives what the user can see, from the run's context. `saved` is an earlier `save()`. `Guard`
    describes the other settings.
    """

    def __init__(
        self,
        *,
        surroundings: Callable[[RunContextWrapper[Any]], Surroundings] | None = None,
        saved: Mapping[str, Any] | None = None,
        **options: Unpack[GuardOptions],
    ) -> None:
        self._guard = Guard(**options)
        self._surroundings = surroundings
        self._ledger = _RunLedger.load(saved)
        self._names: set[str] = set()
        self._resolver = FunctionTool(DEFINITION.name, DEFINITION.description, DEFINITION.parameters, self._resolve)

    def save(self) -> dict[str, Any]:
        """Open questions and past answers, as plain JSON, to store beside the `RunState`."""
        return self._ledger.model_dump(mode="json")

    def resolve_reference_tool(self) -> FunctionTool:
        """The resolver, for the tools of an agent that this gate wraps."""
        return self._resolver

    def wrap(self, agent: Agent[Context]) -> Agent[Context]:
        """A copy of `agent` with its tools gated. Raises `InputError` if it has one that cannot be."""
        if agent.mcp_servers:
            raise InputError(f"{agent.name}: to gate an MCP server's tools, pass agent.get_mcp_tools(...) as tools=")
        for other in agent.handoffs:
            if isinstance(other, Agent) and (other.tools or other.mcp_servers) and not isinstance(other.hooks, _Hooks):
                raise InputError(f"{agent.name}: wrap {other.name} before handing off to it")
        for tool in agent.tools:
            if not isinstance(tool, FunctionTool) and tool.name not in self._guard.allow:
                raise InputError(
                    f"{agent.name}: {tool.name} is not a function tool. To run it ungated, list it in allow"
                )
        self._names |= {tool.name for tool in agent.tools}
        gated = [tool for tool in agent.tools if isinstance(tool, FunctionTool) and tool is not self._resolver]
        tools = [
            self._gated(tool) if isinstance(tool, FunctionTool) and tool in gated else tool for tool in agent.tools
        ]
        definitions = [as_tool(tool) for tool in gated]
        hooks = _Hooks(agent.hooks, lambda context, messages, calls: self._check(context, messages, calls, definitions))
        return agent.clone(tools=tools, hooks=hooks)

    def question(self, item: ToolApprovalItem) -> str | None:
        """What to ask about an interruption. None if it is answered, or if the pause is not the gate's."""
        review = self._ledger.reviews.get(self._key(item.call_id or ""))
        return review.question if review else None

    async def answer(self, state: RunState[Any, Any], item: ToolApprovalItem, answer: Answer) -> str | None:
        """Approve or reject `item` in `state` as the answer says. Returns the next question, if there is one."""
        key = self._key(item.call_id or "")
        if not self.question(item):
            raise InputError(f"item: the gate has no question about the call {item.call_id}")
        review = await asyncio.to_thread(self._guard.answer, self._ledger.reviews[key], answer)
        self._ledger.reviews[key] = review
        if review.verdict.action == "act":
            state.approve(item)
        elif review.verdict.action == "refuse":
            receipt = await asyncio.to_thread(self._clear, item.name or "", item.arguments or "", review.call_id)
            state.reject(item, rejection_message=receipt.note)
        return review.question

    def _key(self, call_id: str) -> str:
        return self._ledger.keys.get(call_id, "")

    def _check(
        self, context: RunContextWrapper[Any], messages: list[Message], calls: list[Any], tools: list[Tool]
    ) -> None:
        ledger = self._ledger
        self._guard.expect_tools(self._names)
        done = [message.tool_call_id for message in messages if message.role == "tool"]
        for key, review in list(ledger.reviews.items()):
            if key in {entry(review.call_id, n) for n in range(done.count(review.call_id))}:
                del ledger.reviews[key]
                if review.question and review.verdict.proposed:  # `state.reject` answered it.
                    ledger.receipts[key] = self._guard.enforce(
                        self._guard.answer(review, False), review.verdict.proposed, review.call_id
                    )
        scene = Scene.of(ledger.turns(messages), tools, self._surroundings(context) if self._surroundings else None)
        for given in calls:
            ledger.keys[given.call_id] = key = entry(given.call_id, done.count(given.call_id))
            ledger.receipts.pop(key, None)
            ledger.paused.discard(given.call_id)
            call = as_call(given.name, given.arguments)
            if any(tool.name == call.name for tool in tools):
                ledger.reviews[key] = self._guard.check(call, scene, given.call_id)
            elif call.name == DEFINITION.name:
                ledger.results[given.call_id] = resolve_in(
                    scene, call.arguments.get("query"), self._guard.gate.resolver
                )

    async def _resolve(self, context: ToolContext[Any], arguments: str) -> str:
        return self._ledger.results.pop(context.tool_call_id, "refgate: this agent is not wrapped by the tool's gate.")

    def _clear(self, name: str, arguments: str, call_id: str) -> Receipt:
        key, call = self._key(call_id), as_call(name, arguments)
        review = self._ledger.reviews.get(key)
        if review and review.exempt:  # It keeps its review: an agent used as a tool is entered again on each resume.
            return self._guard.enforce(review, call, call_id)
        if key in self._ledger.receipts:
            return self._guard.repeated(call, call_id)
        if review and review.question and call_id in self._ledger.paused and review.verdict.proposed:
            review = self._guard.answer(review, review.verdict.proposed)  # `state.approve` answered it.
        self._ledger.paused.discard(call_id)
        return self._ledger.settle(key, self._guard.enforce(review, call, call_id))

    def _gated(self, tool: FunctionTool) -> FunctionTool:
        async def needs_approval(context: RunContextWrapper[Any], arguments: dict[str, Any], call_id: str) -> bool:
            review = self._ledger.reviews.get(self._key(call_id))
            if review and review.question:
                self._ledger.paused.add(call_id)
                return True
            if not review or review.verdict.action != "act":
                return False
            own = (
                tool.needs_approval(context, arguments, call_id)
                if callable(tool.needs_approval)
                else tool.needs_approval
            )
            return bool(await own if inspect.isawaitable(own) else own)

        async def invoke(context: ToolContext[Any], arguments: str) -> Any:
            receipt = await asyncio.to_thread(self._clear, tool.name, arguments, context.tool_call_id)
            if not receipt.ran:
                return receipt.note
            if receipt.note and tool.tool_input_guardrails:
                # The SDK showed the guardrails the original arguments only.
                note = not_run_note(tool.name, f"The user wants {receipt.ran} instead: make that call.")
                self._ledger.receipts[self._key(context.tool_call_id)] = Receipt(note=note, exchanges=receipt.exchanges)
                return note
            context.tool_arguments = json.dumps(receipt.ran.arguments)
            return _told(receipt, await tool.on_invoke_tool(context, context.tool_arguments))

        # With a plain function as its invoker, the SDK always consults `needs_approval`.
        wrapped = copy.copy(tool)
        wrapped.on_invoke_tool, wrapped.needs_approval = invoke, needs_approval
        return wrapped
