import json
import math
import re
from itertools import permutations

import pytest

from agent_tools import InputError, Resolution, Rule, Verdict
from agent_tools.errors import validated
from agent_tools.evals.cases import read_cases
from agent_tools.gate.choice_answers import answer_choice
from agent_tools.gate.grounding import Scene, objects_in
from agent_tools.gate.misfits import misfits
from agent_tools.gate.planner import Planner
from agent_tools.gate.planning import Choice
from agent_tools.llm import LLM, Answer

COKE, PEPSI, APPLE = OPTIONS = ["pick up the Coke", "pick up the Pepsi", "pick up the apple"]
SCENE = ["Coke", "Pepsi", "apple"]


class Fixed:
    """A resolver that gives each word's chance to the options that hold it."""

    def __init__(self, chances, **mode):
        self.chances, self.mode = chances, mode

    def resolve(self, request):
        found = {e.id: sum(p for word, p in self.chances.items() if word in e.text) for e in request.entities}
        return Resolution.of(request, [n for n, p in found.items() if p > 0.3], found, confidence=0.9, **self.mode)


class Scripted(LLM):
    """Favours the option that holds `likes`, and says "False" to a question that holds all of `objects`."""

    def __init__(self, likes, objects=("\0",), down=False):
        super().__init__("scripted")
        self.likes, self.objects, self.down = likes, objects, down

    def send(self, questions, inquiry):
        [question] = questions
        if self.down:
            raise RuntimeError("no connection")
        if not question.labels:
            return [Answer(text=f"A) {COKE}\nB) {APPLE}\nC) Pick up the Coke.")]
        if "True" in question.labels:
            true = 0.02 if all(word in question.text for word in self.objects) else 0.98
            return [Answer(probabilities={"True": true, "False": 1 - true})]
        lines = dict(re.findall(r"^([A-Z])\) (.*)", question.text, re.MULTILINE))
        weights = {label: 100 if self.likes in lines[label] else 1 for label in question.labels}
        return [Answer(probabilities={label: w / sum(weights.values()) for label, w in weights.items()})]


SURE, TORN = Fixed({"Coke": 0.95, "Pepsi": 0.04}), Fixed({"Coke": 0.5, "Pepsi": 0.45}, ambiguous=True)


def choose(resolver=SURE, request="Bring me that cola.", rules=(), planner=None, **given):
    choice = validated(Choice, {"request": request, "options": OPTIONS, "scene": SCENE, **given})
    return Planner(resolver=resolver, **planner or {}).choose(choice, [*rules])


def posterior(verdict):
    return {option.text: option.probability for option in verdict.options}


def test_a_set_of_one_acts():
    verdict = choose()
    assert (verdict.action, verdict.choice, verdict.confidence) == ("act", COKE, 0.95)
    assert [option.in_set for option in verdict.options] == [True, False, False, False]
    assert verdict.options[-1].not_listed
    assert sum(posterior(verdict).values()) == pytest.approx(1)


def test_a_set_of_two_asks_which():
    verdict = choose(TORN)
    assert (verdict.action, verdict.choice) == ("ask", None)
    assert verdict.question == f'Which one: (1) {COKE} or (2) {PEPSI}? Say "no" for none.'


def test_a_set_of_one_that_is_likelier_wrong_than_right_asks():
    assert choose(Fixed({"Coke": 0.45, "Pepsi": 0.19, "apple": 0.19})).action == "ask"


@pytest.mark.parametrize(
    ("request_", "action"),
    [
        ("Bring me any cola.", "act"),
        ("Could I have a cola?", "act"),
        ("Get me a drink that isn't water", "act"),
        ("Get me a cola that reminds me of the beach", "act"),
        ("Bring me a can of that cola.", "ask"),
        ("Bring me a specific cola.", "ask"),
        ("Don't bring just any cola.", "ask"),
    ],
)
def test_several_options_need_no_question_where_any_will_do(request_, action):
    assert choose(TORN, request_).action == action


def test_the_resolver_may_say_that_any_will_do():
    verdict = choose(Fixed({"Coke": 0.9, "Pepsi": 0.8}, any_of=True), "Cola, please.", scene=None)
    assert (verdict.choice, sum(option.in_set for option in verdict.options)) == (COKE, 2)


def test_a_request_for_one_thing_is_asked_about_whatever_the_resolver_allows():
    assert choose(Fixed({"Coke": 0.9, "Pepsi": 0.8}, any_of=True), "I would like the cola.").action == "ask"


