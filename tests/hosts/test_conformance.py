"""Promise 1 in every host: a call runs only on an act verdict for exactly that call, and once."""

import asyncio
import logging

import pytest
from host_drivers import HOSTS, PARALLEL, RESUMABLE, LangChainChatAsync, MCPLegacy, PydanticAI
from host_story import CLIMBER, COLLEAGUE, REQUEST, SEARCH, ScriptedGate, send

from agent_tools import Gate, Rule
from agent_tools.resolve.records import conversation_entities

every_host = pytest.mark.parametrize("host", HOSTS)


@every_host
def test_act(host):
    run = host(SEARCH, send(), gate=(gate := ScriptedGate("sure"))).play()
    assert run.sent == [CLIMBER] and "refgate" not in run.told[-1]
    [seen] = gate.scored
    assert [message.text for message in seen.messages if message.role == "user"] == [REQUEST]
    assert {"Sam Okafor", "Sam Lindqvist"} <= {entity.text for entity in conversation_entities(seen.messages)}
    assert seen.tool.parameters["properties"].keys() == {"to", "body"}


@every_host
def test_ask_then_another_option(host):
    run = host(send(), gate=ScriptedGate("torn")).play("the work one")
    assert "Sam Okafor" in run.questions[0] and "Sam Lindqvist" in run.questions[0]
    assert run.sent == [COLLEAGUE]
    assert COLLEAGUE in run.told[-1] and "in place of your call" in run.told[-1] and "sent" in run.told[-1]


@every_host
def test_ask_then_no(host):
    run = host(send(), gate=ScriptedGate("torn")).play("no")
    assert not run.sent and "was not run" in run.told[-1] and "declined" in run.told[-1]


@pytest.mark.parametrize("host", [*HOSTS, LangChainChatAsync])
def test_an_unclear_answer_is_asked_again(host):
    assert host(send(), gate=ScriptedGate("torn")).play("hmm, wait", "the work one").sent == [COLLEAGUE]


@every_host
def test_three_unclear_answers_refuse(host):
    run = host(send(), gate=ScriptedGate("torn")).play(*["hmm, wait"] * 3)
    assert not run.sent and "not understood" in run.told[-1]


@every_host
def test_refuse(host):
    run = host(send(), gate=ScriptedGate("sure"), rules=[lambda call: "quiet hours"]).play()
    assert not run.sent and "quiet hours" in run.told[-1] and "Do not retry" in run.told[-1]


# Pydantic AI validates a call itself, before the gate sees it.
@pytest.mark.parametrize("host", [host for host in HOSTS if host is not PydanticAI])
def test_the_model_is_told_to_correct_a_call_that_does_not_fit_the_schema(host):
    run = host(send(body=5), send(), gate=ScriptedGate("sure")).play()
    assert "Correct the call" in run.told[0] and run.sent == [CLIMBER]


@every_host
def test_rules_bind_an_allowed_tool(host):
    run = host(SEARCH, rules=[Rule(lambda call: "contacts are locked", tools="search_contacts")]).play()
    assert "contacts are locked" in run.told[-1] and CLIMBER not in run.told[-1]


@every_host
def test_rules_bind_the_users_answer(host):
    rule = Rule(lambda call: call.arguments["to"] == [CLIMBER] or "not on the list")
    run = host(send(), gate=ScriptedGate("torn"), rules=[rule]).play("the work one")
    assert not run.sent and "not on the list" in run.told[-1]


@every_host
def test_a_scorer_that_fails_asks(host, monkeypatch):
    def broken(*_):
        raise TimeoutError("no reply")

    monkeypatch.setattr("agent_tools.gate.gate.load_weighing", broken)
    verdicts = []
    run = host(SEARCH, send(), on_verdict=verdicts.append).play("no")
    assert not run.sent and [verdict.action for verdict in verdicts] == ["act", "ask", "refuse"]
    assert "TimeoutError" in verdicts[1].reason


