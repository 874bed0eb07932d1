import json
import subprocess
import sys
import threading

import pytest

from agent_tools import InputError
from agent_tools.errors import MissingExtraError
from agent_tools.llm import OpenAIChat, OpenAIDecisions, Question, Usage, load_llm

SKY = Question("The sky is blue.", "Is it?")
LETTER = Question("The sky is blue.", "Which?", ("A", "B"))


def test_importing_refgate_loads_no_client():
    code = (
        "import sys, agent_tools.gate.gate; print({'openai', 'tenacity', 'torch', 'langchain_core'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_spellings_of_a_label_add_up_and_usage_is_counted(server):
    server.reply = lambda body: server.says("True", {"True": 0.5, " true": 0.2, "Yes": 0.1, "False": 0.2, "x": 0})
    [answer, again], usage = server.llm().ask([SKY, SKY])
    assert answer.true == again.true == pytest.approx(0.8)
    assert usage == Usage(requests=1, rounds=1, input_tokens=10, output_tokens=1, kinds=("logprobs",))


def test_what_the_list_leaves_out_is_doubt(server):
    server.reply = lambda body: server.says("True", {"True": 0.6})
    assert server.llm().ask([SKY])[0][0].true == pytest.approx(0.6)


def test_options_are_sent_and_none_unsets_one(server):
    server.llm(top_logprobs=5, options={"reasoning_effort": "none", "temperature": None}).ask([SKY])
    sent = {name: value for name, value in server.bodies[0].items() if name != "messages"}
    assert sent == {
        "model": "mock", "logprobs": True, "top_logprobs": 5, "max_completion_tokens": 16, "reasoning_effort": "none"
    }  # fmt: skip


@pytest.mark.parametrize("fault", [None, {"message": "logprobs is not supported"}, {"param": "temperature"}])
def test_a_model_without_logprobs_states_its_probabilities_from_then_on(server, fault):
    without = (400, {"error": fault}, {}) if fault else server.says("True")
    server.reply = lambda body: server.says('{"True": 0.9, "False": 0.1}') if "response_format" in body else without
    llm = server.llm()
    assert [(a.true, a.kind, u.requests) for [a], u in (llm.ask([SKY]), llm.ask([SKY]))] == [
        (0.9, "stated", 2), (0.9, "stated", 1)
    ]  # fmt: skip
    assert "logprobs" in server.llm(probabilities="logprobs").ask([SKY])[0][0].error


@pytest.mark.parametrize("stated", ['{"True": 1}', '{"True": NaN, "False": 0}', '{"True": 1, "False": 1}', "[1]"])
def test_a_statement_that_is_no_distribution_is_an_error(server, stated):
    server.reply = lambda body: server.says(stated)
    assert "not an answer" in server.llm(probabilities="stated").ask([SKY])[0][0].error


def test_a_rate_limit_is_waited_out_as_the_server_asks(server, monkeypatch):
    pauses, answers = [], server.reply
    monkeypatch.setattr("tenacity.nap.time.sleep", pauses.append)
    server.reply = lambda body: answers(body) if server.bodies[1:] else (429, {}, {"retry-after": 7})
    [answer], usage = server.llm().ask([SKY])
    assert (answer.error, usage.requests, pauses) == (None, 2, [7])


def test_requests_in_flight_are_bounded(server):
    slots, trio, over, answers = threading.Semaphore(3), threading.Barrier(3, timeout=10), [], server.reply

    def reply(body):
        over.append(not slots.acquire(blocking=False))
        trio.wait()
        slots.release()
        return answers(body)

    server.reply = reply
    server.llm(concurrency=3).ask([Question("", str(n)) for n in range(9)])
    assert over == [False] * 9


def test_a_rerun_from_the_cache_needs_no_server_and_failures_are_not_kept(server, tmp_path):
    first, _ = server.llm(cache=tmp_path).ask([SKY, LETTER])
    second, usage = OpenAIChat("mock", cache=tmp_path).ask([SKY, LETTER])
    assert first[1].error
    assert (second[0], usage.cached) == (first[0], 1)
    assert "no server is set" in second[1].error
    assert OpenAIChat("another", cache=tmp_path).ask([SKY])[1].cached == 0
    assert "sky" not in "".join(path.read_text() for path in tmp_path.iterdir())


def test_a_prompt_file_overrides_the_shipped_one_and_changes_the_identity(server, tmp_path):
    (tmp_path / "system.txt").write_text("Mine.")
    llm = server.llm(prompts=tmp_path)
    llm.ask([SKY])
    assert server.bodies[0]["messages"][0]["content"] == "Mine."
    assert llm.identity != server.llm().identity == OpenAIChat("mock", deadline=5).identity


@pytest.mark.parametrize(("name", "fault"), [("rule.txt", r"\$rule, \$action"), ("rules.txt", "the prompts are")])
def test_an_override_cannot_be_misnamed_or_drop_the_rule(tmp_path, name, fault):
    (tmp_path / name).write_text("Is $action fine?")
    with pytest.raises(InputError, match=fault):
        load_llm("mock", prompts=tmp_path)


def test_an_override_may_have_a_byte_order_mark_but_no_other_encoding(tmp_path):
    (tmp_path / "system.txt").write_text("Mine.", "utf-8-sig")
    assert load_llm("mock", prompts=tmp_path).prompts("system") == "Mine."
    (tmp_path / "system.txt").write_text("Mine.", "utf-16")
    with pytest.raises(InputError, match=r"system\.txt: not UTF-8"):
        load_llm("mock", prompts=tmp_path)


def test_what_llm_accepts(monkeypatch):
    assert [(type(llm), llm.model) for llm in map(load_llm, ["qwen3:8b", "decisions:x"])] == [
        (OpenAIChat, "qwen3:8b"), (OpenAIDecisions, "x")
    ]  # fmt: skip
    with pytest.raises(InputError, match="not int"):
        load_llm(3)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(MissingExtraError, match=r"\[torch\]"):
        load_llm("transformers:x")


def decisions(body):
    chances = [{"value": "A", "probability": 0.25}, {"value": "B", "probability": 0.75}]
    given = {"predicate": {"probability": 0.7}, "choice": {"choice": "B", "confidence": 0.1, "probabilities": chances}}
    answers = [{"type": q["type"], "name": q.get("name"), **given[q["type"]]} for q in body["questions"]]
    usage = {"input_tokens": 5, "output_tokens": 0, "total_tokens": 5}
    usage |= {"input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0}}
    return {"model": "mock", "answers": answers, "usage": usage | {"output_tokens_details": {"reasoning_tokens": 0}}}


def langchain(server, name, **fields):
    pytest.importorskip("langchain_openai")
    from langchain_openai import ChatOpenAI
    from langchain_openai.decisions import OpenAIClassifier

    kind = ChatOpenAI if name == "chat" else OpenAIClassifier
    return kind(model="mock", base_url=server.url, api_key=server.key, **fields)


@pytest.mark.parametrize("through_langchain", [False, True])
def test_a_decision_model_gets_every_question_in_one_request(server, through_langchain):
    server.reply = decisions
    llm = load_llm(langchain(server, "decisions")) if through_langchain else server.llm(OpenAIDecisions)
    picture = "data:image/png;base64,iVBORw0K"
    [sky, letter], usage = llm.ask([Question("", "Is it?", image=picture), Question("", "Which?", ("A", "B"), picture)])
    assert (sky.error, sky.true, letter.probabilities) == (None, 0.7, {"A": 0.25, "B": 0.75})
    assert usage == Usage(requests=1, rounds=1, input_tokens=5, kinds=("decision",))
    assert picture in json.dumps(server.bodies)


def test_a_refused_decision_is_an_error(server):
    server.reply = lambda body: {"answers": [{"type": "refusal"}, {"type": "predicate", "probability": 1}]}
    [refused, answered], _ = server.llm(OpenAIDecisions).ask([LETTER, SKY])
    assert (refused.error, answered.true) == ("the model refused to answer", 1)


def test_a_langchain_chat_model_gives_logprobs_even_if_set_to_the_responses_api(server):
    [answer], usage = load_llm(langchain(server, "chat", use_responses_api=True)).ask([SKY])
    assert (answer.true, answer.kind, usage.input_tokens) == (pytest.approx(0.99), "logprobs", 10)


def test_a_langchain_chat_model_falls_back_to_structured_output(server):
    server.reply = lambda body: server.says('{"True": 0.9, "False": 0.1}')
    [answer], _ = load_llm(langchain(server, "chat")).ask([SKY])
    assert (answer.true, server.bodies[-1]["response_format"]["type"]) == (0.9, "json_schema")


def test_a_langchain_model_without_structured_output_is_asked_for_json():
    fakes = pytest.importorskip("langchain_core.language_models")
    [answer], _ = load_llm(fakes.FakeListChatModel(responses=['```json\n{"True": 0.25, "False": 0.75}\n```'])).ask(
        [SKY]
    )
    assert (answer.true, answer.kind) == (0.25, "stated")


@pytest.mark.parametrize("name", ["chat", "decisions"])
def test_langchain_adds_no_retries_of_its_own(server, name):
    server.reply = lambda body: (500, {}, {"retry-after-ms": 1})
    model = langchain(server, name)
    [answer], _ = load_llm(model).ask([SKY])
    assert (answer.error, len(server.bodies)) == ("the server failed (HTTP 500)", 3)
    assert (model.root_client if name == "chat" else model._client).max_retries == 2
