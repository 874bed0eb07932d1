import asyncio
import sys

import pytest
from host_story import CLIMBER, COLLEAGUE, CONTACTS, REQUEST, ScriptedGate, send, story_tools
from mcp import Client, StdioServerParameters
from mcp.server.mcpserver import Context, MCPServer
from mcp.types import ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult, ToolAnnotations

from agent_tools.hosts.mcp import create_server, gate_tools

# The number comes from nowhere, so the gate asks whatever its weights.
CHECK = {
    "call": {"name": "send_message", "arguments": {"to": CLIMBER, "body": "Running ten minutes late"}},
    "messages": [{"role": "user", "text": REQUEST}],
}


def user(*answers):
    remaining = list(answers)

    async def elicit(context, params):
        answer = remaining.pop(0)
        return ElicitResult(action="accept", content={"answer": answer}) if answer else ElicitResult(action="decline")

    return elicit


def call(server, name, arguments, **settings):
    async def session():
        async with Client(server, **settings) as client:
            return await client.call_tool(name, arguments)

    return asyncio.run(session())


def phone(**options):
    server = MCPServer("phone", log_level=None)
    gate_tools(server, **{"gate": ScriptedGate("torn"), **options})
    search, message = story_tools(sent := [])
    server.add_tool(search, annotations=ToolAnnotations(read_only_hint=True))
    server.add_tool(message)
    return server, sent


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_a_real_client_drives_the_command_over_stdio(mode, version):
    command = StdioServerParameters(command=sys.executable, args=["-m", "agent_tools.cli", "mcp"])
    entities = [{"id": contact["note"], "text": contact["name"]} for contact in CONTACTS]

    async def session():
        async with Client(command, mode=mode, elicitation_callback=user(f"use {COLLEAGUE}", None)) as client:
            assert client.protocol_version == version
            assert [tool.name for tool in (await client.list_tools()).tools] == ["resolve_reference", "check_action"]
            return [
                await client.call_tool("resolve_reference", {"query": "Sam Okafor", "entities": entities}),
                await client.call_tool("resolve_reference", {"query": " ", "entities": entities}),
                await client.call_tool("check_action", CHECK),
                await client.call_tool("check_action", CHECK),
            ]

    found, empty, chosen, declined = asyncio.run(session())
    assert found.structured_content["entities"] == ["climbing"] and not found.structured_content["ambiguous"]
    assert found.structured_content["probabilities"].keys() == {"climbing", "work"}
    assert empty.is_error and "query: is empty" in empty.content[0].text
    assert chosen.structured_content["action"] == "act"
    assert chosen.structured_content["call"]["arguments"]["to"] == COLLEAGUE
    assert declined.structured_content["action"] == "refuse" and declined.structured_content["call"] is None


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_a_client_that_cannot_ask_gets_the_question(mode):
    server, sent = phone()
    held = call(server, *send(), mode=mode)
    assert held.is_error and "Lindqvist" in held.content[0].text and not sent
    assert not call(server, "search_contacts", {"name": "Sam"}, mode=mode).is_error
    asked = {**CHECK, "call": dict(zip(("name", "arguments"), send(), strict=True))}
    line = call(create_server(gate=ScriptedGate("torn")), "check_action", asked, mode=mode).structured_content
    assert line["action"] == "ask" and line["call"] is None and "Lindqvist" in line["question"]


def test_a_misspelt_name_in_allow_stops_every_call():
    server, sent = phone(allow=["serch"], gate=ScriptedGate("sure"))
    assert "no tool named serch" in call(server, *send()).content[0].text and not sent


def test_a_gated_tool_can_ask_its_own_question():
    server = MCPServer("phone", log_level=None)
    gate_tools(server, gate=(gate := ScriptedGate("torn")))

    @server.tool()
    def send_message(to: list[str], body: str, ctx: Context) -> str | InputRequiredResult:
        if ctx.request_state is None:
            assert ctx.input_responses is None
            form = ElicitRequestFormParams(message="Which SIM?", requested_schema={"type": "object", "properties": {}})
            return InputRequiredResult(input_requests={"sim": ElicitRequest(params=form)}, request_state="asked")
        return f"{to[0]} {ctx.request_state} {ctx.input_responses['sim'].content['answer']}"

    result = call(server, *send(), elicitation_callback=user("the work one", "second"))
    assert result.content[-1].text == f"{COLLEAGUE} asked second" and len(gate.scored) == 1
