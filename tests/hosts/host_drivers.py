"""Each host, on its real library, behind one interface.

`play` has the model make each turn's calls and the user give `answers`. With `alter`, the paused call's recipient is
changed first. `resume_again` repeats the last resume from what was stored at the pause.
"""

import asyncio
import copy
import functools
import json

import httpx2
import openai
from agents import Agent, ModelBehaviorError, Runner, RunState, function_tool, set_tracing_disabled
from agents.testing import ScriptedModel, assistant_message, function_call
from host_story import CLIMBER, REQUEST, story_tools
from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command
from mcp import Client, MCPError
from mcp.server.mcpserver import MCPServer
from mcp.types import ElicitResult, InputRequiredResult
from pydantic_ai import Agent as PydanticAgent
from pydantic_ai import DeferredToolRequests
from pydantic_ai.messages import ModelMessagesTypeAdapter, ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel

from agent_tools.hosts.agents import AgentGate
from agent_tools.hosts.langchain import GateMiddleware, gated_tool
from agent_tools.hosts.mcp import gate_tools
from agent_tools.hosts.openai import GatedTools
from agent_tools.hosts.plain import Conversation, NotRun, gated
from agent_tools.hosts.pydantic_ai import GateCapability, answers

set_tracing_disabled(True)
STRANGER = "202-555-0199"


def altered(stored):
    return json.loads(json.dumps(stored).replace(CLIMBER, STRANGER))


class Host:
    def __init__(self, *turns, **options):
        turns = [turn if isinstance(turn, list) else [turn] for turn in turns]
        self.turns = [[(f"call_{t}_{n}", *copy.deepcopy(c)) for n, c in enumerate(cs)] for t, cs in enumerate(turns)]
        self.options = {"allow": ["search_contacts"], **options}
        self.sent, self.questions, self.told = [], [], []
        self.functions = story_tools(self.sent)

    def play(self, *given, alter=False):
        self.answers, self.alter = list(given), alter
        self.drive()
        assert not self.answers, "the user was asked less often than expected"
        return self

    def ask(self, question):
        self.questions.append(question)
        return self.answers.pop(0)

    def options_for(self, function):
        return {**self.options, "allow": [name for name in self.options["allow"] if name == function.__name__]}


class Plain(Host):
    def wrap(self, function, ask):
        return gated(function, ask=ask, **self.options_for(function))

    def drive(self):
        def ask(question):
            if self.alter:
                arguments["to"][0] = STRANGER
            return self.ask(question)

        functions = {function.__name__: self.wrap(function, ask) for function in self.functions}
        messages = [{"role": "user", "text": REQUEST}]
        with Conversation(messages):
            for _, name, arguments in (call for turn in self.turns for call in turn):
                try:
                    self.told.append(functions[name](**arguments))
                except NotRun as error:
                    self.told.append(str(error))
                messages.append({"role": "tool", "name": name, "text": self.told[-1]})


class PlainAsync(Plain):
    def wrap(self, function, ask):
        @functools.wraps(function)
        async def twin(*args, **kwargs):
            return function(*args, **kwargs)

        wrapped = super().wrap(twin, ask)
        return lambda **arguments: asyncio.run(wrapped(**arguments))