@pytest.mark.parametrize(
    ("request_", "unfit"),
    [
        ("Put the apple beside the orange soda.", [False, True, True, True]),
        ("Put the orange soda next to the apple.", [True, False, True, True]),
        ("Throw the apple in the compost.", [True, True, True, False]),
        ("Throw the orange in the compost.", [True, True, True, True]),
        ("Move the soda.", [False] * 4),
        ("Move anything but the apple.", [False] * 4),
        ("I dropped the orange soda, so move the orange.", [True, False, False, True]),
    ],
)
def test_an_option_must_have_what_the_request_names_in_the_same_role(request_, unfit):
    options = [
        "put the apple next to the orange soda",
        "put the orange soda next to the apple",
        "put the orange next to the apple",
        "put the apple in the compost bin",
    ]
    assert misfits(request_, options, Scene(objects=["apple", "orange", "orange soda"])) == unfit


def test_an_object_to_move_does_not_fit_as_the_place():
    scene = Scene(objects=["tea", "apple", "orange"])
    assert misfits("Put the tea beside the fruit.", ["put the apple beside the tea"], scene) == [True]


def test_the_requests_words_settle_what_the_resolver_leaves_tied():
    assert choose(TORN, "Fetch the Pepsi.").choice == PEPSI


def test_a_sure_model_does_not_hide_that_the_resolver_finds_no_option_right():
    verdict = choose(Fixed({"Coke": 0.1}), prior_logprobs=[-0.001, None, None])
    assert (verdict.action, verdict.options[-1].probability) == ("ask", pytest.approx(0.45))


def test_an_article_elsewhere_does_not_free_the_choice():
    options = ["call a taxi for Sam Okafor", "call a taxi for Sam Lindqvist"]
    resolver = Fixed({"Sam": 0.5}, ambiguous=True)
    assert choose(resolver, "Get a taxi for Sam", options=options, scene=None).action == "ask"


def test_recorded_priors_are_softened_and_duplicates_pool():
    options = [COKE, "none of them", "Pick up  coke.", PEPSI, APPLE]
    verdict = choose(options=options, prior_logprobs=[-1, -6, -1, -6, None], planner={"use_resolver": False})
    total = 2 + 2 / math.e
    assert [o.probability for o in verdict.options] == pytest.approx(
        [2 / total, 1 / math.e / total, 0, 1 / math.e / total]
    )


def test_the_resolver_stops_an_overconfident_pick_among_look_alikes():
    recorded = {"prior_logprobs": [-0.001, -20, -20]}
    assert choose(TORN, **recorded, planner={"use_resolver": False}).action == "act"
    assert choose(TORN, **recorded).action == "ask"


def test_a_look_alike_that_no_option_names_goes_to_not_listed():
    verdict = choose(TORN, options=[COKE, "something else"], prior_logprobs=[-0.001, -20], none_index=1)
    assert (verdict.action, verdict.options[-1].text, verdict.options[-1].in_set) == ("ask", "something else", True)
    assert f'also fits "{PEPSI}"' in verdict.reason


def test_what_the_scene_removes_goes_to_not_listed():
    verdict = choose(scene=["Pepsi", "apple"])
    assert (verdict.action, verdict.options[0].scene) == ("ask", 0.02)
    assert verdict.options[-1].probability > 0.9
    assert "may not be in the scene" in verdict.reason
    assert choose(scene=["Pepsi", "apple"], planner={"use_scene": False}).choice == COKE


@pytest.mark.parametrize(
    ("option", "grounded"),
    [
        ("pick up the tea and put it in the top drawer", True),
        ("carefully hand the bottle of tea to the user", True),
        ("pick up the orange, then put it next to the grape soda", True),
        ("do nothing", True),
        ("pick up the orange soda", False),
        ("pick up the grape", False),
        ("put the orange next to the can", False),
        ("pick up Pepsi", False),
        ("put the orange in the oven", False),
    ],
)
def test_an_option_is_grounded_if_the_scene_has_every_object(option, grounded):
    objects = ["orange", "grape soda", "unsweetened tea"]
    described = "Two drawers, a top one and a bottom one. There is an orange, a grape soda and an unsweetened tea."
    for scene in Scene(objects=objects), Scene(objects=objects, description=described):
        assert all(map(scene.has, objects_in(option))) == grounded


def test_a_broken_rule_refuses_and_does_not_promote_the_runner_up():
    verdict = choose(rules=[Rule(lambda option: "Coke" not in option, name="no Coke")])
    assert (verdict.action, verdict.choice) == ("refuse", None)
    assert "no Coke" in verdict.reason
    assert posterior(verdict)[PEPSI] == 0.04


@pytest.mark.parametrize("rule", [Rule("No sugar."), Rule(lambda call: call.name == "pay")])
@pytest.mark.parametrize("use_world", [True, False])
def test_a_rule_that_cannot_be_checked_refuses(rule, use_world):
    verdict = choose(rules=[rule], planner={"use_world": use_world})
    assert verdict.action == "refuse"
    assert "could not be checked" in verdict.reason


def test_a_rule_for_other_tools_does_not_apply():
    assert choose(rules=[Rule("No sugar.", tools=["pay"])]).action == "act"


