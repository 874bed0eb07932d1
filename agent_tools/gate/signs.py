"""Everything that the offline gate measures about a call, as named numbers."""

import math
from dataclasses import dataclass, field

from agent_tools.context import Entity, Request
from agent_tools.gate.arguments import Argument, Style, arguments_of
from agent_tools.gate.asked_for import asks_for_a_change, request_signs
from agent_tools.gate.call_values import CallValues
from agent_tools.gate.consistency import Consistency
from agent_tools.gate.contest import contest_signs, sole_signs
from agent_tools.gate.description import Described, described, description_signs
from agent_tools.gate.evidence import Evidence
from agent_tools.gate.judge import KINDS, read_call
from agent_tools.gate.misreadings import Misreadings
from agent_tools.gate.past_calls import past_signs
from agent_tools.gate.periods import period_signs
from agent_tools.gate.recency import Recency
from agent_tools.gate.situation import Situation
from agent_tools.gate.targets import Target, find_targets, target_requests
from agent_tools.gate.trace import Trace, trace_argument
from agent_tools.gate.weighing import OPINION
from agent_tools.gate.wording import direction_signs, tool_signs
from agent_tools.resolve.decoding import Doubles
from agent_tools.resolve.lexicon import Lexicon
from agent_tools.resolve.model import Model
from agent_tools.resolve.result import Resolution, Resolver

Signs = dict[str, float]
_SHARED = ("yes", "bare_yes", "no", "turns", "go_ahead", "amends", "looks_up", "latest_used")


@dataclass(slots=True)
class Finding:
    """One argument and its trace. If it names one record of several, also what the resolver was asked, and said."""

    argument: Argument
    trace: Trace
    target: Target | None
    request: Request | None = None
    rivals: list[Entity] = field(default_factory=list)
    resolution: Resolution | None = None


@dataclass(slots=True)
class Findings:
    action: Signs
    arguments: list[Finding]
    evidence: Evidence


def _odds(probability: float) -> float:
    return math.log((probability + 1e-3) / (1.001 - probability)) / 3


def _judged(kinds: Doubles) -> Signs:
    faults = {f"{OPINION}{kind}": float(chance) for kind, chance in zip(KINDS, kinds, strict=True)}
    return {f"{OPINION}right": _odds(kinds[0]), **faults}


def _resolved(own: Entity, rivals: list[Entity], found: Resolution) -> Signs:
    meant, rival = found.probabilities[own.id], max((found.probabilities[e.id] for e in rivals), default=0)
    opinions = {
        "meant": meant,
        "meant_odds": _odds(meant),
        "rival": rival,
        "lead": _odds((meant + 0.01) / (meant + rival + 0.02)),
        "chosen": any(entity.id == own.id for entity in found.entities),
        "flagged": found.ambiguous,
        "nothing_meant": not found.entities,
    }
    return {f"{OPINION}{name}": value for name, value in opinions.items()}


def trace_call(situation: Situation, lexicon: Lexicon) -> Findings:
    """The signs that need no model."""
    evidence = Evidence(situation)
    arguments = arguments_of(situation.call, situation.tool, evidence.now)
    targets = find_targets(arguments, evidence)
    values = CallValues(arguments, targets, evidence)
    requests = {id(group): request for group, request in target_requests(targets, evidence)}
    named = {target.holder.entity.id for target in targets if target}
    action = request_signs(values) | tool_signs(evidence, lexicon) | past_signs(evidence)
    recency, consistency = Recency(values, lexicon), Consistency(arguments, targets, evidence)
    findings = [
        Finding(argument, trace_argument(argument, target, values, lexicon), target)
        for argument, target in zip(arguments, targets, strict=True)
    ]
    action["latest_used"] = any(f.trace.signs["user_latest"] and not f.trace.signs["read_back"] for f in findings)
    is_new = any(f.argument.style in (Style.NUMBER, Style.TIME) and f.trace.last_turn < 0 for f in findings)
    action["change_ignored"] = asks_for_a_change(evidence) and not action["latest_used"] and not is_new
    directions = direction_signs(arguments, targets, evidence)
    misreadings, periods = Misreadings(values), period_signs(targets, values)
    descriptions: dict[tuple[int, str, str], Described | None] = {}
    for n, finding in enumerate(findings):
        argument, target, signs = finding.argument, finding.target, finding.trace.signs
        signs |= (
            {name: action[name] for name in _SHARED} | consistency.signs(n) | recency.signs(argument, finding.trace)
        )
        signs |= directions[n] | misreadings.signs(argument, target, finding.trace) | periods.get(argument.path, {})
        # As in "no, the one at the Grand", when the call still holds the name that was read back.
        is_stale = signs["corrected_since"] and not signs["user_latest"]
        signs["name_passed_over"] = action["names_left"] * is_stale * (argument.style in (Style.NAME, Style.PROSE))
        signs["accepted"] = (
            signs["read_back"] and action["yes"] and not signs["other_latest"] and not action["hesitant"]
        )
        if target and target.rivals and (request := requests.get(id(target.holder.group))):
            shortlisted = {entity.id for entity in request.entities} - named
            finding.request, finding.rivals = request, [entity for entity in target.rivals if entity.id in shortlisted]
            signs |= contest_signs(target, finding.rivals, request, evidence)
            if (listing := (id(request), target.holder.entity.type, target.holder.field)) not in descriptions:
                descriptions[listing] = described(target, values)
            signs |= description_signs(target, descriptions[listing])
        elif target:
            signs |= sole_signs(target.holder.entity, evidence, action["names_left"])
        signs["confirmed"] = action["go_ahead"] and bool(signs["read_back"] or signs.get("facts_read_back"))
    return Findings(action, findings, evidence)


def measure(situation: Situation, model: Model, resolver: Resolver) -> Findings:
    """Trace each argument, have the encoder judge each part, and ask the resolver about each contested record."""
    findings = trace_call(situation, model.vocabulary.lexicon)
    parts = findings.arguments
    windows = read_call([f.argument for f in parts], [f.target for f in parts], findings.evidence, model.vocabulary)
    action, *kinds = model.judge(windows)
    findings.action |= _judged(action)
    requests = {id(finding.request): finding.request for finding in parts if finding.request}
    resolutions = {key: resolver.resolve(request) for key, request in requests.items()}
    for finding, judged in zip(parts, kinds, strict=True):
        finding.trace.signs |= _judged(judged)
        if finding.target and (found := resolutions.get(id(finding.request))):
            if found.reason:
                raise RuntimeError(found.reason)
            finding.resolution = found
            finding.trace.signs |= _resolved(finding.target.holder.entity, finding.rivals, found)
    return findings
