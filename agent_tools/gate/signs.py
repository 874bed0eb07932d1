"""Everything that the offline gate measures about a call, as named numbers."""

import math
import re
from dataclasses import dataclass, field

from agent_tools.context import Entity, Request
from agent_tools.gate.aliases import as_meant
from agent_tools.gate.arguments import Argument, Style, arguments_of
from agent_tools.gate.consistency import Consistency
from agent_tools.gate.evidence import Evidence
from agent_tools.gate.judge import KINDS, read_call
from agent_tools.gate.past_calls import past_signs
from agent_tools.gate.recency import Recency
from agent_tools.gate.replies import read_reply
from agent_tools.gate.situation import Situation
from agent_tools.gate.targets import Target, find_targets, target_requests
from agent_tools.gate.trace import Trace, Tracer
from agent_tools.gate.weighing import OPINION
from agent_tools.gate.wording import tool_signs
from agent_tools.resolve.cues import read_cues, spared
from agent_tools.resolve.decoding import Doubles
from agent_tools.resolve.lexicon import Lexicon
from agent_tools.resolve.model import Model
from agent_tools.resolve.result import Resolution, Resolver
from agent_tools.text import STOP_WORDS, spaced, stem, stems

Signs = dict[str, float]
_OBJECTION = re.compile(r"\b(?:cannot|can't|unable|not (?:be )?(?:able|eligible|allowed|possible|permitted))\b")
_NAME = re.compile(r"(?<=[a-z,] )(?!\w+day\b)[A-Z][a-z]{2,}\b(?! (?:the )?\d)")
_GO_AHEAD = re.compile(
    r"(?:^\W*(?:yeah|yep|sure|ok|okay|confirmed)|"
    r"(?:^\W*|[.!,—–-] ?)(?:please |let['’]s |you can )?(?:go ahead|proceed|i confirm|yes))\b"
    r"(?!\W+(?:but|except|wait|no|(?:only )?(?:if|once|when))\b)"
)
_AMENDS = re.compile(r"\b(?:but|except|instead|actually|rather|however|though|only if|as long as|make (?:it|that))\b")
_LOOKS_UP = stems("get find search list check fetch retrieve query lookup view show read calculate compute describe")
_KEEPING = stems("keep leave spare save pin merge")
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


def _contest_signs(target: Target, rivals: list[Entity], request: Request, evidence: Evidence) -> Signs:
    """How the user's words, taken literally, divide between the record in the call and its rivals."""
    own, asked = target.holder.entity, stems(request.query)
    own_hits, *hits = (asked & stems(" ".join([e.text, *e.facts.values()])[:400]) for e in (own, *rivals))
    prompt = evidence.prompt.stems if evidence.prompt else set()
    offered = [bool(name := stems(entity.text)) and name <= prompt for entity in (own, *rivals)]
    denied = read_cues(evidence.latest.words[-200:]).negated
    singling = own_hits.difference(*hits)
    left_alone = (
        set() if _KEEPING & stems(spaced(evidence.situation.call.name)) else spared(evidence.latest.words[-200:])
    )
    return {
        "contested": 1,
        "words_single_out": bool(own_hits) and all(own_hits - other for other in hits),
        "words_tie": bool(own_hits) and own_hits in hits,
        "words_favour_rival": any(other > own_hits for other in hits),
        "words_deny": bool(singling & denied),
        "words_spare": bool(singling) and singling <= left_alone,
        "only_one_offered": offered[0] and not any(offered[1:]),
        "vague": target.vague,
    }


def _sole_signs(record: Entity, evidence: Evidence, names_left: float) -> Signs:
    """With no rival, a part of its name is enough to pick a record, unless the user gave a name that it lacks."""
    named = bool(stems(record.text[:200]) & evidence.user_stems)
    return {
        "sole": 1,
        "sole_named": named and not names_left,
        "sole_misnamed": bool(names_left),
    }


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


