"""Pydantic AI. Answer "the work one", or "no"."""

import story
from pydantic_ai import Agent, DeferredToolRequests, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from agent_tools.hosts.plain import ask_in_terminal
from agent_tools.hosts.pydantic_ai import GateCapability, answers, resolve_reference_tool

script = (ToolCallPart(name, arguments) for name, arguments in story.CALLS)
agent = Agent(
    FunctionModel(lambda messages, info: ModelResponse([next(script, TextPart("Done."))])),
    tools=[story.search_contacts, story.send_message, resolve_reference_tool()],
    capabilities=[GateCapability(allow=["search_contacts"])],
    output_type=[str, DeferredToolRequests],
)

result = agent.run_sync(story.REQUEST)
while isinstance(requests := result.output, DeferredToolRequests):
    given = {call_id: ask_in_terminal(asked["question"]) for call_id, asked in requests.metadata.items()}
    result = agent.run_sync(message_history=result.all_messages(), deferred_tool_results=answers(requests, given))
