"""refgate for LangChain and LangGraph."""

from agent_tools.errors import needs_extra

with needs_extra("langchain"):
    from agent_tools.hosts._langchain_middleware import GateMiddleware, GateState
    from agent_tools.hosts._langchain_tools import gated_tool, resolve_reference_tool

__all__ = ["GateMiddleware", "GateState", "gated_tool", "resolve_reference_tool"]
