"""The OpenAI Agents SDK. Answer "the work one", or "no"."""

import asyncio

import story
from agents import Agent, Runner, function_tool, set_tracing_disabled
from agents.testing import ScriptedModel, assistant_message, function_call

from agent_tools.hosts.agents import AgentGate
from agent_tools.hosts.plain import ask_in_terminal

set_tracing_disabled(True)
script = [[function_call(name, arguments, call_id=name)] for name, arguments in story.CALLS]
model = ScriptedModel([*script, [assistant_message("Done.")]])


async def main():
    gate = AgentGate(allow=["search_contacts"])
    tools = [function_tool(story.search_contacts), function_tool(story.send_message), gate.resolve_reference_tool()]
    agent = gate.wrap(Agent("assistant", model=model, tools=tools))
    result = await Runner.run(agent, story.REQUEST)
    while result.interruptions:
        state = result.to_state()
        for item in result.interruptions:
            while question := gate.question(item):
                await gate.answer(state, item, ask_in_terminal(question))
        result = await Runner.run(agent, state)


asyncio.run(main())
