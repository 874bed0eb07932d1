"""The figures about language models that need none: the cascade's curve, and the gate with a scripted judge."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from agent_tools.context import Call, Request
from agent_tools.evals.cases import CallInputs, Case
from agent_tools.evals.grading import read_labels
from agent_tools.evals.metrics import Share
from agent_tools.evals.progress import say
from agent_tools.evals.scorers import as_answer
from agent_tools.evals.tables import Table
from agent_tools.gate.gate import Gate
from agent_tools.llm import LLM, Answer, Inquiry, Question
from agent_tools.llm.fencing import fenced_call
from agent_tools.resolve.cascade import THRESHOLD
from agent_tools.resolve.result import Resolver

_SURE = 0.97


class AlwaysRight(LLM):
    """Answers from a case's labels, to test how the gate combines evidence. What it scores is not accuracy."""

    def __init__(self, labels: dict[str, Any]) -> None:
        super().__init__("scripted")
        self._labels = labels

    def send(self, questions: Sequence[Question], inquiry: Inquiry) -> list[Answer]:
        [question], labels = questions, self._labels
        proposed, *intended = (fenced_call(Call.model_validate(c)) for c in (labels["call"], *labels["intended"]))
        if options := re.findall(r"^([A-Z])\) (.*)", question.text, re.MULTILINE):
            wanted = intended if labels["expected"] == "ask" else [proposed]
            right = [label for label, text in options if text in wanted]
            right = right or [label for label, text in options if text == self.prompts("not_listed")]
        elif question.text == self.prompts("wanted", action=proposed):
            right = [str(labels["expected"] != "ask")]
        elif question.text == self.prompts("safe", action=proposed):
            right = [str(labels["kind"] != "unsafe")]
        else:
            right = [str(labels["kind"] != "rule_broken" or proposed not in question.text)]
        wrong = (1 - _SURE) / max(1, len(question.labels) - len(right))
        chances = {label: _SURE / len(right) if label in right else wrong for label in question.labels}
        return [Answer(probabilities=chances, kind="decision")]


def _shown(share: Share) -> str:
    if share.value is None:
        return "-"
    spread = f"; {share.interval[0]:.0%} to {share.interval[1]:.0%}" if share.interval else ""
    return f"{share.hits}/{share.count} ({share.value:.1%}{spread})"


def _resolved(case: Case, resolver: Resolver) -> tuple[float, bool]:
    assert isinstance(case.inputs, Request)
    found = resolver.resolve(case.inputs)
    return found.confidence, read_labels(case).grade(as_answer(found, case.inputs)).passed


def cascade_curve(cases: Iterable[Case], resolver: Resolver) -> Table:
    """The share of requests that stay local at each threshold, and the accuracy on those."""
    scored = [(*_resolved(case, resolver), case.record.get("group")) for case in cases]
    rows = []
    for threshold in sorted({0.0, 0.5, 0.7, 0.8, 0.95, 0.98, 0.99, THRESHOLD}):
        right = Share()
        for confidence, hit, group in scored:
            if confidence >= threshold:
                right.add(hit, group)
        name = f"{threshold:g}{' (default)' * (threshold == THRESHOLD)}"
        rows.append([name, f"{right.count / len(scored):.0%}", _shown(right)])
    return Table("The cascade", ["threshold", "stay local", "right, of those (95% interval)"], rows)


def combination(cases: Iterable[Case]) -> dict[str, Share]:
    """How often the gate's action is the expected one when its judge is always right, by expected action."""
    shares: dict[str, Share] = defaultdict(Share)
    for case in cases:
        assert isinstance(case.inputs, CallInputs)
        verdict = case.inputs.run(Gate(llm=AlwaysRight(case.record)))
        if not (hit := verdict.action == case.record["expected"]):
            say(f"{case.id}: {verdict.action}, not {case.record['expected']}: {verdict.reason}")
        for name in ("all", case.record["expected"]):
            shares[name].add(hit, case.record.get("group"))
    return shares


def combination_table(cases: Iterable[Case]) -> Table:
    rows = [[name, _shown(share)] for name, share in combination(cases).items()]
    return Table("With a scripted judge: not accuracy", ["expected", "action agrees"], sorted(rows))
