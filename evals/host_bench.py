"""The time that each host adapter adds to a tool call, apart from the check itself."""

import asyncio
import json
import statistics
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any

from agent_tools.context import Call
from agent_tools.errors import MissingExtraError
from agent_tools.gate.gate import Gate
from agent_tools.gate.verdict import Option, Verdict

Run = Callable[[], Awaitable[object]]
_REQUEST = "text Sam Okafor that I'm ten minutes late"
_ARGUMENTS = {"to": "202-555-0114", "body": "Running ten minutes late"}
_WARM_UP = 3


class _InstantGate(Gate):
    def check(self, call: Any, **context: Any) -> Verdict:
        call = Call.model_validate(call)
        options = [Option(call=call, probability=1)]
        return Verdict(action="act", call=call, proposed=call, confidence=1, options=options, reason="Scripted.")


Tool = Callable[[str, str], str]
Host = Callable[[Tool, Gate | None], AbstractAsyncContextManager[Run]]


def _as_async(run: Callable[[], object]) -> Run:
    async def arun() -> object:
        return run()

    return arun


@asynccontextmanager
async def _plain(tool: Tool, gate: Gate | None) -> AsyncIterator[Run]:
    from agent_tools.hosts.plain import Conversation, gated

    function = gated(tool, gate=gate) if gate else tool

    def run() -> object:
        with Conversation([{"role": "user", "text": _REQUEST}]):
            return function(*_ARGUMENTS.values())

    yield _as_async(run)


@asynccontextmanager
async def _openai(tool: Tool, gate: Gate | None) -> AsyncIterator[Run]:
    from agent_tools.hosts.openai import GatedTools

    schema = {"type": "object", "properties": {name: {"type": "string"} for name in _ARGUMENTS}}
    text = json.dumps(_ARGUMENTS)
    call = {"id": "1", "function": {"name": tool.__name__, "arguments": text}}
    messages = [{"role": "user", "content": _REQUEST}, {"role": "assistant", "tool_calls": [call]}]
    definitions = [{"name": tool.__name__, "parameters": schema}]
    yield _as_async(
        lambda: GatedTools(definitions, [tool], gate=gate).run(messages) if gate else tool(*json.loads(text).values())
    )


@asynccontextmanager
async def _langchain(tool: Tool, gate: Gate | None) -> AsyncIterator[Run]:
    from agent_tools.hosts.langchain import GateMiddleware

    # isort: split
    from langchain.agents import create_agent
    from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage, HumanMessage
    from langgraph.checkpoint.memory import InMemorySaver

    class Model(GenericFakeChatModel):
        def bind_tools(self, *args: Any, **kwargs: Any) -> Any:
            return self

    call = {"id": "1", "name": tool.__name__, "args": _ARGUMENTS}
    replies = (reply for _ in iter(int, 1) for reply in (AIMessage("", tool_calls=[call]), AIMessage("Done.")))
    middleware = [GateMiddleware(gate=gate)] if gate else []
    agent = create_agent(Model(messages=replies), [tool], middleware=middleware, checkpointer=InMemorySaver())
    yield lambda: agent.ainvoke(
        {"messages": [HumanMessage(_REQUEST)]}, {"configurable": {"thread_id": uuid.uuid4().hex}}
    )


@asynccontextmanager
async def _agents(tool: Tool, gate: Gate | None) -> AsyncIterator[Run]:
    from agent_tools.hosts.agents import AgentGate

    # isort: split
    from agents import Agent, RunConfig, Runner, function_tool
    from agents.testing import ScriptedModel, assistant_message, function_call

    agent = Agent("bench", tools=[function_tool(tool)])

    def run() -> Awaitable[object]:
        model = ScriptedModel([[function_call(tool.__name__, _ARGUMENTS, call_id="1")], [assistant_message("Done.")]])
        config = RunConfig(model=model, tracing_disabled=True)
        return Runner.run(AgentGate(gate=gate).wrap(agent) if gate else agent, _REQUEST, run_config=config)

    yield run


@asynccontextmanager
async def _pydantic_ai(tool: Tool, gate: Gate | None) -> AsyncIterator[Run]:
    from agent_tools.hosts.pydantic_ai import GateCapability

    # isort: split
    from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    async def reply(messages: list[Any], info: object) -> ModelResponse:
        return ModelResponse([TextPart("Done.") if messages[1:] else ToolCallPart(tool.__name__, _ARGUMENTS)])

    agent = Agent(FunctionModel(reply), tools=[tool], capabilities=[GateCapability(gate=gate)] if gate else [])
    yield lambda: agent.run(_REQUEST)


@asynccontextmanager
async def _mcp(tool: Tool, gate: Gate | None) -> AsyncIterator[Run]:
    from agent_tools.hosts.mcp import Conversation, gate_tools

    # isort: split
    from mcp import Client
    from mcp.server.mcpserver import MCPServer

    server: MCPServer[Any] = MCPServer("bench", log_level=None)
    server.add_tool(tool)
    if gate:
        gate_tools(server, gate=gate, conversation=lambda ctx: Conversation([{"role": "user", "text": _REQUEST}]))
    async with Client(server) as client:
        yield lambda: client.call_tool(tool.__name__, _ARGUMENTS)


HOSTS: dict[str, Host] = {
    "plain": _plain,
    "openai": _openai,
    "langchain": _langchain,
    "agents": _agents,
    "pydantic-ai": _pydantic_ai,
    "mcp": _mcp,
}


async def _measure(name: str, calls: int) -> dict[str, Any]:
    sent: list[str] = []

    def send_message(to: str, body: str) -> str:
        """Send a text message."""
        sent.append(to)
        return "sent"

    times: tuple[list[float], list[float]] = [], []
    async with HOSTS[name](send_message, None) as bare, HOSTS[name](send_message, _InstantGate()) as gated:
        for _ in range(_WARM_UP + calls):  # In turns, so that load on the machine falls on both alike.
            for run, taken in zip((bare, gated), times, strict=True):
                start = time.perf_counter()
                await run()
                taken.append((time.perf_counter() - start) * 1000)
    if len(sent) != 2 * (_WARM_UP + calls):
        raise RuntimeError(f"{name}: the tool ran {len(sent)} times in {2 * (_WARM_UP + calls)} runs")
    without, with_gate = (taken[_WARM_UP:] for taken in times)
    return {
        "host": name,
        "calls": calls,
        "bare_ms": statistics.median(without),
        "gated_ms": statistics.median(with_gate),
        "added_ms": statistics.median(b - a for a, b in zip(without, with_gate, strict=True)),
    }


def measure_hosts(calls: int) -> list[dict[str, Any]]:
    """A row for each host: `host`, `calls`, and the medians `bare_ms`, `gated_ms` and `added_ms`.

    Each run is a scripted model making one call, with and without a gate that says "act" at once. A host whose extra
    is not installed gets the row `host`, `skipped`.
    """
    rows = []
    for name in HOSTS:
        try:
            rows.append(asyncio.run(_measure(name, calls)))
        except MissingExtraError as error:
            rows.append({"host": name, "skipped": str(error)})
    return rows
