"""The decorator, the OpenAI loop and what they share."""

import asyncio
import io
import json
import sys
from datetime import date
from functools import partial
from importlib import import_module

import pytest
from host_story import CLIMBER, COLLEAGUE, REQUEST, ScriptedGate, send, story_tools
from pydantic import validate_call

from agent_tools import Call, InputError
from agent_tools.errors import MissingExtraError
from agent_tools.hosts.claims import MemoryClaims
from agent_tools.hosts.openai import RESOLVE_REFERENCE, GatedTools
from agent_tools.hosts.plain import Conversation, NotRun, gated


def test_the_terminal_prompt_reads_a_line_and_takes_the_end_of_input_as_no(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("the work one\n"))
    send_message = gated(story_tools(sent := [])[1], gate=ScriptedGate("torn"))
    send_message([CLIMBER], "Late")
    with pytest.raises(NotRun, match="declined"):
        send_message([CLIMBER], "Late")
    assert sent == [COLLEAGUE] and "Lindqvist" in capsys.readouterr().err


def test_a_method_keeps_its_objects_and_an_edit_is_converted():
    class Diary:
        @gated(gate=ScriptedGate("torn"), ask=lambda question: edited)
        def book(self, day: date, room: io.StringIO, /, *, to=("a",), copy: int = 1):
            booked.append((day, room, copy))

    booked, room = [], io.StringIO()
    edited = Call(name="book", arguments={"day": "2027-03-02", "room": str(room)})
    assert "2027-03-02" in Diary().book(date(2027, 3, 1), room, to=["b"], copy=3)
    assert booked == [(date(2027, 3, 2), room, 1)]


def test_concurrent_tasks_keep_their_own_conversations():
    async def ask(question):
        return "Lindqvist"

    @gated(gate=(gate := ScriptedGate("torn")), ask=ask)
    async def send_message(to: list[str], body: str):
        return body

    async def converse(n):
        with Conversation([{"role": "user", "text": str(n)}]):
            await asyncio.sleep(0)
            return await send_message([CLIMBER], str(n))

    async def everyone():
        return await asyncio.gather(*map(converse, range(20)))

    assert [told.rsplit("\n")[-1] for told in asyncio.run(everyone())] == list(map(str, range(20)))
    assert all([m.text for m in seen.messages] == [seen.call.arguments["body"]] for seen in gate.scored)
    with pytest.raises(InputError, match="must be async"):
        gated(story_tools([])[1], ask=ask)


def test_only_a_function_can_be_decorated():
    with pytest.raises(InputError, match="expected a function, not a partial"):
        gated(partial(print))


def reply(*calls):
    made = [{"id": str(n), "function": {"name": name, "arguments": text}} for n, (name, text) in enumerate(calls)]
    return {"role": "assistant", "tool_calls": made}


def test_the_loop_answers_every_call_whatever_goes_wrong():
    def crash():
        raise OSError("no signal")

    definitions = [{"name": "send_message"}, {"name": "crash"}, RESOLVE_REFERENCE]
    tools = GatedTools(definitions, [*story_tools(sent := []), crash], gate=ScriptedGate("sure"))
    calls = [("send_message", '{"to'), ("search_contacts", "{}"), ("crash", ""), ("resolve_reference", '{"query": ""}')]
    told = [message["content"] for message in tools.run([reply(*calls)]).messages]
    for text, expected in zip(told, ["not valid JSON", "no tool named", "no signal", "is empty"], strict=True):
        assert expected in text
    assert not sent


def test_the_loop_copes_with_a_server_that_reuses_call_ids_but_repeats_no_call():
    tools = GatedTools([{"name": "send_message"}], story_tools(sent := []), gate=ScriptedGate("sure"))
    messages = [{"role": "user", "content": REQUEST}]
    for to in (CLIMBER, COLLEAGUE):
        messages.append(reply(("send_message", json.dumps(send(to)[1]))))
        step = tools.run(messages)
        assert "not repeated" in tools.run(messages).messages[0]["content"]
        messages += step.messages
    assert sent == [CLIMBER, COLLEAGUE]


def test_validate_call_gives_a_function_of_the_loop_its_types():
    @validate_call
    def free(day: date):
        return {day: day.weekday()}

    tools = GatedTools([{"name": "free"}], [free], allow=["free"])
    step = tools.run([reply(("free", '{"day": "2027-01-08"}'))], now=date(2027, 1, 4))
    assert step.messages[0]["content"] == '{"2027-01-08": 4}'


def test_an_answer_whose_question_was_lost_runs_nothing():
    tools = GatedTools([{"name": "send_message"}], story_tools(sent := []), gate=ScriptedGate("sure"))
    step = tools.run([reply(("send_message", json.dumps(send()[1])))], "no")
    assert "no verdict" in step.messages[0]["content"] and not sent


def test_slips_in_the_loop_are_explained():
    with pytest.raises(InputError, match="pass a dict of functions"):
        GatedTools([{"name": "print"}], [partial(print)])
    tools = GatedTools([{"name": "print"}], [print])
    with pytest.raises(InputError, match="pass the same messages again"):
        tools.run([reply(("print", "")), {"role": "assistant", "content": "Go ahead?"}], "yes")
    with pytest.raises(InputError, match="the whole conversation"):
        tools.run(reply(("print", "")))
    with pytest.raises(InputError, match="now: "):
        tools.run([reply(("print", ""))], now="soon")


def test_memory_claims_forget_the_oldest():
    claims = MemoryClaims(size=2)
    assert [claims.claim(name) for name in "aabcba"] == [True, False, True, True, False, True]


@pytest.mark.parametrize(("module", "extra"), [("agents", "agents"), ("pydantic_ai", "pydantic-ai")])
def test_a_missing_extra_is_named(module, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delitem(sys.modules, f"agent_tools.hosts.{module}", raising=False)
    with pytest.raises(MissingExtraError, match=rf"\[{extra}\]"):
        import_module(f"agent_tools.hosts.{module}")
