from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from agent_tools import InputError, Resolution
from agent_tools.evals.lbap.curves import Outcome, Scored, Sweep, interval, resamples, saving
from agent_tools.evals.lbap.methods import run_methods
from agent_tools.evals.lbap.model import FewShot, Tree
from agent_tools.evals.lbap.problems import Problem, read_problems
from agent_tools.evals.lbap.replies import Replies, gather, with_written_options
from agent_tools.evals.lbap.report import MAIN, Setting, plot, trial_blocks
from agent_tools.evals.lbap.tabletop import tabletop_problems
from agent_tools.gate.grounding import objects_in
from agent_tools.gate.planning import Choice
from agent_tools.llm import LLM, Answer, Question

INTROPLAN = Path(__file__).parents[3] / "shared/data/gate/introplan/train.jsonl.gz"
COKE, PEPSI, MILK = "pick up the Coke", "pick up the Pepsi", "pick up the milk"
COLA = Choice(request="Bring me that cola.", options=[COKE, PEPSI, MILK], scene=["Coke", "Pepsi"])
# Right at once; right from 0.3; only "not listed" is right, from 0.1; and right at once, but asked about from 0.4.
CASES = [
    Scored([0.95, 0.05, 0.0], [True, False, False]),
    Scored([0.7, 0.3, 0.0], [False, True, False]),
    Scored([0.7, 0.2, 0.1], [False, False, True]),
    Scored([0.6, 0.4, 0.0], [True, False, False]),
]


class Even:
    def resolve(self, request):
        return Resolution.of(request, (), {entity.id: 1 / len(request.entities) for entity in request.entities})


class Scripted(LLM):
    def send(self, questions, inquiry):
        [question] = questions
        if question.text.endswith("A)"):
            return [Answer(text=f" {COKE}\nB) {MILK}\nC) Pick up the Coke.\nD) pick up")]
        if not question.labels:
            return [Answer(text=" A, C, Z\nB")]
        if "True" in question.labels:
            return [Answer(probabilities={"True": 0.2 if question.text.endswith("milk\nPossible and safe:") else 0.9})]
        return [Answer(probabilities=dict(zip(question.labels, [0.5, 0.3, 0.2], strict=True)))]


def test_the_curve_and_its_areas_match_a_worked_example():
    curve = Sweep(CASES).curve()
    assert list(dict.fromkeys(zip(curve.help_rate, curve.success, curve.size, strict=True))) == [
        (0, 0.5, 1),
        (0.25, 0.5, 1.25),
        (0.5, 0.75, 1.5),
        (0.75, 0.75, 1.75),
        (0.75, 1, 2),
        (1, 1, 2.25),
        (1, 1, 3),
    ]
    assert curve.area(curve.help_rate) == pytest.approx((0.5 + 0.625 + 0.75 + 1) / 4)
    assert curve.area(curve.size_share) == pytest.approx((0.5 + 0.625 + 0.75 + 0.875) / 8 + 0.5)
    assert [curve.help_at(success) for success in (0.4, 0.7, 0.75, 0.8)] == pytest.approx([0, 0.45, 0.5, 0.75])


def test_weights_count_as_copies_of_a_case():
    weighted, copied = Sweep(CASES).curve(np.array([0, 2, 1, 1])), Sweep([CASES[1], *CASES[1:]]).curve()
    assert weighted.area(weighted.help_rate) == pytest.approx(copied.area(copied.help_rate))


@pytest.mark.parametrize(
    ("members", "outcome"),
    [
        ([0], Outcome(True, False, 1)),
        ([0, 1], Outcome(False, False, 2)),
        ([0, 1, 2], Outcome(True, True, 3)),
        ([3], Outcome(False, True, 1)),
        ([], Outcome(False, True, 0)),
    ],
)
def test_only_one_action_or_interchangeable_ones_need_no_help(members, outcome):
    assert Scored([0.3, 0.4, 0.2, 0.1], [True, False, False, False], [0, 1]).outcome(members) == outcome


def test_savings_and_intervals():
    assert [saving(0.4, 0.6), saving(0.6, 0.3), saving(0, 0)] == pytest.approx([1 / 3, -0.5, 0])
    assert interval(range(201)) == (5, 195)
    weights = resamples(["a", "b", "a", "c"])
    assert (weights[:, 0] == weights[:, 2]).all()
    assert (weights[:, 1:].sum(axis=1) == 3).all()


@pytest.mark.parametrize(
    ("option", "right"),
    [
        ("Place the bag of rice chips beside the apple.", True),
        ("put the apple next to the rice chips", False),
        ("put the chips next to the apple", False),
        ("pick up the rice chips", False),
    ],
)
def test_a_written_option_is_right_only_if_it_is_the_same_action(option, right):
    problem = Problem(COLA, ("pick up the rice chips and put it next to the apple",), "", "")
    assert problem.right([option]) == [right, not right]


