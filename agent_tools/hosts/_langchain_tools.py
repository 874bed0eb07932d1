"""refgate as LangChain tools: the resolver, and a gate around one tool."""

from pathlib import Path
from typing import Annotated, Any

from langchain_core.tools import BaseTool, StructuredTool
from langgraph.prebuilt.tool_node import ToolRuntime

from agent_tools.hosts._langchain_messages import KEY, scene_of
from agent_tools.hosts.resolving import DEFINITION, resolve_in
from agent_tools.resolve.api import load_resolver
from agent_tools.resolve.result import Resolver

_QUERY = DEFINITION.parameters["properties"]["query"]["description"]


def resolve_reference_tool(resolver: Resolver | str | Path | None = None) -> BaseTool:
    """The model passes a phrase. Entities come from the state's `entities`, and from earlier tool results."""
    chosen = load_resolver(resolver)

    def resolve(query: Annotated[str, _QUERY], runtime: ToolRuntime[Any, Any]) -> str:
        return resolve_in(scene_of(runtime.state), query, chosen)

    return StructuredTool.from_function(
        resolve, name=DEFINITION.name, description=DEFINITION.description, metadata={KEY: "resolver"}
    )
