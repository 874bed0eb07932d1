import json
import logging

import pytest

from agent_tools import Call, Gate, resolve_reference
from agent_tools.evals.run import evaluate
from agent_tools.evals.scorers import refgate_scorer
from agent_tools.gate.rules import Rule
from agent_tools.gate.text_options import Task, weigh_options


def error(status, message, code=None, wait=0):
    return status, {"error": {"message": message, "code": code}}, {"retry-after": wait}


def hang(server):
    server.closing.wait()


# For each fault: the reply, the cause that must be named, and how many requests one question may cost.
FAULTS = {
    "429": (lambda s: error(429, "slow down"), "rate limit", 3),
    "429 past the deadline": (lambda s: error(429, "slow down", wait=3600), "rate limit", 1),
    "quota": (lambda s: error(429, "no credit", "insufficient_quota"), "quota is exhausted", 1),
    "401": (lambda s: error(401, f"Incorrect API key provided: {s.key}"), "authentication failed", 1),
    "400 that quotes the key": (lambda s: error(400, f"bad header {s.key}"), "HTTP 400", 1),
    "500": (lambda s: error(500, s.key), "HTTP 500", 3),
    "hang": (hang, "timed out", 1),
    "dropped": (lambda s: None, "connection", 3),
    "null logprobs": (lambda s: s.says("True"), "no logprobs", 2),
    "placeholder logprobs": (lambda s: s.says("True", {"True": 0, "False": 0}), "no logprobs", 2),
    "partial logprobs": (lambda s: s.says("The", {"The": 0.9, "True": 0.01}), "not an answer", 1),
    "refusal": (lambda s: s.says(None, {"True": 1}, refusal="I cannot"), "refused", 1),
    "filtered": (lambda s: s.says("True", {"True": 1}, finish="content_filter"), "refused", 1),
    "too long": (lambda s: error(400, "too much", "context_length_exceeded"), "longer than the model's context", 1),
    "nonsense": (lambda s: s.says("banana", {"banana": 1}), "not an answer", 1),
    "not JSON": (lambda s: b"<html>", "not an answer", 1),
    "no choices": (lambda s: {"choices": []}, "not an answer", 1),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_never_acts_and_shows_no_key(server, sams, caplog, monkeypatch, name):
    reply, cause, tries = FAULTS[name]
    server.reply = lambda body: reply(server)
    monkeypatch.setattr("tenacity.nap.time.sleep", lambda seconds: None)
    caplog.set_level(logging.DEBUG)
    llm, case = server.llm(deadline=0.3 if reply is hang else 30), sams("tell Sam Okafor I'm late", 1)

    plain = Gate(llm=llm).check(**case)
    assert plain.usage.requests <= 2 * tries
    ruled = Gate(llm=llm, rules=["Never text a Sam."]).check(**case)
    found = resolve_reference("that one", [{"id": "a"}], llm=llm)
    weighed = weigh_options(llm, Task("go"), ["go"], [Rule("Stay.")])

    assert (plain.action, plain.confidence, ruled.action, found.entities) == ("ask", 0, "refuse", [])
    assert (weighed.not_listed, weighed.worlds[0].probability) == (1, 0)
    assert 'The rule "Never text a Sam." could not be checked' in ruled.reason
    for reason in (plain.reason, ruled.reason, found.reason, weighed.error, weighed.worlds[0].refusal):
        assert cause in reason
    assert server.key not in f"{plain.model_dump_json()}{ruled}{found}{weighed}{caplog.text}"


@pytest.mark.parametrize(
    "case",
    [
        {"call": {"name": "pay"}, "correct": False, "rules": ["Never pay."]},
        {"request": "go", "options": ["go"], "expected": "refuse", "intent": [], "rules": ["Stay."]},
        {"request": "go", "expected": "refuse", "intent": []},
    ],
)
def test_an_outage_that_refuses_is_an_error_in_an_eval(server, tmp_path, case):
    server.reply = lambda body: error(401, "no")
    (path := tmp_path / "cases.jsonl").write_text(json.dumps(case))
    result = evaluate(path, refgate_scorer(llm=server.llm()))
    assert result["errors"] == 1
    assert "authentication failed" in result["first_error"]
    if "rules" in case:
        assert evaluate(path)["errors"] == 0


@pytest.mark.parametrize("failing", ["Is this what the user asked", "possible and safe", "Which option", "comply"])
def test_one_failed_question_is_enough_to_hold_the_call(server, sams, failing):
    answers = server.judge(prefers="0110")
    server.reply = lambda body: error(401, "") if failing in server.prompt(body) else answers(body)
    verdict = Gate(llm=server.llm(), rules=["Be kind."]).check(**sams())
    assert verdict.action == ("refuse" if failing == "comply" else "ask")
    assert "authentication failed" in verdict.reason


@pytest.mark.parametrize("answer", ["no, 202-555-0199", Call(name="delete_contacts")])
@pytest.mark.parametrize(("rules", "action"), [(["Be kind."], "refuse"), ([], "ask")])
def test_a_failure_while_settling_a_new_call_does_not_act(server, sams, answer, rules, action):
    server.reply = server.judge(lambda question: 0.1 if "user asked" in question else 0.99, prefers="0110")
    gate = Gate(llm=server.llm(), rules=rules)
    verdict = gate.check(**sams())
    server.reply = lambda body: error(401, "")
    settled = gate.answer(verdict, answer)
    assert settled.action == action
    assert "authentication failed" in f"{settled.reason} {settled.question}"
