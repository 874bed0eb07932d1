"""The candidates for a call, and LBAP's posterior over them."""

import math
from dataclasses import dataclass, field
from typing import Any

from agent_tools.context import Call, Entity
from agent_tools.gate.alternatives import other_codes, rival_records, rival_values
from agent_tools.gate.arguments import Style, replaced
from agent_tools.gate.periods import with_length_kept
from agent_tools.gate.signs import Findings
from agent_tools.gate.suspicion import action_fault, concern_about, hold_on, is_suspect, is_worked_out
from agent_tools.gate.verdict import Option, Path
from agent_tools.gate.weighing import Weighing
from agent_tools.resolve.questions import labels
from agent_tools.text import one_line

# LBAP's ε: the scene factor of a value that nothing trustworthy supplies.
EPSILON = 0.02
# The most that a suspect value's factor can be, whatever the fitted weighing says. It is under every threshold.
_SUSPECT = 0.4
# The least that it can be for a value that was worked out exactly, and is not suspect.
_WORKED_OUT = 0.97
_CONTESTED_ARGUMENTS = 4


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


def assess(findings: Findings, weighing: Weighing) -> Assessment:
    """Weigh the proposed call, and the same call with each rival record or value in it.

    The prior is the chance that the action was asked for and that each record is the one meant. The scene factor is
    the chance that every other value is founded. A rival shares out what doubt takes from the proposed value.
    """
    situation = findings.evidence.situation
    call, parts = situation.call, findings.arguments
    [action] = weighing.action([findings.action])
    if fault := action_fault(findings.action):
        action = min(action, _SUSPECT)
    holds = [hold_on(finding) for finding in parts]
    factors = weighing.argument([finding.trace.signs for finding in parts])
    is_choice = [finding.resolution is not None and not hold for finding, hold in zip(parts, holds, strict=True)]
    ceilings = [
        EPSILON if hold else _SUSPECT if is_suspect(f) or other_codes(f, findings) else 1
        for f, hold in zip(parts, holds, strict=True)
    ]
    floors = [_WORKED_OUT * is_worked_out(finding) for finding in parts]
    factors = list(map(min, map(max, factors, floors), ceilings))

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
        path, rivals = finding.argument.path, rival_records(finding, findings)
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
        elif values := rival_values(finding, findings):
            prior, scene = weighed({path})
            for rank, value in enumerate(values, 1):
                options.append(
                    candidate(
                        with_length_kept(call, replaced(call, {path: value}), findings.evidence.now),
                        prior * doubt / 2**rank,
                        scene,
                        label=one_line(str(value), 60),
                        argument=path,
                    )
                )

    for finding in parts:
        if finding.target and not finding.target.is_shared and finding.argument.style in (Style.CODE, Style.CONTACT):
            entity = finding.target.holder.entity
            named.setdefault(finding.argument.path, (one_line(entity.text, 60), entity))
    reasons = list(filter(None, holds))
    if not findings.evidence.user:
        reasons.insert(0, "No message from the user asks for this.")
    if findings.action["done_this_turn"]:
        reasons.insert(0, "The same call was already made since the user last spoke.")
    asked_for = "The user may not have asked for this action now."
    concern = concern_about(parts[order[0]]) if order and factors[order[0]] < action else asked_for
    return Assessment(options, fault or concern, [parts[n].argument.path for n in order], reasons, named)
