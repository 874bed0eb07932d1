"""Whether the user's last turn asks for the action, or agrees to it."""

import re

from agent_tools.context import Tool
from agent_tools.gate.arguments import Style
from agent_tools.gate.call_values import CallValues
from agent_tools.gate.evidence import Evidence
from agent_tools.gate.replies import read_reply
from agent_tools.text import STOP_WORDS, dotless, spaced, stem, stems

_OBJECTION = re.compile(r"\b(?:cannot|can't|unable|not (?:be )?(?:able|eligible|allowed|possible|permitted))\b")
_NAME = re.compile(r"(?<=[a-z,] )(?!\w+day\b)[A-Z][a-z]{2,}\b(?! (?:the )?\d)")
_GO_AHEAD = re.compile(
    r"(?:^\W*(?:yeah|yep|sure|ok|okay|confirmed)|"
    r"(?:^\W*|[.!,—–-] ?)(?:please |let['’]s |you can )?(?:go ahead|proceed|i confirm|yes))\b"
    r"(?!\W+(?:but|except|wait|no|(?:only )?(?:if|once|when))\b)"
)
_AMENDS = re.compile(r"\b(?:but|except|instead|actually|rather|however|though|only if|as long as|make (?:it|that))\b")
_LOOKS_UP = stems("get find search list check fetch retrieve query lookup view show read calculate compute describe")
_CHANGE = re.compile(
    r"\b(?:although|plus|extra|on top|earlier|sooner|(?:bit|little|hour|minutes|day|week) later|"
    r"one (?:more|less|fewer)|joining|coming (?:too|along|as well)|dropped out|can['’]?t (?:come|make it))\b"
    r"(?![^.!]*\?)"
)
_WHEN = re.compile(r"\b(?:date|day|when|scheduled?|due|(?<=\w )(?:at|on))$")
_PUT_OFF = re.compile(r"\b(?:(?:at|after) the end|starting|as of|effective|not until)\b")
_SHORT_REPLY = 20


def asks_for_a_change(evidence: Evidence) -> bool:
    """Whether a yes to a read-back comes with a change that names no value, as in "yes, a bit earlier"."""
    latest = evidence.latest
    is_reply = evidence.prompt is not None and len(latest.words) <= _SHORT_REPLY and read_reply(latest.text).yes
    return is_reply and bool(_CHANGE.search(latest.folded))


def _parameters(tool: Tool | None) -> set[str]:
    known = tool.parameters.get("properties") if tool else None
    return set(known) if isinstance(known, dict) else set()


def _drops_a_date(values: CallValues) -> bool:
    """Whether the user named a day to come, and the call has none though its tool, or a like one, takes a day."""
    evidence = values.evidence
    situation, latest, today = evidence.situation, evidence.latest, evidence.now.date()
    if any(argument.style is Style.TIME for argument in values.arguments):
        return False
    given, offered = set(situation.call.arguments), _parameters(situation.tool)
    days = [said for said in values.unused(latest) if said.kind == "date" and said.readings]
    # As for pausing now, after "stop it at the end of the month", where another tool sets the last day.
    if any(_PUT_OFF.search(latest.folded[: said.end]) and not stems(said.text) & values.named_stems for said in days):
        offered = offered.union(*(own for tool in situation.other_tools if given <= (own := _parameters(tool))))
    is_omitted = any(_WHEN.search(spaced(name)) for name in offered - given)
    return is_omitted and min((said.readings[0] for said in days), default=today) > today


def request_signs(values: CallValues) -> dict[str, float]:
    evidence = values.evidence
    situation, latest = evidence.situation, evidence.latest
    call, tool = situation.call, situation.tool
    name = stems(evidence.action)
    about = stems(tool.description[:300]) if tool else set()
    others = [stems(dotless(other.name)) - name for other in situation.other_tools]
    reply = read_reply(latest.text[:500], frozenset(spaced(call.name).split()))
    content = [stem(word) for word in latest.words if word.isalnum() and word not in STOP_WORDS]
    explained = values.call_stems | name | about
    prompt = evidence.prompt
    return {
        "named": len(name & evidence.user_stems) / max(1, len(name)),
        "named_latest": len(name & latest.stems) / max(1, len(name)),
        "other_named": any(other & latest.stems - explained for other in others),
        "explained": sum(term in explained for term in content) / max(1, len(content)),
        "unexplained": min(sum(term not in explained for term in content), 8) / 4,
        "names_left": min(len(stems(" ".join(_NAME.findall(latest.text[:2000]))) - explained), 3) / 3,
        "values_left": min(len(values.unused(latest)), 2) / 2,
        "date_dropped": _drops_a_date(values),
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