class OpenAI(Host):
    def reply(self, request):
        calls = [
            {"id": id_, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
            for id_, name, arguments in (self.turns.pop(0) if self.turns else [])
        ]
        assert all(m.keys() == {"role", "tool_call_id", "content"} for m in self.results(json.loads(request.content)))
        message = {"role": "assistant", "content": None if calls else "Done.", "tool_calls": calls or None}
        return httpx2.Response(200, json={"choices": [{"index": 0, "finish_reason": "stop", "message": message}]})

    def results(self, body):
        return [message for message in body["messages"] if message["role"] == "tool"]

    def step(self, messages, saved, answer=None):
        tools = GatedTools(self.tools, self.functions, saved=json.loads(json.dumps(saved)), **self.options)
        return self.run(tools, messages, answer), tools.save()

    def run(self, tools, messages, answer):
        return tools.run(messages, answer)

    def drive(self):
        client = openai.OpenAI(api_key="none", http_client=httpx2.Client(transport=httpx2.MockTransport(self.reply)))
        self.tools = [convert_to_openai_tool(function) for function in self.functions]
        messages, saved = [{"role": "user", "content": REQUEST}], None
        while True:
            reply = client.chat.completions.create(model="m", messages=messages, tools=self.tools).choices[0].message
            if not reply.tool_calls:
                return
            messages.append(reply)
            step, saved = self.step(messages, saved)
            while step.question:
                if self.alter:
                    messages[-1] = altered(reply.model_dump())
                self.paused = list(messages), saved
                step, saved = self.step(messages, saved, self.ask(step.question))
            messages += step.messages
            self.told += [message["content"] for message in step.messages]

    def resume_again(self, answer):
        self.step(*self.paused, answer)


class OpenAIAsync(OpenAI):
    def run(self, tools, messages, answer):
        return asyncio.run(tools.arun(messages, answer))


class ChatModel(GenericFakeChatModel):
    def bind_tools(self, tools, **_):
        return self


def chat_model(turns):
    replies = (AIMessage("", tool_calls=[{"id": i, "name": n, "args": a} for i, n, a in turn]) for turn in turns)
    return ChatModel(messages=iter([*replies, *["Done."] * 3]), disable_streaming=True)


class AlteringSaver(InMemorySaver):
    """Storage in which a paused call's recipient changes, once `alter` is set."""

    alter = False

    def get_tuple(self, config):
        found = super().get_tuple(config)
        if found and self.alter:
            self.alter, values = False, found.checkpoint["channel_values"]
            calls = [call for task in values.get("__pregel_tasks", []) for call in task.arg]
            for call in [*calls, *values["messages"][-1].tool_calls]:
                call["args"] = altered(call["args"])
            for held in values.get("refgate", {}).get("held", []):
                held.update(altered(held))
        return found


class LangChain(Host):
    config = property(lambda self: {"configurable": {"thread_id": "1"}})

    def build(self, saver):
        middleware = [GateMiddleware(**self.options)]
        return create_agent(chat_model(self.turns), self.functions, middleware=middleware, checkpointer=saver)

    def invoke(self, given, config):
        return self.agent.invoke(given, config)

    def question(self, result):
        self.pause = next(iter(result.get("__interrupt__", [])), None)
        return self.pause and self.pause.value["question"]

    def resumed(self, answer):
        return Command(resume={self.pause.id: answer} if self.pause else answer)

    def drive(self):
        self.agent = self.build(saver := AlteringSaver())
        result = self.invoke({"messages": [("user", REQUEST)]}, self.config)
        while question := self.question(result):
            self.paused = copy.deepcopy((saver.storage, saver.writes, saver.blobs))
            saver.alter = self.alter
            result = self.invoke(self.resumed(self.ask(question)), self.config)
        self.told = [message.text for message in result["messages"] if isinstance(message, ToolMessage)]

    def resume_again(self, answer):
        self.invoke(self.resumed(answer), self.config)
        saver = self.agent.checkpointer
        saver.storage, saver.writes, saver.blobs = self.paused
        self.invoke(self.resumed(answer), self.config)


class LangChainAsync(LangChain):
    def invoke(self, given, config):
        return asyncio.run(self.agent.ainvoke(given, config))


class LangChainChat(LangChain):
    def __init__(self, *turns, **options):
        super().__init__(*turns, ask="reply", **options)

    def question(self, result):
        assert "__interrupt__" not in result
        return text if (text := result["messages"][-1].text) != "Done." else None

    def resumed(self, answer):
        return {"messages": [("user", answer)]}


class LangChainChatAsync(LangChainChat, LangChainAsync):
    pass


class LangGraph(LangChain):
    def build(self, saver):
        model, graph = chat_model(self.turns), StateGraph(MessagesState)
        graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
        graph.add_node("tools", ToolNode([gated_tool(tool(f), **self.options_for(f)) for f in self.functions]))
        graph.add_edge(START, "model").add_edge("tools", "model").add_conditional_edges("model", tools_condition)
        return graph.compile(saver)


class LangGraphAsync(LangGraph, LangChainAsync):
    pass


def agents_model(turns):
    replies = [[function_call(name, arguments, call_id=id_) for id_, name, arguments in turn] for turn in turns]
    return ScriptedModel([*replies, *([assistant_message("Done.")] for _ in range(3))])


class Agents(Host):
    def build(self, saved=None):
        gate = AgentGate(saved=json.loads(json.dumps(saved)), **self.options)
        return gate, gate.wrap(Agent("a", model=self.model, tools=[function_tool(f) for f in self.functions]))

    async def resume(self, stored, saved, answer):
        gate, agent = self.build(saved)
        state = await RunState.from_json(agent, stored)
        item = next(item for item in state.get_interruptions() if gate.question(item))
        while question := await gate.answer(state, item, answer):
            answer = self.ask(question)
        return gate, await Runner.run(agent, state)

    async def adrive(self):
        self.model = agents_model(self.turns)
        gate, agent = self.build()
        result = await Runner.run(agent, REQUEST)
        while result.interruptions:
            stored = result.to_state().to_json()
            self.paused = altered(stored) if self.alter else stored, gate.save()
            gate, result = await self.resume(*self.paused, self.ask(gate.question(result.interruptions[0])))
        self.told = [item["output"] for item in result.to_input_list() if item.get("type") == "function_call_output"]

    def drive(self):
        try:
            asyncio.run(self.adrive())
        except ModelBehaviorError as error:  # The SDK notices an altered call before the gate does.
            self.told.append(f"not run: {error}")

    def resume_again(self, answer):
        asyncio.run(self.resume(*self.paused, answer))


def pydantic_model(turns):
    replies = iter([[ToolCallPart(name, arguments, id_) for id_, name, arguments in turn] for turn in turns])

    async def reply(messages, info):
        return ModelResponse(next(replies, [TextPart("Done.")]))

    return FunctionModel(reply)


class PydanticAI(Host):
    def build(self, **settings):
        settings = {"tools": self.functions, "capabilities": [GateCapability(**self.options)], **settings}
        self.agent = PydanticAgent(pydantic_model(self.turns), output_type=[str, DeferredToolRequests], **settings)
        return self

    def run(self, prompt=None, **resume):
        return asyncio.run(self.agent.run(prompt, **resume))

    def resume(self, stored, requests, given):
        history = ModelMessagesTypeAdapter.validate_json(json.dumps(stored))
        return self.run(message_history=history, deferred_tool_results=answers(requests, given))

    def drive(self):
        result = self.build().run(REQUEST)
        while isinstance(requests := result.output, DeferredToolRequests):
            stored = json.loads(result.all_messages_json())
            self.paused = altered(stored) if self.alter else stored, requests
            given = {call_id: self.ask(kept["question"]) for call_id, kept in requests.metadata.items()}
            result = self.resume(*self.paused, given)
        parts = (part for message in result.all_messages() for part in message.parts)
        self.told = [part.model_response_str() for part in parts if isinstance(part, ToolReturnPart)]

    def resume_again(self, answer):
        self.resume(*self.paused, dict.fromkeys(self.paused[1].metadata, answer))


class MCP(Host):
    mode = "2026-07-28"

    async def elicit(self, context, params):
        return ElicitResult(action="accept", content={"answer": self.ask(params.message)})

    async def retry(self, client, name, arguments, asked, answer):
        responses = dict.fromkeys(asked.input_requests, ElicitResult(action="accept", content={"answer": answer}))
        return await client.session.call_tool(
            name, arguments, input_responses=responses, request_state=asked.request_state, allow_input_required=True
        )

    async def call(self, client, name, arguments):
        result = await client.session.call_tool(name, arguments, allow_input_required=True)
        while isinstance(result, InputRequiredResult):
            self.paused = name, altered(arguments) if self.alter else arguments, result
            [request] = result.input_requests.values()
            try:
                result = await self.retry(client, *self.paused, self.ask(request.params.message))
            except MCPError as error:
                return f"not run: {error}"
        return "\n".join(part.text for part in result.content)

    async def adrive(self):
        self.server, messages = MCPServer("phone", log_level=None), [{"role": "user", "text": REQUEST}]
        for function in self.functions:
            self.server.add_tool(function)
        conversation = Conversation(messages)
        gate_tools(self.server, conversation=lambda ctx: conversation, **self.options)
        async with Client(self.server, mode=self.mode, elicitation_callback=self.elicit) as client:
            for _, name, arguments in (call for turn in self.turns for call in turn):
                self.told.append(await self.call(client, name, arguments))
                messages.append({"role": "tool", "name": name, "text": self.told[-1]})

    def drive(self):
        asyncio.run(self.adrive())

    def resume_again(self, answer):
        async def again():
            async with Client(self.server, mode=self.mode, elicitation_callback=self.elicit) as client:
                await self.retry(client, *self.paused, answer)

        asyncio.run(again())


class MCPLegacy(MCP):
    mode = "legacy"


PARALLEL = [LangChain, LangChainAsync, LangChainChat, OpenAI, OpenAIAsync, Agents, PydanticAI]
RESUMABLE = [*PARALLEL, LangGraph, LangGraphAsync, MCP]
# These three ask in the middle of the call, so they store nothing that could be resumed twice.
HOSTS = [*RESUMABLE, Plain, PlainAsync, MCPLegacy]
