"""LangChain. Answer "the work one", or "no"."""

import story
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from scripted_chat import ScriptedChat

from agent_tools.hosts.langchain import GateMiddleware, resolve_reference_tool
from agent_tools.hosts.plain import ask_in_terminal

agent = create_agent(
    ScriptedChat.making(story.CALLS),
    [story.search_contacts, story.send_message, resolve_reference_tool()],
    middleware=[GateMiddleware(allow=["search_contacts"])],
    checkpointer=InMemorySaver(),
)

config = {"configurable": {"thread_id": "1"}}
result = agent.invoke({"messages": [("user", story.REQUEST)]}, config)
while pauses := result.get("__interrupt__"):
    result = agent.invoke(Command(resume={p.id: ask_in_terminal(p.value["question"]) for p in pauses}), config)