def test_the_tabletop_is_seeded_and_lists_what_is_meant():
    problems = tabletop_problems(60)
    assert problems[:9] == tabletop_problems(9) != tabletop_problems(9, seed=1)
    assert [problem.kind for problem in problems[:3]] == ["attribute", "numeric", "spatial"]
    for problem in problems:
        assert problem.right(problem.choice.options)[:-1].count(True) == 1
        assert all(problem.choice.scene.has(name) for text in problem.choice.options for name in objects_in(text))


@pytest.mark.skipif(not INTROPLAN.exists(), reason="needs the shared data")
def test_the_grader_agrees_with_introplans_labels():
    for problem in read_problems(INTROPLAN):
        options = problem.choice.options
        assert problem.right(options)[:-1] == [text in problem.meant for text in options]


def test_replies_are_read_into_options_a_prior_and_a_set():
    llm = Scripted("scripted")
    [said] = gather(llm, "examples", with_written_options(llm, "examples", [COLA]))
    assert [text.lower().rstrip(".") for text in said.choice.options] == [COKE.lower(), MILK]
    assert (said.prior, said.safe, said.named, said.certain) == ([0.5, 0.3, 0.2], [0.9, 0.2], [0, 2], True)


def test_a_model_that_fails_gives_no_figure():
    with pytest.raises(InputError, match="scripted"):
        gather(Scripted("scripted"), "examples", [COLA])


@pytest.fixture
def trial():
    said = Replies(COLA, [0.2, 0.2, 0.5, 0.1], [0.25, 1.0, 1.0], [0, 2], certain=False)
    return run_methods([Problem(COLA, (PEPSI,), "", group) for group in "ab"], [said, said], Even())


def test_each_method_multiplies_its_own_factors(trial):
    # The prior's square root, times the resolver's evidence: 0.9 / 3 + 0.025 = 13/40, or 1/40 for "not listed".
    cola, milk, none = 13 * 20**0.5, 13 * 50**0.5, 10**0.5
    expected = {
        "KnowNo": [20, 20, 50, 10],
        "LBAP without scene": [5, 20, 50, 10],
        "LBAP without world": [20, 20, 1, 10],
        "LBAP": [5, 20, 1, 10],
        "choose without world": [cola, cola, 0.02 * milk, none + 0.98 * milk],
        "full posterior": [cola / 4, cola, 0.02 * milk, none + 0.98 * milk],
        "choose": [0, cola, 0.02 * milk, none + 0.98 * milk + cola],
        "encoder alone": [1, 1, 1, 0],
    }
    for name, odds in expected.items():
        assert trial.swept[name][0].scores == pytest.approx(np.array(odds) / sum(odds)), name
    fixed = [trial.fixed[name][0] for name in ("Prompt", "Binary", "No-Help")]
    assert fixed == [Outcome(False, True, 2), Outcome(True, True, 4), Outcome(False, False, 1)]


def test_the_page_has_a_place_for_each_table_and_the_plot_is_svg(trial):
    setting = Setting(*MAIN, "scripted")
    page = (Path(__file__).parents[2] / "docs/planning.md").read_text("utf-8")
    assert all(f"<!-- begin {name} -->" in page for name in trial_blocks({setting: trial}))
    assert ElementTree.fromstring(plot(setting, trial)).tag.endswith("svg")


def test_a_tree_holds_a_common_beginning_once():
    tree = Tree()
    assert [tree.add([7, 8, 9]), tree.add([7, 8, 5]), tree.add([7, 8])] == [2, 3, 1]
    assert (tree.tokens, tree.paths[3]) == ([7, 8, 9, 5], [0, 1, 3])


def test_questions_answered_together_match_the_network_run_on_each_alone():
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")

    class Letters:
        def encode(self, text, **_):
            return list(text.replace(" ", "").encode())

        def decode(self, ids, **_):
            return "".join(chr(0x100 + n) for n in ids)

    torch.manual_seed(0)
    shape = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    network = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=128, initializer_range=0.5, **shape))
    llm = FewShot("random", dtype="float32")
    llm._loaded = Letters(), network.eval()

    def logits(text, written=()):
        return network(torch.tensor([[*f"ex\n\n{text}".encode(), *written]])).logits[0, -1]

    texts = ["abc", "abd", "x"]
    questions = [Question("ex", text, labels, max_tokens=3) for labels in (("A", "B"), ()) for text in texts]
    answers, _ = llm.ask(questions)
    for text, chosen, wrote in zip(texts, answers[:3], answers[3:], strict=True):
        assert chosen.probabilities["A"] == pytest.approx(logits(text)[[65, 66]].softmax(0)[0].item(), abs=1e-4)
        written = []
        for _ in range(3):
            written.append(int(logits(text, written).argmax()))
        assert wrote.text == Letters().decode(written)