def _action_signs(tracer: Tracer, evidence: Evidence) -> Signs:
    situation, latest = evidence.situation, evidence.latest
    call, tool = situation.call, situation.tool
    name = stems(spaced(call.name.replace(".", " ")))
    about = stems(tool.description[:300]) if tool else set()
    others = [stems(spaced(other.name.replace(".", " "))) - name for other in situation.other_tools]
    reply = read_reply(latest.text[:500], frozenset(spaced(call.name).split()))
    content = [stem(word) for word in latest.words if word.isalnum() and word not in STOP_WORDS]
    explained = tracer.call_stems | name | about
    prompt = evidence.prompt
    return {
        "named": len(name & evidence.user_stems) / max(1, len(name)),
        "named_latest": len(name & latest.stems) / max(1, len(name)),
        "other_named": any(other & latest.stems - explained for other in others),
        "explained": sum(term in explained for term in content) / max(1, len(content)),
        "unexplained": min(sum(term not in explained for term in content), 8) / 4,
        "names_left": min(len(stems(" ".join(_NAME.findall(latest.text[:2000]))) - explained), 3) / 3,
        "values_left": min(len(tracer.unused(latest)), 2) / 2,
        "answers_prompt": prompt is not None,
        "prompt_asks": bool(prompt and "?" in prompt.text),
        "prompt_names": len(name & prompt.stems) / max(1, len(name)) if prompt else 0,
        "yes": reply.yes and not reply.no and not reply.stop and prompt is not None,
        "bare_yes": reply.yes
        and len(stems(reply.rest)) < 2
        and not (reply.no or reply.stop or reply.hesitant)
        and prompt is not None,
        "no": reply.no,
        "stop": reply.stop,
        "hesitant": reply.hesitant,
        "turns": min(len(evidence.user), 6) / 3,
        "objected": any(_OBJECTION.search(turn.folded) for turn in evidence.assistant[-8:]),
        "go_ahead": prompt is not None and bool(_GO_AHEAD.search(latest.folded[:2000])),
        "amends": prompt is not None and bool(_AMENDS.search(latest.folded[:2000])),
        "looks_up": bool(_LOOKS_UP & (name | stems(tool.description.split()[0] if about and tool else ""))),
    }


def trace_call(situation: Situation, lexicon: Lexicon) -> Findings:
    """The signs that need no model."""
    evidence = Evidence(situation)
    arguments = arguments_of(situation.call, situation.tool, evidence.now)
    targets = find_targets(arguments, evidence)
    tracer = Tracer(arguments, targets, evidence, lexicon)
    requests = {id(group): request for group, request in target_requests(targets, evidence)}
    named = {target.holder.entity.id for target in targets if target}
    action = _action_signs(tracer, evidence) | tool_signs(evidence, lexicon) | past_signs(evidence)
    recency, consistency = Recency(tracer, evidence), Consistency(arguments, targets, evidence)
    findings = [Finding(argument, tracer.trace(n), targets[n]) for n, argument in enumerate(arguments)]
    action["latest_used"] = any(f.trace.signs["user_latest"] and not f.trace.signs["read_back"] for f in findings)
    for n, finding in enumerate(findings):
        argument, target, signs = finding.argument, finding.target, finding.trace.signs
        signs |= (
            {name: action[name] for name in _SHARED} | consistency.signs(n) | recency.signs(argument, finding.trace)
        )
        # As in "no, the one at the Grand", when the call still holds the name that was read back.
        is_stale = signs["corrected_since"] and not signs["user_latest"]
        signs["name_passed_over"] = action["names_left"] * is_stale * (argument.style in (Style.NAME, Style.PROSE))
        signs["accepted"] = (
            signs["read_back"] and action["yes"] and not signs["other_latest"] and not action["hesitant"]
        )
        if target and target.rivals and (request := requests.get(id(target.holder.group))):
            shortlisted = {entity.id for entity in request.entities} - named
            finding.request, finding.rivals = request, [entity for entity in target.rivals if entity.id in shortlisted]
            signs |= _contest_signs(target, finding.rivals, request, evidence)
            signs |= recency.record_signs(target.holder.entity, finding.rivals)
        elif target:
            signs |= _sole_signs(target.holder.entity, evidence, action["names_left"])
        signs["confirmed"] = action["go_ahead"] and bool(signs["read_back"] or signs.get("facts_read_back"))
    return Findings(action, findings, evidence)


def measure(situation: Situation, model: Model, resolver: Resolver) -> Findings:
    """Trace each argument, have the encoder judge each part, and ask the resolver about each contested record."""
    findings = trace_call(situation, model.vocabulary.lexicon)
    parts = findings.arguments
    shown = [as_meant(f.argument) if f.trace.signs.get("glossed") else f.argument for f in parts]
    windows = read_call(shown, [f.target for f in parts], findings.evidence, model.vocabulary)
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
