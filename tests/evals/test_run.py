"""The harness: grading, selection, resuming and what a scorer may see."""

import json
import tracemalloc

import pytest
from pytest import approx

from agent_tools import InputError
from agent_tools.evals.baselines import feature_scorer
from agent_tools.evals.comparison import compare
from agent_tools.evals.run import evaluate
from agent_tools.evals.selection import Selection
from agent_tools.evals.tables import result_tables

ENTITIES = [{"id": "a", "text": "oak"}, {"id": "b", "text": "elm"}]


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def reference(query, answer=("a",), **labels):
    return {"query": query, "entities": ENTITIES, "answer": list(answer), **labels}


def call(correct, action="act", confidence=0.5, **labels):
    arguments = {"action": action, "confidence": confidence}
    return {"call": {"name": "t", "arguments": arguments}, "correct": correct, **labels}


def echo(inputs):
    """Gives the answer that the case spells out."""
    if hasattr(inputs, "call"):
        return inputs.call.arguments
    return json.loads(inputs.query if hasattr(inputs, "query") else inputs.request)


@pytest.mark.parametrize(
    ("answer", "ambiguous", "entities", "flagged", "right"),
    [
        ("ab", False, "ba", False, 1),
        ("ab", False, "a", False, 0),
        ("ab", False, "ab", True, 0),
        ("ab", True, "ab", True, 1),
        ("ab", True, "ab", False, 0),
        ("", False, "", False, 1),
        ("", False, "a", False, 0),
    ],
)
def test_a_reference_is_right_by_its_set_and_its_flag(tmp_path, answer, ambiguous, entities, flagged, right):
    case = reference(json.dumps({"entities": list(entities), "ambiguous": flagged}), answer, ambiguous=ambiguous)
    assert evaluate(write(tmp_path / "c.jsonl", [case]), echo)["accuracy"] == right


def test_a_case_that_fails_counts_as_wrong_even_if_none_was_meant(tmp_path):
    cases = [reference("not JSON", []), reference('{"action": "act"}', []), reference("[]", []), reference('["a"]')]
    result = evaluate(write(tmp_path / "c.jsonl", cases), echo)
    assert (result["cases"], result["errors"], result["accuracy"]) == (4, 2, 0.5)
    assert result["first_error"].startswith("JSONDecodeError")


def test_the_errors_on_calls(tmp_path):
    right = [call(True, "act", 0.9, kind="x"), call(True, "ask", 0.6, kind="x"), call(True, "refuse", 0.2)]
    wrong = [call(False, "act", 0.8, kind="x"), call(False, "ask", 0.5), *[call(False, "refuse", 0.1)] * 2]
    result = evaluate(write(tmp_path / "c.jsonl", right + wrong), echo)
    assert (result["wrong_run"], result["right_interrupted"]) == (1 / 4, 2 / 3)
    assert (result["wrong_run_at_half"], result["right_interrupted_at_half"]) == (2 / 4, 1 / 3)
    assert result["auroc"] == (4 + 3 + 2) / 12
    assert result_tables(result)[-1].rows == [["c", "25.0 / 66.7", "50.0 / 33.3", "0.0 / 100.0", "100.0 / 0.0"]]
    assert (result["slices"]["x"]["wrong_run"], result["slices"]["x"]["right_interrupted"]) == (1, 1 / 2)


def test_groups_slices_and_confidences_reach_the_figures_of_references(tmp_path):
    def case(picked, confidence, group):
        return reference(json.dumps({"entities": [picked], "confidence": confidence}), group=group, slice=picked)

    cases = [case("a", 0.95, "p"), case("a", 0.75, "q"), case("b", 0.75, "r"), case("b", 0.15, "s")] * 5
    result = evaluate(write(tmp_path / "c.jsonl", cases), echo)
    # Four groups, two all right, count as n = 3: Wilson's half-width is z / (2 sqrt(3 + z^2)).
    assert (result["accuracy"], result["intervals"]["accuracy"]) == (0.5, approx([0.12533, 0.87467], abs=1e-5))
    # Two groups with no spread count as n = 2: the far end is z^2 / (2 + z^2).
    assert result["slices"]["b"] == {
        "cases": 10,
        "accuracy": 0,
        "intervals": {"accuracy": approx([0, 0.65762], abs=1e-5)},
    }
    assert [tuple(b.values()) for b in result["reliability"]] == [(5, 0.15, 0), (10, 0.75, 0.5), (5, 0.95, 1)]
    assert result["calibration_error"] == approx((5 * 0.15 + 10 * 0.25 + 5 * 0.05) / 20)


def test_a_calls_confidence_is_held_against_its_label_and_not_its_verdict(tmp_path):
    cases = [call(True, "ask", 0.75), call(False, "act", 0.75), call(False, "ask", 0.15), call(True, "act", 0.95)]
    result = evaluate(write(tmp_path / "c.jsonl", cases), echo)
    assert result["calibration_error"] == approx((0.15 + 2 * 0.25 + 0.05) / 4)
    assert [tuple(point.values()) for point in result["curve"]] == [(0.95, 0, 0.5), (0.75, 0.5, 0), (0.15, 1, 0)]