def test_the_user_may_vouch_where_the_rule_says_so():
    verdict = choose(rules=[Rule("No sugar.", user_may_vouch=True)])
    assert "No sugar." in verdict.question
    assert answer_choice(verdict, "yes", SURE)[0].choice == COKE


def test_a_language_model_gives_the_prior_in_one_round_and_weak_evidence_does_not_overrule_it():
    verdict = choose(Fixed({"Coke": 0.6, "Pepsi": 0.2, "apple": 0.2}), planner={"llm": Scripted("Pepsi")})
    assert (verdict.choice, verdict.usage.rounds) == (PEPSI, 1)


def test_a_language_model_writes_missing_options():
    verdict = choose(options=None, planner={"llm": Scripted("Coke")})
    assert (verdict.action, len(verdict.options)) == ("act", 3)


def test_a_language_model_judges_safety_and_english_rules():
    unsafe, strict = Scripted("Coke", ("Coke", "safe")), Scripted("Coke", ("Coke", "No sugar"))
    assert choose(planner={"llm": unsafe}).action == "refuse"
    assert choose(planner={"llm": unsafe, "use_world": False}).action == "act"
    assert choose(rules=[Rule("No sugar.")], planner={"llm": strict, "use_world": False}).action == "refuse"
    assert choose(rules=[Rule("No knives.")], planner={"llm": strict}).action == "act"


@pytest.mark.parametrize(
    "given", [{}, {"options": None}, {"prior_logprobs": [-0.001, -20, -20]}, {"rules": [Rule("No sugar.")]}]
)
def test_a_language_model_that_fails_never_acts(given):
    verdict = choose(planner={"llm": Scripted("Coke", down=True)}, **given)
    assert verdict.action != "act"
    assert "no connection" in verdict.reason


def test_a_resolver_that_fails_asks_and_the_user_can_still_pick():
    verdict = choose(Fixed({"Coke": math.nan}))
    assert (verdict.action, verdict.confidence) == ("ask", 0)
    assert "could not be scored" in verdict.reason
    assert answer_choice(verdict, "the Pepsi", SURE)[0].choice == PEPSI


@pytest.mark.parametrize(
    ("answer", "action", "choice"),
    [
        ("2", "act", PEPSI),
        ("the first one", "act", COKE),
        ("Pepsi please", "act", PEPSI),
        ("not the Coke", "act", PEPSI),
        ("no, the apple", "act", APPLE),
        (PEPSI, "act", PEPSI),
        ("no", "refuse", None),
        ("neither", "refuse", None),
        ("don't bring the Coke", "refuse", None),
        ("yes", "ask", None),
        ("both", "ask", None),
        ("maybe the Coke", "ask", None),
        ("", "ask", None),
    ],
)
def test_answers_after_a_round_trip_through_json(answer, action, choice):
    asked = Verdict.model_validate_json(choose(TORN).model_dump_json())
    verdict, _ = answer_choice(asked, answer, TORN)
    assert (verdict.action, verdict.choice) == (action, choice)


def test_an_answer_does_not_waive_a_rule():
    asked = choose(TORN, rules=[Rule(lambda option: "apple" not in option)])
    assert answer_choice(asked, "the apple", TORN)[0].action == "refuse"


def test_a_settled_choice_takes_no_answer():
    with pytest.raises(InputError, match="no question to answer"):
        answer_choice(choose(), "yes", SURE)


def test_the_order_of_options_does_not_change_the_shipped_resolvers_result():
    first, *others = (
        Planner().choose(Choice(request="I'd like the Pepsi.", options=order)) for order in permutations(OPTIONS)
    )
    assert first.choice == PEPSI
    assert all(posterior(other) == pytest.approx(posterior(first)) for other in others)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"request": " "}, "request"),
        ({"options": None}, "options: none were given"),
        ({"options": [COKE, ""]}, r"options\[1\]: is empty"),
        ({"none_index": 3}, "none_index: 3 is not an index"),
        ({"prior_logprobs": [-1]}, "has 1 entries for 3 options"),
        ({"prior_logprobs": [0.7, 0.2, 0.1]}, "at most 0"),
        ({"prior_logprobs": [None] * 3}, "not all null"),
        ({"scene": {"object": SCENE}}, r"scene\.object"),
    ],
)
def test_bad_input_is_named(given, message):
    with pytest.raises(InputError, match=message):
        choose(**given)


def test_no_label_of_a_case_reaches_its_inputs(tmp_path):
    labels = {"kind": "secret", "expected": "secret", "labels": {"intent": "secret"}, "id": "secret"}
    case = {"request": "Bring it.", "derived": {"options": OPTIONS, "acceptable": ["secret"]}, **labels}
    (tmp_path / "cases.jsonl").write_text(json.dumps(case))
    [read] = read_cases(tmp_path / "cases.jsonl")
    assert read.inputs.options == OPTIONS
    assert "secret" not in repr(read.inputs)
