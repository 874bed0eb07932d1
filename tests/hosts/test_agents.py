import asyncio
import json

import pytest
from agents import Agent, Runner, ToolGuardrailFunctionOutput, WebSearchTool, function_tool, tool_input_guardrail
from host_drivers import agents_model
from host_story import CLIMBER, COLLEAGUE, REQUEST, SEARCH, ScriptedGate, send, story_tools

from agent_tools import InputError
from agent_tools.hosts.agents import AgentGate


def build(gate, calls, *extra, **settings):
    search, message = story_tools(sent := [])
    model = agents_model([[(f"call_{n}", *call)] for n, call in enumerate(calls)])
    tools = [function_tool(search), function_tool(message, **settings), *extra]
    return gate.wrap(Agent("phone", model=model, tools=tools)), sent


def run(agent, given=REQUEST):
    return asyncio.run(Runner.run(agent, given))


def outputs(result):
    return [item["output"] for item in result.to_input_list() if item.get("type") == "function_call_output"]


def answered(gate, result, answer):
    state = result.to_state()
    assert asyncio.run(gate.answer(state, result.interruptions[0], answer)) is None
    return state


def test_a_stock_approval_runs_that_call_alone():
    agent, sent = build(AgentGate(gate=ScriptedGate("torn")), [send(), send("555")])
    paused = run(agent)
    (state := paused.to_state()).approve(paused.interruptions[0], always_approve=True)
    run(agent, state)
    assert sent == [CLIMBER]


def test_a_stock_rejection_counts_as_a_no():
    agent, sent = build(gate := AgentGate(gate=ScriptedGate("torn", "sure")), [send(), send(body="Late!")])
    paused = run(agent)
    (state := paused.to_state()).reject(paused.interruptions[0])
    assert "just turned down" in gate.question(run(agent, state).interruptions[0]) and not sent


def test_a_tools_own_approval_still_applies():
    agent, sent = build(gate := AgentGate(gate=ScriptedGate("sure")), [send()], needs_approval=True)
    paused = run(agent)
    assert not sent and gate.question(paused.interruptions[0]) is None
    (state := paused.to_state()).approve(paused.interruptions[0])
    run(agent, state)
    assert sent == [CLIMBER]


def test_a_changed_call_does_not_slip_past_input_guardrails():
    guardrail = tool_input_guardrail(lambda data: ToolGuardrailFunctionOutput.allow())
    agent, sent = build(gate := AgentGate(gate=ScriptedGate("torn")), [send()], tool_input_guardrails=[guardrail])
    assert COLLEAGUE in outputs(run(agent, answered(gate, run(agent), "the work one")))[0] and not sent


def test_arguments_that_validation_would_change_do_not_pause():
    @function_tool(strict_mode=False)
    def set_volume(level: float, fade: bool = False) -> str:
        return f"{level} {fade}"

    agent, _ = build(AgentGate(gate=ScriptedGate("sure")), [("set_volume", {"level": 1})], set_volume)
    assert outputs(run(agent)) == ["1.0 False"]


def test_broken_arguments_never_run():
    agent, sent = build(AgentGate(gate=ScriptedGate("sure")), [("send_message", '{"to": [')])
    if (result := run(agent)).interruptions:
        (state := result.to_state()).approve(result.interruptions[0])
        result = run(agent, state)
    assert "was not run" in outputs(result)[0] and not sent


def test_a_question_from_an_agent_used_as_a_tool():
    gate = AgentGate(gate=ScriptedGate("torn"), allow=["delegate"])
    child, sent = build(gate, [send()])
    model = agents_model([[("outer", "delegate", {"input": REQUEST})]])
    parent = gate.wrap(Agent("boss", model=model, tools=[child.as_tool("delegate", "Sends messages.")]))
    assert run(parent, answered(gate, run(parent), "the work one")).final_output == "Done."
    assert sent == [COLLEAGUE]


def test_streaming_and_the_resolver():
    gate = AgentGate(gate=ScriptedGate("torn"), allow=["search_contacts"])
    calls = [SEARCH, ("resolve_reference", {"query": "Sam Okafor"}), send()]
    agent, sent = build(gate, calls, gate.resolve_reference_tool())

    async def stream():
        async for _ in (result := Runner.run_streamed(agent, REQUEST)).stream_events():
            assert not sent
        return result

    result = asyncio.run(stream())
    assert json.loads(outputs(result)[1])["entities"][0]["text"] == "Sam Okafor"
    assert "Lindqvist" in gate.question(result.interruptions[0])


def test_tools_that_cannot_be_gated_are_an_error():
    with pytest.raises(InputError, match="web_search is not a function tool"):
        AgentGate().wrap(Agent("a", tools=[WebSearchTool()]))
    with pytest.raises(InputError, match="wrap b before"):
        AgentGate().wrap(Agent("a", handoffs=[Agent("b", tools=[WebSearchTool()])]))
