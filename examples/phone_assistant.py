"""A phone assistant that resolves "that one" on screen, in the conversation and in the background, then acts.

A script picks the tool for each request. What the tool acts on comes from refgate.
"""

import json

from langchain.agents import create_agent
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from scripted_chat import ScriptedChat

from agent_tools.hosts.langchain import GateMiddleware, resolve_reference_tool
from agent_tools.hosts.plain import ask_in_terminal

ROWS = [("Front desk", "202-555-0101"), ("Billing", "202-555-0145"), ("After hours", "202-555-0177")]
SCREEN_TEXT = [{"text": label, "box": [20, 60 * n, 180, 60 * n + 30]} for n, (label, _) in enumerate(ROWS)]
ENTITIES = [
    *(
        {"id": f"row{n}", "type": "phone_number", "text": number, "box": [220, 60 * n, 380, 60 * n + 30]}
        for n, (_, number) in enumerate(ROWS)
    ),
    {"id": "alarm", "type": "alarm", "origin": "background", "text": "Wake up", "properties": {"status": "ringing"}},
]
PLAN = {
    "call the bottom number": ("call", "number"),
    "find pharmacies near me": ("find_pharmacies", None),
    "take me to the one on Elm Street": ("navigate", "place"),
    "stop the alarm": ("stop_alarm", "name"),
}


def find_pharmacies() -> list[dict]:
    """Find pharmacies nearby."""
    return [{"name": "Corner Drug", "address": "12 Oak Avenue"}, {"name": "Wellway", "address": "480 Elm Street"}]


def call(number: str) -> str:
    """Call a phone number."""
    return f"calling {number}"


def navigate(place: str) -> str:
    """Start directions to a place."""
    return f"directions to {place}"


def stop_alarm(name: str) -> str:
    """Stop a ringing alarm."""
    return f"stopped {name}"


class Planner(ScriptedChat):
    def _generate(self, messages, *args, **kwargs):
        request, last = next(m.text for m in reversed(messages) if m.type == "human"), messages[-1]
        (tool, argument), reply = PLAN[request], AIMessage(last.text)
        if last.type == "human":
            tool, arguments = ("resolve_reference", {"query": request}) if argument else (tool, {})
            reply = AIMessage("", tool_calls=[{"id": str(len(messages)), "name": tool, "args": arguments}])
        elif last.name == "resolve_reference":
            found = json.loads(last.text)
            reply = AIMessage(found.get("question", "I can't tell what you mean."))
            if len(found["entities"]) == 1:
                arguments = {argument: found["entities"][0]["text"]}
                reply = AIMessage("", tool_calls=[{"id": str(len(messages)), "name": tool, "args": arguments}])
        return ChatResult(generations=[ChatGeneration(message=reply)])


agent = create_agent(
    Planner.making([]),
    [find_pharmacies, call, navigate, stop_alarm, resolve_reference_tool()],
    middleware=[GateMiddleware(allow=["find_pharmacies"])],
    checkpointer=InMemorySaver(),
)
config = {"configurable": {"thread_id": "1"}}
for said in PLAN:
    print(f"user:  {said}")
    result = agent.invoke({"messages": [("user", said)], "entities": ENTITIES, "screen_text": SCREEN_TEXT}, config)
    while pauses := result.get("__interrupt__"):
        result = agent.invoke(Command(resume=ask_in_terminal(pauses[0].value["question"])), config)
    print(f"phone: {result['messages'][-1].text}")
