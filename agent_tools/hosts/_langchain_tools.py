"""refgate as LangChain tools: the resolver, and a gate around one tool."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Unpack

from langchain_core.messages import ToolCall
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.prebuilt.tool_node import ToolNode, ToolRuntime

from agent_tools.hosts._langchain_interrupts import acarry_out, carry_out, once
from agent_tools.hosts._langchain_messages import as_call, as_tool, latest_calls, not_run, scene_of
from agent_tools.hosts.guard import Guard, GuardOptions
from agent_tools.hosts.resolving import DEFINITION, resolve_in
from agent_tools.hosts.review import KEY, Review
from agent_tools.resolve.api import load_resolver
from agent_tools.resolve.result import Resolver

_GATED = "refgate_gated"
_QUERY = DEFINITION.parameters["properties"]["query"]["description"]


def resolve_reference_tool(resolver: Resolver | str | Path | None = None) -> BaseTool:
    """The model passes a phrase. Entities come from the state's `entities`, and from earlier tool results."""
    chosen = load_resolver(resolver)

    def resolve(query: Annotated[str, _QUERY], runtime: ToolRuntime[Any, Any]) -> str:
        return resolve_in(scene_of(runtime.state), query, chosen)

    return StructuredTool.from_function(
        resolve, name=DEFINITION.name, description=DEFINITION.description, metadata={KEY: "resolver"}
    )


def _output(update: Any) -> Any:
    """What a `ToolNode` made of one call, as a tool would return it."""
    parts = update if isinstance(update, list) else [update]
    found = [item for part in parts for item in (part["messages"] if isinstance(part, dict) else [part])]
    return found[0] if len(found) == 1 else found


def gated_tool(tool: BaseTool | Callable[..., Any], **options: Unpack[GuardOptions]) -> BaseTool:
    """`tool` behind the gate, for a `ToolNode` in a graph with no middleware. `Guard` describes the options.

    A `ToolNode` matches answers to parallel interrupts by arrival, so only the first gated call of a model's turn goes
    ahead. The model is told to make the others again.
    """
    node = ToolNode([tool])
    [inner] = node.tools_by_name.values()
    guard, definition = Guard(**options), as_tool(inner)
    guard.expect_tools([inner.name])

    def begin(runtime: ToolRuntime[Any, Any], arguments: dict[str, Any]) -> tuple[ToolCall, Any]:
        call_id = runtime.tool_call_id or ""
        call = ToolCall(name=inner.name, args=arguments, id=call_id, type="tool_call")
        gated = {other.name for other in runtime.tools if _GATED in (other.metadata or {})}
        turn = latest_calls(runtime.state)
        if next((other["id"] for other in turn if other["name"] in gated), call_id) != call_id:
            return call, None
        return call, once(lambda: guard.check(as_call(call), scene_of(runtime.state, [definition]), call_id))

    def deferred(call: ToolCall) -> Any:
        return not_run(call, guard.stop(as_call(call), "Make this call again, on its own.", call["id"] or ""))

    def run(refgate_runtime: ToolRuntime[Any, Any], **arguments: Any) -> Any:
        call, checked = begin(refgate_runtime, arguments)
        if checked is None:
            return deferred(call)
        return carry_out(guard, Review.model_validate(checked.result()), call, lambda c: _output(node.invoke([c])))

    async def arun(refgate_runtime: ToolRuntime[Any, Any], **arguments: Any) -> Any:
        async def invoke(cleared: ToolCall) -> Any:
            return _output(await node.ainvoke([cleared]))

        call, checked = begin(refgate_runtime, arguments)
        if checked is None:
            return deferred(call)
        return await acarry_out(guard, Review.model_validate(await checked), call, invoke)

    return StructuredTool(
        name=inner.name,
        description=inner.description,
        args_schema=definition.parameters,
        func=run,
        coroutine=arun,
        return_direct=inner.return_direct,
        metadata={**(inner.metadata or {}), _GATED: True},
    )
