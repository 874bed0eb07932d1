"""The other records and values that could stand in an argument's place."""

import re
from typing import Any

from agent_tools.context import Entity
from agent_tools.gate.arguments import Style
from agent_tools.gate.signs import Finding, Findings
from agent_tools.gate.verdict import Path
from agent_tools.values import substitute

_RIVAL_RECORDS = 12
_RIVAL_VALUES = 3
_CODE = re.compile(r"(?<![\w/.-])(?=[\w/-]*(?:\d|\.\w))[\w/.-]*\w")


def rival_records(finding: Finding, findings: Findings) -> list[tuple[dict[Path, Any], float, Entity]]:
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


def other_codes(finding: Finding, findings: Findings) -> list[str]:
    """For a file name or a code that nobody gave: those of the same form that the user named and the call lacks."""
    argument = finding.argument
    if argument.style is not Style.CODE or not isinstance(argument.value, str) or finding.trace.grounded:
        return []
    used = " ".join(other.argument.text for other in findings.arguments).casefold()
    codes = _CODE.findall(findings.evidence.latest.text[:2000])
    return [code for code in codes if _form(code) == _form(argument.value) and code.casefold() not in used]


def rival_values(finding: Finding, findings: Findings) -> list[Any]:
    argument = finding.argument
    said = [*(substitute(argument.value, other) for other in finding.trace.others), *other_codes(finding, findings)]
    return list(dict.fromkeys(value for value in said if value is not None and value != argument.value))[:_RIVAL_VALUES]