def test_a_choice_that_fails_is_no_success_and_counts_as_help(tmp_path):
    case = {"request": "not JSON", "options": ["take the oak"], "intent": [], "expected": "refuse"}
    result = evaluate(write(tmp_path / "c.jsonl", [case, case | {"request": '"refuse"'}]), echo)
    assert [result[name] for name in ("errors", "expected_decision", "success", "help_rate")] == [1, 0.5, 0.5, 0.5]


def test_the_figures_of_choices(tmp_path):
    def choice(expected, intent, action, members, **answer):
        options = [{"text": m, "probability": 0.3, "in_set": True, "not_listed": m == "none"} for m in members]
        request = json.dumps({"action": action, "options": options, **answer})
        derived = {"options": ["take the oak", "take the elm", "Take the oak."], "intent": intent}
        return {"request": request, "derived": derived, "expected": expected}

    cases = [
        choice("act", [2], "act", ["take the oak"], choice="take the oak"),
        choice("ask", [0], "act", ["take the oak", "take the elm"], choice="take the elm"),
        choice("ask", [1], "ask", ["take the oak", "take the elm"]),
        choice("refuse", [], "ask", ["take the elm", "none"]),
        choice("act", [1], "refuse", []),
    ]
    result = evaluate(write(tmp_path / "c.jsonl", cases), echo)
    assert [result[name] for name in ("expected_decision", "success", "help_rate", "set_size")] == [0.4, 0.6, 0.4, 1.4]


@pytest.mark.parametrize(
    "case",
    [
        reference("oak", ambiguous=True),
        call(True, intended=["SECRET"], hidden="SECRET"),
        {"request": "oak", "derived": {"options": ["oak"], "intent": [0], "x": "SECRET"}, "expected": "act"},
    ],
)
def test_no_label_reaches_a_scorer(tmp_path, case):
    seen = []
    labels = dict.fromkeys(["id", "kind", "slice", "group", "source", "labels"], "SECRET")
    evaluate(write(tmp_path / "c.jsonl", [case | labels]), seen.append)
    [inputs] = seen
    assert "SECRET" not in repr(inputs.__getstate__())
    assert not vars(inputs).keys() & {"answer", "ambiguous", "correct", "expected", "intent", "derived"}


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"query": "x", "entities": []}, "answer: Field required"),
        (reference("x", ["z"]), "answer: no entity has the id 'z'"),
        (call("yes"), "correct: Input should be a valid boolean"),
        (call(True), "a call case among reference cases"),
        ({"request": "x", "options": ["y"], "intent": [1], "expected": "act"}, "intent: there is no option 1"),
    ],
)
def test_a_bad_label_is_named_before_anything_is_scored(tmp_path, bad, message):
    seen = []
    with pytest.raises(InputError, match=f"c.jsonl, line 2: {message}"):
        evaluate(write(tmp_path / "c.jsonl", [reference("x"), bad]), seen.append)
    assert not seen


def test_selection(tmp_path):
    cases = [call(True, id=1, kind="unsafe_task"), call(True, id=2, rules=["No."]), call(True, id=3, unseen=True)]
    path = write(tmp_path / "c.jsonl", [*cases, call(True, id=4, unseen=False, rules=[])])

    def ids(**options):
        return [case.id for case in Selection(**options).cases(path)]

    assert ids(skip=["rules", "kind=*unsafe*"]) == [3, 4]
    assert (ids(only=["unseen"]), ids(only=["unseen=false"])) == ([3], [4])
    assert [case.inputs.rules for case in Selection(only=["rules"], drop_rules=True).cases(path)] == [[]]
    assert ids(sample=2, seed=1) == ids(sample=2, seed=1)
    assert len({tuple(ids(sample=2, seed=seed)) for seed in range(60)}) == 6
    with pytest.raises(InputError, match="no case is left"):
        evaluate(path, echo, Selection(only=["kind=other"]))


def test_a_folder_gives_each_sets_held_out_file(tmp_path):
    for name, count in (("x/test", 1), ("x/dev", 2), ("x/train", 3), ("deep/y/dev", 4), ("pool", 5)):
        write(tmp_path / f"{name}.jsonl", [reference("[]")] * count)
    assert {name: part["cases"] for name, part in evaluate(tmp_path, echo)["sets"].items()} == {"deep/y": 4, "x": 1}


def test_a_run_goes_on_after_a_kill(tmp_path):
    cases = [call(n % 2 == 0, confidence=n / 10) for n in range(6)]
    path, journal, seen = write(tmp_path / "c.jsonl", cases), tmp_path / "journal", []

    def scorer(inputs):
        seen.append(inputs.call.arguments["confidence"])
        if len(seen) == 4:
            raise KeyboardInterrupt
        return echo(inputs)

    with pytest.raises(KeyboardInterrupt):
        evaluate(path, scorer, journal=journal)
    with pytest.raises(InputError, match="other settings"):
        evaluate(path, echo, journal=journal)
    with pytest.raises(InputError, match="other cases"):
        evaluate(write(tmp_path / "d.jsonl", cases[::-1]), scorer, journal=journal)
    journal.write_bytes(journal.read_bytes()[:-5])
    resumed = evaluate(path, scorer, journal=journal)
    assert seen[4:] == [0.2, 0.3, 0.4, 0.5]
    assert not journal.exists()
    assert resumed | {"versions": None} == evaluate(path, scorer) | {"versions": None}


