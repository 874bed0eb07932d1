"""The story in the README, through `create_agent`, with the shipped weights."""

import asyncio
import json

import pytest
from host_drivers import chat_model
from host_story import CLIMBER, COLLEAGUE, CONTACTS, REQUEST, SEARCH
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from agent_tools.hosts.langchain import GateMiddleware, resolve_reference_tool

SEND = ("send_message", {"to": CLIMBER, "body": "Running ten minutes late"})


@pytest.fixture(params=["sync", "async"])
def start(request):
    def start(said, *calls):
        ran = []

        @tool
        def search_contacts(name: str) -> list[dict]:
            """Search the user's contacts."""
            return CONTACTS

        @tool
        def send_message(to: str, body: str) -> str:
            """Send a text message to a phone number."""
            ran.append(to)
            return "sent"

        @tool
        def delete_file(path: str) -> str:
            """Delete a file."""
            ran.append(path)
            return "deleted"

        agent = create_agent(
            chat_model([[(str(n), *call)] for n, call in enumerate(calls)]),
            [search_contacts, send_message, delete_file, resolve_reference_tool()],
            middleware=[GateMiddleware(allow=["search_contacts"])],
            checkpointer=InMemorySaver(),
        )

        def invoke(given):
            config = {"configurable": {"thread_id": "1"}}
            return agent.invoke(given, config) if request.param == "sync" else asyncio.run(agent.ainvoke(given, config))

        return invoke({"messages": [("user", said)]}), lambda answer: invoke(Command(resume=answer)), ran

    return start


def test_the_work_one_gets_the_message_once(start):
    paused, resume, ran = start(REQUEST, SEARCH, SEND)
    question = paused["__interrupt__"][0].value["question"]
    assert "Sam Okafor" in question and "Sam Lindqvist" in question and not ran
    told = resume("the work one")["messages"][-2].text
    assert ran == [COLLEAGUE]
    assert COLLEAGUE in told and told.endswith("sent")


def test_no_runs_nothing(start):
    _, resume, ran = start(REQUEST, SEARCH, SEND)
    assert "was not run" in resume("no")["messages"][-2].text
    assert not ran


def test_resolving_first_does_not_hide_the_other_sam(start):
    paused, _, ran = start(REQUEST, SEARCH, ("resolve_reference", {"query": "Okafor"}), SEND)
    assert [entity["text"] for entity in json.loads(paused["messages"][-2].text)["entities"]] == ["Sam Okafor"]
    assert "Sam Lindqvist" in paused["__interrupt__"][0].value["question"] and not ran


def test_a_full_name_needs_no_question(start):
    result, _, ran = start("text Sam Okafor that I'm running ten minutes late", SEARCH, SEND)
    assert "__interrupt__" not in result and ran == [CLIMBER]


def test_deleting_a_file_by_name_needs_no_question(start):
    result, _, ran = start("delete old_notes.txt", ("delete_file", {"path": "old_notes.txt"}))
    assert "__interrupt__" not in result and ran == ["old_notes.txt"]
