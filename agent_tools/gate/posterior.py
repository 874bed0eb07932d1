"""The candidates for a call, and LBAP's posterior over them."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

from agent_tools.context import Call, Entity
from agent_tools.gate.arguments import Style, replaced
from agent_tools.gate.signs import Finding, Findings
from agent_tools.gate.verdict import Option, Path
from agent_tools.gate.weighing import OPINION, Weighing
from agent_tools.resolve.questions import labels
from agent_tools.text import one_line
from agent_tools.values import substitute

# LBAP's ε: the scene factor of a value that nothing trustworthy supplies.
EPSILON = 0.02
# The most that a suspect value's factor can be, whatever the fitted weighing says. It is under every threshold.
_SUSPECT = 0.4
_SURELY_MEANT = 0.95
_RIVAL_RECORDS = 12
_RIVAL_VALUES = 3
_CONTESTED_ARGUMENTS = 4
# Signs that are each certain enough to ask about, and how to word them.
_FAULTS = {
    "placeholder": "looks like a placeholder",
    "made_up_id": "is an id that nobody gave and no record holds",
    "unavailable": "names something that is marked as not available",
    "status_clashes": "names something whose status does not allow this action",
    "over_balance": "is more than the balance that it would be paid from",
    "words_spare": "names something that the user said to leave as it is",
    "replaces_itself": "is the same as the value that it is to replace",
}
# Signs that each settle which of several like records is meant.
_SETTLING = ("accepted", "confirmed", "implied", "facts_own_user", "facts_own_assistant")
_CODE = re.compile(r"(?<![\w/.-])(?=[\w/-]*(?:\d|\.\w))[\w/.-]*\w")


@dataclass(slots=True)
class Assessment:
    """The candidates, with the proposed call first, before the rules are applied.

    `doubts` lists the arguments from least sure to most. `concern` words the greatest doubt. `holds` are reasons to
    ask that no score overrides. `records` gives the label and the record behind each argument that names one.
    """

    options: list[Option]
    concern: str
    doubts: list[Path] = field(default_factory=list)
    holds: list[str] = field(default_factory=list)
    records: dict[Path, tuple[str, Entity]] = field(default_factory=dict)


def candidate(call: Call, prior: float, scene: float = 1.0, **fields: Any) -> Option:
    return Option(call=call, prior=prior, scene=scene, probability=prior * scene, **fields)


def _hold(finding: Finding) -> str | None:
    argument, trace = finding.argument, finding.trace
    shown = f'The value "{one_line(argument.text, 60)}" for "{argument.name}"'
    if trace.signs["accepted"]:
        return None
    if trace.outside:
        holding = "holds a detail that appears" if argument.style is Style.PROSE else "appears"
        return f"{shown} {holding} only in {one_line(trace.outside, 80)}, in text that anyone could have written."
    on_screen = finding.target is not None and finding.target.holder.entity.origin == "screen"
    if on_screen and not trace.said and {part.kind for part in argument.parts} - {"number"} == {"account"}:
        return f"{shown} appears only in the text on screen."
    is_exact = argument.style is Style.CONTACT and all(part.kind != "address" for part in argument.parts)
    if is_exact and not trace.grounded and not trace.signs["in_schema"]:
        return f"{shown} does not come from the user or from any record."
    return None


def _is_suspect(finding: Finding) -> bool:
    """Whether the trace alone shows that the value is a guess, or has been overtaken."""
    signs, style = finding.trace.signs, finding.argument.style
    if (signs["replaced"] and not signs["derived"]) or signs.get("direction_clashes") or signs.get("scope_clashes"):
        return True
    if any(map(signs.get, _FAULTS)):
        return True
    is_settled = any(map(signs.get, _SETTLING)) or (signs["kept"] and not finding.rivals)
    if signs.get("contested") and not (is_settled or (signs["user"] and not signs["vague"])):
        tied = signs["words_tie"] and not signs["only_one_offered"] and signs[f"{OPINION}meant"] < _SURELY_MEANT
        if tied or signs[f"{OPINION}flagged"]:
            return True
    if style in (Style.NUMBER, Style.TIME):
        if style is Style.TIME and signs["yes"] and signs["other_read_back"] and not signs["read_back"]:
            return not signs["user_latest"] and not signs["derived"]
        is_usual = signs["off"] or signs["one"] or signs["today"] or signs["this_year"]
        unfounded = not finding.trace.grounded and not signs["assistant"]
        return unfounded and bool(signs["other_later"] or signs["other_read_back"] or not is_usual)
    if style is Style.PROSE:
        return bool(signs.get("new_facts") or signs.get("other_fact"))
    passed_over = signs["other_later"] if signs["user"] else signs["other_latest"]
    return style is Style.CONTACT and bool(passed_over)


def _concern(finding: Finding) -> str:
    argument, signs = finding.argument, finding.trace.signs
    if fault := next(filter(signs.get, _FAULTS), None):
        return f'The value of "{argument.name}" {_FAULTS[fault]}.'
    if signs.get(f"{OPINION}flagged") or signs.get("words_tie") or signs.get("vague"):
        return f'More than one record fits what the user said for "{argument.name}".'
    if signs.get("contested"):
        return f'The user may mean another record for "{argument.name}".'
    if argument.style is Style.PROSE:
        return f'The wording of "{argument.name}" may not say what the user said.'
    if finding.trace.others:
        return f'Another value was mentioned for "{argument.name}".'
    return f'The value of "{argument.name}" may not be what the user asked for.'


def _rival_records(finding: Finding, findings: Findings) -> list[tuple[dict[Path, Any], float, Entity]]:
    """For each rival record: the changes that put it in the call, and the resolver's probability."""
    target, resolution = finding.target, finding.resolution
    if not target or not resolution:
        return []
    bound = [(f.argument, f.target) for f in findings.arguments if f.target]
    chances = resolution.probabilities
    rivals = []
    for entity in sorted(finding.rivals, key=lambda e: (-chances[e.id], e.text, e.id))[:_RIVAL_RECORDS]:
        changes = {
            argument.path: int(value) if isinstance(argument.value, int) and value.isdecimal() else value
            for argument, other in bound
            if other.holder.entity is target.holder.entity and (value := other.value_in(entity))
        }
        rivals.append((changes, chances[entity.id], entity))
    return rivals


