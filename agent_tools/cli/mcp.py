"""`refgate mcp`."""

from agent_tools.cli.options import LlmName, ResolverFolder, named_llm
from agent_tools.gate.gate import Gate


def mcp(resolver: ResolverFolder = None, llm: LlmName = None) -> None:
    from agent_tools.hosts.mcp import create_server

    create_server(gate=Gate(resolver=resolver, llm=named_llm(llm))).run("stdio")
