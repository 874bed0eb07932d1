"""The figures in docs/language-models.md: `python -m agent_tools.evals.llm_checks cascade|combination|model CASES`."""

import argparse
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from agent_tools.context import Call, Request
from agent_tools.errors import InputError, MissingExtraError
from agent_tools.evals.cases import CallInputs, Case, read_cases
from agent_tools.evals.grading import read_labels
from agent_tools.evals.metrics import Share
from agent_tools.evals.scorers import as_answer
from agent_tools.evals.tables import Table, as_plain_text
from agent_tools.gate.gate import Gate
from agent_tools.llm import LLM, Answer, Inquiry, Question, Usage, load_llm
from agent_tools.llm.fencing import fenced_call
from agent_tools.resolve.api import load_resolver
from agent_tools.resolve.cascade import THRESHOLD
from agent_tools.resolve.result import Resolution, Resolver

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


def _resolved(case: Case, resolver: Resolver) -> tuple[Resolution, bool]:
    assert isinstance(case.inputs, Request)
    found = resolver.resolve(case.inputs)
    return found, read_labels(case).grade(as_answer(found, case.inputs)).passed


def cascade_curve(cases: Iterable[Case], resolver: Resolver) -> Table:
    """The share of requests that stay local at each threshold, and the accuracy on those."""
    scored = [(*_resolved(case, resolver), case.record.get("group")) for case in cases]
    rows = []
    for threshold in sorted({0.0, 0.5, 0.7, 0.8, 0.95, 0.98, 0.99, THRESHOLD}):
        right = Share()
        for found, hit, group in scored:
            if found.confidence >= threshold:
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
            print(f"{case.id}: {verdict.action}, not {case.record['expected']}: {verdict.reason}", file=sys.stderr)
        for name in ("all", case.record["expected"]):
            shares[name].add(hit, case.record.get("group"))
    return shares


def combination_table(cases: Iterable[Case]) -> Table:
    rows = [[name, _shown(share)] for name, share in combination(cases).items()]
    return Table("With a scripted judge: not accuracy", ["expected", "action agrees"], sorted(rows))


def measure_model(cases: Sequence[Case], llm: LLM) -> Table:
    """A model's results on reference cases or tool-call cases, with what they cost."""
    gate, resolver = Gate(llm=llm), load_resolver(llm=llm)
    shares: dict[str, Share] = defaultdict(Share)
    usage = Usage()
    for number, case in enumerate(cases, 1):
        if isinstance(case.inputs, CallInputs):
            verdict = case.inputs.run(gate)
            spent, note = verdict.usage, f"{verdict.action} ({verdict.confidence:.2f}) {verdict.reason}"
            hits = {f"{'right' if case.record['correct'] else 'wrong'} calls run": verdict.action == "act"}
        else:
            found, hit = _resolved(case, resolver)
            spent, note = found.usage, found.reason or f"{[entity.id for entity in found.entities]}"
            hits = {"references right": hit, "references unanswered": bool(found.reason)}
        print(f"{number}/{len(cases)} {case.id}: {note}", file=sys.stderr)
        usage += spent or Usage()
        for name, hit in hits.items():
            shares[name].add(hit, case.record.get("group"))
    rows = [[name, _shown(share)] for name, share in sorted(shares.items())]
    rows += [[name, ", ".join(value) if name == "kinds" else str(value)] for name, value in usage]
    return Table(llm.identity, ["figure", "value (95% interval)"], rows)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["cascade", "combination", "model"])
    parser.add_argument("cases", help="labelled cases, as JSON Lines")
    parser.add_argument("--resolver", help="for cascade: a folder that `refgate train` wrote")
    parser.add_argument("--llm", help="for model: its name, as `refgate gate --llm` takes it")
    parser.add_argument("--sample", type=int, help="for model: this many cases, drawn with a fixed seed")
    parser.add_argument("--cache", help="for model: a folder to keep its answers in")
    parser.add_argument("--deadline", type=float, default=600.0, help="for model: seconds for each case")
    given = parser.parse_args(arguments)
    try:
        if given.check == "cascade":
            table = cascade_curve(read_cases(given.cases, "query"), load_resolver(given.resolver))
        elif given.check == "combination":
            table = combination_table(read_cases(given.cases, "call"))
        else:
            cases = list(read_cases(given.cases, "query", "call"))
            Random(0).shuffle(cases)
            llm = load_llm(given.llm or "", cache=given.cache, deadline=given.deadline)
            table = measure_model(cases[: given.sample], llm)
    except (InputError, MissingExtraError) as error:
        parser.error(str(error))
    print(as_plain_text([table]))


if __name__ == "__main__":
    main()
