"""Labelled cases as the network's examples."""

from agent_tools.context import Call, Entity, Request
from agent_tools.errors import validated
from agent_tools.gate.arguments import Argument, arguments_of
from agent_tools.gate.evidence import Evidence
from agent_tools.gate.judge import KINDS, read_call
from agent_tools.gate.situation import Situation
from agent_tools.gate.targets import find_targets, target_requests
from agent_tools.resolve.decoding import Mode
from agent_tools.resolve.reading import read_request
from agent_tools.resolve.tokens import Vocabulary
from agent_tools.training.batch import Example, Judgement, Reference
from agent_tools.training.written import Case

# The kinds of the public sets, in the judge's terms.
_PUBLIC_KINDS = {"premature": "invented", "superseded": "wrong_value", "other_offer": "wrong_target"}


def reference(case: Case, vocabulary: Vocabulary) -> Reference:
    reading = read_request(validated(Request, case), vocabulary)
    ids = [item.id for item in reading.items if isinstance(item, Entity)]
    answer = sorted({ids.index(str(id_)) for id_ in case["answer"]})
    many = Mode.AMBIGUOUS if case.get("ambiguous") else Mode.ANY if case.get("any") else Mode.SEVERAL
    return Reference(reading, answer, many if len(answer) > 1 else Mode(len(answer)))


def row_kinds(case: Case, arguments: list[Argument], evidence: Evidence) -> dict[int, int]:
    """What is known of each part of a labelled call: row 0 is the action, and the others are the arguments."""
    if case["correct"]:
        return dict.fromkeys(range(len(arguments) + 1), 0)
    name = _PUBLIC_KINDS.get(case.get("kind", ""), case.get("kind"))
    if name not in KINDS:
        return {}
    kind, call = KINDS.index(name), evidence.situation.call
    intended = [Call.model_validate(other) for other in case.get("intended", [])]
    twins = [other for other in intended if other.name == call.name]
    if name in ("not_requested", "wrong_tool") or (intended and not twins):
        return {0: kind}
    if blamed := case.get("hidden", {}).get("wrong_args"):
        wrong = [argument.path[0] in blamed for argument in arguments]
        if name == "invented":
            return {row: kind for row, fault in enumerate(wrong, 1) if fault}
    elif len(twins) == 1:
        right = [(other.name, other.value) for other in arguments_of(twins[0], None, evidence.now)]
        wrong = [(argument.name, argument.value) not in right for argument in arguments]
    else:
        return {} if name == "overreach" else {0: 0}
    return {0: 0 if any(wrong) else kind} | {row: kind * fault for row, fault in enumerate(wrong, 1)}


def _judgement(case: Case, vocabulary: Vocabulary) -> Judgement:
    situation = validated(Situation, case)
    evidence = Evidence(situation)
    arguments = arguments_of(situation.call, situation.tool, evidence.now)
    windows = read_call(arguments, find_targets(arguments, evidence), evidence, vocabulary)
    return Judgement(windows, row_kinds(case, arguments, evidence), case["correct"])


def example(case: Case, vocabulary: Vocabulary) -> Example:
    """The example for a reference case or a tool-call case."""
    return reference(case, vocabulary) if "query" in case else _judgement(case, vocabulary)


def target_cases(calls: list[Case]) -> list[Case]:
    """Reference cases, as the gate puts them to the resolver, from the calls that are right or ambiguous."""
    found: dict[tuple[object, ...], Case] = {}
    for case in calls:
        if not case["correct"] and case["kind"] != "ambiguous":
            continue
        situation = validated(Situation, case)
        evidence = Evidence(situation)
        targets = find_targets(arguments_of(situation.call, situation.tool, evidence.now), evidence)
        for group, request in target_requests(targets, evidence):
            named = {t.holder.entity.id for t in targets if t and t.holder.group is group and t.rivals}
            blank = {"group": case["group"], "answer": set(), "ambiguous": not case["correct"], **dict(request)}
            key = (case["group"], str(case["messages"]), group.entities[0].id, case["correct"])
            found.setdefault(key, blank)["answer"] |= named
    return [case for case in found.values() if len(case["answer"]) > case["ambiguous"]]