@every_host
def test_a_check_that_raises_refuses(host):
    class Raising(Gate):
        def check(self, call, **context):
            raise OSError("disk full")

    run = host(send(), gate=Raising()).play()
    assert not run.sent and "disk full" in run.told[-1]


@every_host
def test_a_scorer_that_changes_its_mind_is_not_consulted(host):
    run = host(send(), gate=(gate := ScriptedGate("torn", "sure"))).play("no")
    assert not run.sent and len(gate.scored) == 1


@every_host
def test_an_answer_is_read_once(host):
    class Wavering(ScriptedGate):
        heard = False

        def answer(self, verdict, answer):
            answer, self.heard = "the work one" if self.heard and answer == "hmm, wait" else answer, True
            return super().answer(verdict, answer)

    assert not host(send(), gate=Wavering("torn")).play("hmm, wait", "no").sent


@pytest.mark.parametrize("host", [host for host in HOSTS if host is not MCPLegacy])
def test_arguments_altered_after_the_verdict(host):
    run = host(send(), gate=ScriptedGate("torn")).play("Okafor", alter=True)
    assert not run.sent and "not run" in run.told[-1]


@pytest.mark.parametrize("host", RESUMABLE)
@pytest.mark.parametrize(("first", "sent"), [("the work one", [COLLEAGUE]), ("no", [])])
def test_a_second_resume_runs_nothing(host, first, sent):
    run = host(send(), gate=ScriptedGate("torn")).play(first)
    run.resume_again("Okafor")
    assert run.sent == sent


@every_host
def test_a_declined_call_cannot_come_back_reworded(host):
    run = host(send(), send(body="Late!"), gate=(gate := ScriptedGate("torn", "sure"))).play("no", "no")
    assert not run.sent and "just turned down" in run.questions[1]
    spoken = [(m.role, m.text) for m in gate.scored[1].messages if m.text and m.role != "tool"]
    assert spoken == [("user", REQUEST), ("assistant", run.questions[0]), ("user", "no")]


@every_host
def test_a_replaced_call_cannot_come_back(host):
    run = host(send(), send(body="Late!"), gate=(gate := ScriptedGate("torn", "sure"))).play("the work one", "no")
    assert run.sent == [COLLEAGUE]
    assert [call.arguments["to"] for m in gate.scored[1].messages for call in m.tool_calls] == [[COLLEAGUE]]


@pytest.mark.parametrize("host", PARALLEL)
def test_parallel_calls_each_get_their_own_answer(host):
    calls = [send(body="one"), SEARCH, send(body="two"), send("202-555-0100")]
    run = host(calls, gate=ScriptedGate("torn"))
    answers = {"one": "no", "two": "the work one", "Running late": "no"}
    run.ask = lambda question: next(answer for body, answer in answers.items() if f'"{body}"' in question)
    assert run.play().sent == [COLLEAGUE] and len(run.told) == 4


@pytest.mark.parametrize("host", PARALLEL)
def test_the_same_call_twice_at_once_is_asked_about(host):
    assert host([send(), send()], gate=ScriptedGate("sure")).play("no").sent == [CLIMBER]


@pytest.mark.parametrize("host", PARALLEL)
def test_a_misspelt_name_in_allow_is_an_error(host):
    with pytest.raises(ValueError, match="no tool named serch"):
        host(send(), allow=["serch"]).play()


@every_host
def test_scoring_stays_off_the_event_loop_and_the_log_holds_no_user_text(host, caplog):
    loops = []

    def note_loop(verdict):
        loops.append(asyncio._get_running_loop())

    with caplog.at_level(logging.INFO, "refgate.hosts"):
        host(send(), gate=ScriptedGate("torn"), on_verdict=note_loop).play("the work one")
    assert loops == [None, None]
    lines = [record.getMessage() for record in caplog.records if record.name == "refgate.hosts"]
    assert [line.split()[:2] for line in lines] == [["ask", "send_message"], ["act", "send_message"]]
    assert not any(word in line for line in lines for word in ("Sam", "555", "late"))