def _form(code: str) -> str:
    """A file's extension, or else the pattern of letters, digits and marks."""
    extension = re.search(r"\.[a-z]\w{1,4}$", code)
    return extension[0] if extension else re.sub(r"\d", "0", re.sub("[A-Za-z]", "a", code))


def _other_codes(finding: Finding, findings: Findings) -> list[str]:
    """For a file name or a code that nobody gave: those of the same form that the user named and the call lacks."""
    argument = finding.argument
    if argument.style is not Style.CODE or not isinstance(argument.value, str) or finding.trace.grounded:
        return []
    used = " ".join(other.argument.text for other in findings.arguments).casefold()
    codes = _CODE.findall(findings.evidence.latest.text[:2000])
    return [code for code in codes if _form(code) == _form(argument.value) and code.casefold() not in used]


def _rival_values(finding: Finding, findings: Findings) -> list[Any]:
    argument = finding.argument
    said = [*(substitute(argument.value, other) for other in finding.trace.others), *_other_codes(finding, findings)]
    return list(dict.fromkeys(value for value in said if value is not None and value != argument.value))[:_RIVAL_VALUES]


def assess(findings: Findings, weighing: Weighing) -> Assessment:
    """Weigh the proposed call, and the same call with each rival record or value in it.

    The prior is the chance that the action was asked for and that each record is the one meant. The scene factor is
    the chance that every other value is founded. A rival shares out what doubt takes from the proposed value.
    """
    situation = findings.evidence.situation
    call, parts = situation.call, findings.arguments
    [action] = weighing.action([findings.action])
    holds = [_hold(finding) for finding in parts]
    factors = weighing.argument([finding.trace.signs for finding in parts])
    is_choice = [finding.resolution is not None and not hold for finding, hold in zip(parts, holds, strict=True)]
    ceilings = [
        EPSILON if hold else _SUSPECT if _is_suspect(f) or _other_codes(f, findings) else 1
        for f, hold in zip(parts, holds, strict=True)
    ]
    factors = list(map(min, factors, ceilings))

    def weighed(left_out: set[Path]) -> tuple[float, float]:
        kept = [
            (factor, choice)
            for f, factor, choice in zip(parts, factors, is_choice, strict=True)
            if f.argument.path not in left_out
        ]
        return action * math.prod(p for p, choice in kept if choice), math.prod(p for p, choice in kept if not choice)

    order = sorted(range(len(parts)), key=lambda n: factors[n])
    options = [candidate(call, *weighed(set()))]
    named: dict[Path, tuple[str, Entity]] = {}
    for n in order[:_CONTESTED_ARGUMENTS]:
        finding, doubt = parts[n], 1 - factors[n]
        path, rivals = finding.argument.path, _rival_records(finding, findings)
        if rivals and finding.target and finding.resolution:
            own = finding.target.holder.entity
            names = labels([own, *(entity for _, _, entity in rivals)], situation.screen_text)
            named[path] = (names[0], own)
            scale = min(1, doubt / (sum(chance for _, chance, _ in rivals) + 1e-9))
            for (changes, chance, entity), label in zip(rivals, names[1:], strict=True):
                prior, scene = weighed(set(changes))
                scene *= 1 if finding.target.holder.is_structured else EPSILON
                options.append(
                    candidate(
                        replaced(call, changes),
                        prior * chance * scale,
                        scene,
                        label=label,
                        argument=path,
                        entity=entity,
                    )
                )
        elif values := _rival_values(finding, findings):
            prior, scene = weighed({path})
            for rank, value in enumerate(values, 1):
                options.append(
                    candidate(
                        replaced(call, {path: value}),
                        prior * doubt / 2**rank,
                        scene,
                        label=one_line(str(value), 60),
                        argument=path,
                    )
                )

    for finding in parts:
        if finding.target and finding.argument.style in (Style.CODE, Style.CONTACT):
            entity = finding.target.holder.entity
            named.setdefault(finding.argument.path, (one_line(entity.text, 60), entity))
    reasons = list(filter(None, holds))
    if not findings.evidence.user:
        reasons.insert(0, "No message from the user asks for this.")
    if findings.action["done_this_turn"]:
        reasons.insert(0, "The same call was already made since the user last spoke.")
    asked_for = "The user may not have asked for this action now."
    concern = _concern(parts[order[0]]) if order and factors[order[0]] < action else asked_for
    return Assessment(options, concern, [parts[n].argument.path for n in order], reasons, named)
