"""A worker: `postgres_worker.py DSN` starts the conversation and waits to be killed; with an answer, it resumes."""

import sys

import psycopg
from host_story import REQUEST, ScriptedGate, send
from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.types import Command

from agent_tools.hosts.langchain import GateMiddleware

dsn, *answer = sys.argv[1:]
database = psycopg.connect(dsn, autocommit=True)


class Model(GenericFakeChatModel):
    def bind_tools(self, tools, **_):
        return self


class SharedClaims:
    def claim(self, review_id):
        return database.execute("INSERT INTO claims VALUES (%s) ON CONFLICT DO NOTHING", [review_id]).rowcount == 1

    def release(self, review_id):
        database.execute("DELETE FROM claims WHERE id = %s", [review_id])


def send_message(to: list[str], body: str) -> str:
    """Send a text message."""
    database.execute("INSERT INTO sent VALUES (%s)", to)
    print("inside the tool", flush=True)
    sys.stdin.readline()
    return "sent"


with PostgresSaver.from_conn_string(dsn) as saver:
    saver.setup()
    proposal = AIMessage("", tool_calls=[{"id": "1", "name": "send_message", "args": send()[1]}])
    gate = ScriptedGate("sure" if answer else "torn")
    agent = create_agent(
        Model(messages=iter(["Done." if answer else proposal])),
        [send_message],
        middleware=[GateMiddleware(gate=gate, claims=SharedClaims())],
        checkpointer=saver,
    )
    config = {"configurable": {"thread_id": "1"}}
    if answer:
        print(agent.invoke(Command(resume=answer[0]), config, durability="sync")["messages"][-2].text)
    else:
        paused = agent.invoke({"messages": [("user", REQUEST)]}, config, durability="sync")
        print(paused["__interrupt__"][0].value["question"], flush=True)
        sys.stdin.readline()
