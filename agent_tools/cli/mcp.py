"""`refgate mcp`."""

from agent_tools.cli.options import LlmName, ResolverFolder, named_llm


def mcp(resolver: ResolverFolder = None, llm: LlmName = None) -> None:
    """Serve resolve_reference and check_action to an MCP client, over stdio."""
    from agent_tools.gate.gate import Gate
    from agent_tools.hosts.mcp import create_server

    create_server(gate=Gate(resolver=resolver, llm=named_llm(llm))).run("stdio")
