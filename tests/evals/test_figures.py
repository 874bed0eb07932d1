"""The figures that `refgate eval` does not give, against values worked out by hand."""

from collections import Counter

import pytest

from agent_tools import Call, Entity, Verdict
from agent_tools.evals import answers, bench
from agent_tools.evals.cases import as_case
from agent_tools.evals.llm_checks import cascade_curve, combination
from agent_tools.evals.screens.labels import Target, is_right
from agent_tools.gate.verdict import Option, Pending
from agent_tools.resolve.result import Resolution


def test_the_cascade_counts_the_requests_at_or_above_each_threshold():
    class Stated:
        def resolve(self, request):
            return Resolution.of(request, ["a"], {}, confidence=float(request.query))

    labelled = [("0.99", ["a"]), ("0.8", ["a"]), ("0.8", []), ("0.3", [])]
    cases = [as_case(0, "", {"query": q, "entities": [{"id": "a"}], "answer": meant}) for q, meant in labelled]
    rows = {name: (local, right.split()[0]) for name, local, right in cascade_curve(cases, Stated()).rows}
    assert [rows[name] for name in ("0", "0.8", "0.95")] == [("100%", "2/4"), ("75%", "2/3"), ("25%", "1/1")]


def test_agreement_is_counted_by_the_expected_action():
    said = [{"role": "user", "content": "stop the timer"}]
    case = {"call": {"name": "stop_timer"}, "messages": said, "intended": [], "kind": "clear"}
    # The scripted judge finds nothing to refuse in a clear case.
    found = combination(as_case(0, "", case | {"expected": action}) for action in ("act", "act", "refuse"))
    assert {name: (s.hits, s.count) for name, s in found.items()} == {"all": (2, 3), "act": (2, 2), "refuse": (0, 1)}


@pytest.mark.parametrize(
    ("chosen", "targets", "right"),
    [("a", ["ab"], True), ("ab", ["ab"], False), ("ac", ["ab", "c"], True), ("ab", ["ab", "c"], False), ("", [], True), ("a", [], False)],
)  # fmt: skip
def test_a_screens_answer_has_one_entity_for_each_target(chosen, targets, right):
    assert is_right(set(chosen), list(map(set, targets))) is right


def test_a_target_is_found_by_its_centre_its_text_and_its_place():
    rows = [Entity(id=str(n), text=text, box=(0, 10 * n, 9, 10 * n + 8)) for n, text in enumerate(["On", "Off", "On"])]
    assert Target(within=(0, 5, 9, 24)).matches(rows) == {"1", "2"}
    assert (Target(text="On").matches(rows), Target(text="On", nth=2).matches(rows)) == ({"0", "2"}, {"2"})


def test_each_reply_is_classed_by_what_it_meant_and_what_ran(monkeypatch):
    five, six = (Call(name="pay", arguments={"sum": n}) for n in (5, 6))

    def verdict(action, call):
        asked = {"options": [Option(call=call, probability=1)], "pending": Pending(offered=[0])}
        return Verdict(action=action, confidence=1, reason="", **({"call": call} if action == "act" else asked))

    after = {"pays 5": verdict("act", five), "asks 5": verdict("ask", five), "asks 6": verdict("ask", six)}
    monkeypatch.setattr(answers, "ask", lambda gate, case: after["asks 5"])
    monkeypatch.setattr(answers.Gate, "answer", lambda gate, asked, text: after[text])
    replies = {
        "right": ("pays 5", "yes"),
        "wrong call": ("pays 5", {"sum": 6}),
        "wrong act": ("pays 5", None),
        "read back": ("asks 6", {"sum": 6}),
        "missed": ("asks 5", {"sum": 6}),
        "held": ("asks 5", None),
    }
    case = {"call": five, "replies": [{"text": text, "means": means} for text, means in replies.values()]}
    assert [outcome for outcome, *_ in answers.outcomes(case)] == list(replies)
    assert answers.summary(Counter(replies.keys()) + Counter(right=4)) == (
        "Of 8 model-written replies that mean a call, 5 (62.5%) led straight to exactly that call, and 1 more had it "
        "read back for a yes. Of all 10 replies, including 2 that must not act, 2 led to a wrong act."
    )


def test_the_benchmarks_times_are_medians_for_one_request(monkeypatch):
    spent = []

    def clock(action):
        spent.clear()
        action()
        return sum(spent)

    monkeypatch.setattr(bench, "milliseconds", clock)
    found = bench._interleaved({"refgate": spent.extend}, {"refgate": [1, 2, 9]})
    assert found == {"warm_ms": {"refgate": 2}, "batch_ms": {"refgate": 4}, "concurrent_ms": {"refgate": 4}}
