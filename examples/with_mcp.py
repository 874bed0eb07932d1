"""Your own MCP server, and a client that can ask. Answer "the work one", or "no"."""

import asyncio

import story
from mcp import Client
from mcp.server.mcpserver import MCPServer
from mcp.types import ElicitResult

from agent_tools.hosts.mcp import Conversation, gate_tools
from agent_tools.hosts.plain import ask_in_terminal

# MCP does not show a server the conversation. This application runs both ends, so it can.
messages = [{"role": "user", "text": story.REQUEST}]
conversation = Conversation(messages)

server = MCPServer("phone", log_level="WARNING")
server.add_tool(story.search_contacts)
server.add_tool(story.send_message)
gate_tools(server, allow=["search_contacts"], conversation=lambda ctx: conversation)


async def ask(context, request):
    return ElicitResult(action="accept", content={"answer": await asyncio.to_thread(ask_in_terminal, request.message)})


async def main():
    async with Client(server, elicitation_callback=ask) as client:
        for name, arguments in story.CALLS:
            result = await client.call_tool(name, arguments)
            # A list comes as a block of text for each item. Its structured form keeps the records together.
            content = result.structured_content or result.content[-1].text
            messages.append({"role": "tool", "name": name, "content": content})


asyncio.run(main())