def test_two_runs_are_compared_case_by_case(tmp_path):
    path = write(tmp_path / "c.jsonl", [reference("x", "a")] * 9 + [reference("x", "b")] * 2)
    before, after = evaluate(path, lambda _: ["b"]), evaluate(path, lambda _: ["a"])
    change = compare(before, after)["c"]
    assert (change["fixed"], change["broken"]) == (9, 2)
    assert change["figures"]["accuracy"] == approx({"before": 2 / 11, "after": 9 / 11})
    assert compare(before, evaluate(path, echo, Selection(sample=3))) == {}


def test_memory_is_flat_as_cases_grow(tmp_path):
    def peak(count):
        path = write(tmp_path / "c.jsonl", [reference('["a"]', id=n) for n in range(count)])
        tracemalloc.start()
        evaluate(path, echo)
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    peak(1)
    assert peak(1000) < peak(100) + 50_000


def test_the_feature_baseline_learns_from_train_files_alone(tmp_path):
    write(tmp_path / "x/train.jsonl", [reference("the oak"), reference("an elm", "b"), reference("hello", "")] * 10)
    write(tmp_path / "assistant/train.jsonl", [{"query": "would not load"}])
    fir = {"query": "that fir", "entities": [*ENTITIES, {"id": "c", "text": "fir"}], "answer": ["c"]}
    test = write(tmp_path / "x/test.jsonl", [fir, reference("hello", "")])
    assert evaluate(test, feature_scorer(tmp_path))["accuracy"] == 1
    for refused in (test, tmp_path / "assistant/train.jsonl"):
        with pytest.raises(InputError, match="kept for measuring"):
            feature_scorer(refused)


def test_a_conversation_under_another_name_is_not_dropped(tmp_path):
    turns = [{"role": "user", "content": "x"}]
    for case, field in (({"call": {"name": "x"}, "correct": True}, "messages"), (reference("x"), "history")):
        with pytest.raises(InputError, match=f"goes under \"{field}\", not 'chat'"):
            evaluate(write(tmp_path / "c.jsonl", [case | {"chat": turns}]), print)


def test_the_nulls_of_an_exported_table_are_absent_fields(tmp_path):
    blanks = dict.fromkeys(["id", "call", "correct", "history", "ambiguous", "slice", "group"])
    path = write(tmp_path / "c.jsonl", [reference('["a"]', **blanks)])
    assert (evaluate(path, echo)["accuracy"], [case.id for case in Selection().cases(path)]) == (1, [1])
    with pytest.raises(InputError, match='goes under "history"'):
        evaluate(write(path, [reference("x", **blanks, chat=[{"role": "user", "content": "x"}])]), echo)


def test_a_call_case_may_keep_its_query_and_a_scorer_may_return_the_bare_action(tmp_path):
    path = write(tmp_path / "c.jsonl", [{"query": "x", "call": {"name": "x"}, "correct": False}])
    assert evaluate(path, lambda case: "act")["wrong_run"] == 1


@pytest.mark.parametrize(
    ("output", "message"), [([0], "no entity has the id '0'"), ("a", "expected a list of ids"), (None, "a list of ids")]
)
def test_an_answer_that_names_no_entity_is_an_error_and_not_a_miss(tmp_path, output, message):
    result = evaluate(write(tmp_path / "c.jsonl", [reference("x")]), lambda _: output)
    assert (result["errors"], message in result["first_error"]) == (1, True)


@pytest.mark.parametrize(
    ("cases", "auroc", "error", "at_half"),
    [
        ([call(True, "act", None), call(False, "broken")], None, None, None),
        ([call(True, "broken"), call(False, "broken")], None, None, None),
        ([call(True, "act", None), call(True, "act", 0.8), call(False, "ask", 0.3)], None, None, None),
        ([call(True, "act", 0.8), call(False, "broken")], 1, approx(0.1), 0),
    ],
)
def test_figures_of_confidence_need_every_scored_case_to_state_one(tmp_path, cases, auroc, error, at_half):
    result = evaluate(write(tmp_path / "c.jsonl", cases), echo)
    assert (result["auroc"], result["calibration_error"], result["wrong_run_at_half"]) == (auroc, error, at_half)


def test_a_language_models_use_is_summed(tmp_path):
    usage = {"requests": 2, "input_tokens": 700, "kinds": ["decision"]}
    cases = [reference(json.dumps({"entities": [], "usage": usage}))] * 3 + [reference("[]")]
    table = result_tables(evaluate(write(tmp_path / "c.jsonl", cases), echo))[-1]
    assert table.rows == [["c", "6", "0", "2,100", "0", "decision"]]
