"""The new values in a reply such as "no, make it 40", and the arguments they belong to."""

import re
from collections.abc import Sequence
from typing import Any

from rapidfuzz.distance import OSA

from agent_tools.gate.arguments import Argument, Style
from agent_tools.gate.evidence import Said, agrees
from agent_tools.gate.periods import ends_of
from agent_tools.gate.trace import is_denied
from agent_tools.gate.verdict import Path
from agent_tools.text import spaced, stems, words
from agent_tools.values import Mention, substitute

_RELATIVE = re.compile(
    r"\b(?:more|less|fewer|extra|another|add|plus|minus|by|earlier|later|before|after|twice|double|under|over|each|"
    r"also|too|as well|every)\b"
)
# The words for each end of a span, and the names of arguments that hold that end.
_ENDS = (
    (r"\b(?:start\w*|begin\w*)\b", r"\b(?:end|until|till|to|out|return|due)\b"),
    (r"\b(?:end\w*|until|till|through)\b", r"\b(?:start|begin|from|in)\b"),
)
_UNITS = {"sec": 1, "min": 60, "hour": 3600, "day": 86400, "night": 86400, "week": 604800}
_HEADCOUNT = stems("party people guests seats passengers attendees persons adults")
_CLOCK = re.compile(r":|\d ?[ap]\.?m|\b(?:at|[ap]m|o.?clock|noon|half|quarter|thirty|time|morning|evening|night)\b")
_LIST_EDIT = re.compile(
    r"(?:(?P<only>just|only)|(?P<drop>not|skip|without|minus|drop|remove|leave (?:out|off)|take (?:out|off)|"
    r"(?:leave|take)(?= .+ (?:out|off)$)|(?:(?:everyone|everybody|everything|all) (?:but|except)|except)(?: for)?)|"
    r"(?:and |also )*(?:add|plus|also|and)) (?P<items>.+?)(?: too| as well| out| off| please)?",
    re.IGNORECASE,
)


def names_of(argument: Argument, context: Sequence[Said]) -> set[str]:
    """The stems that may stand beside a value for the argument: its name, and the "bags" of "2 bags"."""
    names = stems(argument.name)
    if argument.style in (Style.NUMBER, Style.TIME) and argument.parts:
        given = [(turn, m) for turn in context for m in turn.values if m.kind == argument.parts[0].kind]
        names.update(*(stems(words(t.text[m.end : m.end + 30])[:1]) for t, m in given if agrees(argument.parts[0], m)))
    return names | _HEADCOUNT if names & _HEADCOUNT else names


def new_list(text: str, arguments: dict[str, Any]) -> tuple[dict[Path, Any], bool] | None:
    """A list after "just Ana", "not Ben" or "add Carl", and whether it holds only items that it had."""
    lists = [(k, v) for k, v in arguments.items() if isinstance(v, list) and all(isinstance(i, str) for i in v)]
    edits = [_LIST_EDIT.fullmatch(clause.strip()) for clause in re.split("[,.!]", text) if stems(clause)]
    if len(lists) != 1 or not edits:
        return None
    [(name, old)] = lists
    new = list(old)
    for edit in edits:
        if not edit:
            return None
        items = re.split(" and ", edit["items"])
        if not edit["only"] and not edit["drop"]:
            new += items
            continue
        found = [[item for item in old if stems(said) and stems(said) <= stems(item)] for said in items]
        if any(len(same) != 1 for same in found):
            return None
        new = [item for item in new if ([item] in found) == bool(edit["only"])]
    return ({(name,): new}, all(item in old for item in new)) if new and new != old else None


def _spans(said: Said) -> dict[tuple[int, int], list[Mention]]:
    """The reply's values, each with all its readings."""
    spans: dict[tuple[int, int], list[Mention]] = {}
    for mention in sorted(said.values, key=lambda m: (m.start, -m.end)):
        if said.is_value(mention):
            span = next((span for span in spans if span[0] <= mention.start < span[1]), (mention.start, mention.end))
            spans.setdefault(span, []).append(mention)
    return spans


def _put(argument: Argument, old: Any, readings: list[Mention]) -> tuple[Any, bool] | None:
    """The argument with the value put in, in the argument's own unit, and whether the two are of one kind."""
    if not argument.parts or argument.style is Style.CODE:
        return None
    about = f"{argument.name} {argument.description}".lower()
    kinds = {part.kind for part in argument.parts}
    duration = next((m for m in readings if m.kind == "duration"), None)
    for mention in sorted(readings, key=lambda m: m.kind not in kinds):
        size = None
        if argument.style is Style.NUMBER and duration:
            if not (unit := next((seconds for name, seconds in _UNITS.items() if name in about), None)):
                return None
            size = duration.readings[0].total_seconds() / unit
        elif argument.style is Style.NUMBER and mention.kind == "number" and re.search(r"\b(?:cents|pence)\b", about):
            size = round(mention.readings[0] * 100) if mention.unit else None
            if size is None:
                return None
        if (value := substitute(old, mention if size is None else Mention("number", 0, 0, "", (size,)))) is not None:
            # "The 5th" and "7pm" are numbers too, but sooner a date and a time.
            return value, mention.kind in kinds and (mention.kind != "number" or len(readings) == 1 or bool(duration))
    return None


def _same_currency(readings: list[Mention], context: Sequence[Said]) -> bool:
    """A reply in another unit than the conversation's cannot simply replace the number."""
    if any(mention.kind == "duration" for mention in readings):
        return True
    units = {mention.unit for turn in context for mention in turn.values if mention.kind == "number" and mention.unit}
    return not units or all(mention.unit in ("", *units) for mention in readings if mention.kind == "number")


def new_values(
    said: Said, arguments: Sequence[Argument], doubts: Sequence[Path], context: Sequence[Said]
) -> tuple[dict[Path, Any], str]:
    """The arguments that the reply gives a value for, and the reply without those values.

    A value that fits several arguments goes to the one that the reply names, or else to the one most in doubt.
    """
    changes: dict[Path, Any] = {}
    rest = said.text
    spans = _spans(said)
    denied = [mention for (start, _), readings in spans.items() if is_denied(said, start) for mention in readings]
    for (start, end), readings in spans.items():
        fits = [(a, *put) for a in arguments if (put := _put(a, changes.get(a.path, a.value), readings))]
        # A bare "6" is as much a count as a time.
        bare = {m.kind for m in readings} == {"number", "time"} and not _CLOCK.search(said.folded)
        fits = [fit for fit in fits if fit[2] or (bare and fit[0].style is Style.NUMBER)] or fits
        for word, opposite in _ENDS:
            if re.search(word, said.folded[max(0, start - 16) : start]):
                fits = [fit for fit in fits if not re.search(opposite, spaced(fit[0].name))]
        fits = [fit for fit in fits if names_of(fit[0], context) & said.stems] or fits
        fits = [fit for fit in fits if any(agrees(part, m) for part in fit[0].parts for m in denied)] or fits
        if len(fits) > 1:
            kept = [fit for fit in fits if any(agrees(part, m) for part in fit[0].parts for m in readings)]
            # A new day or time for an event is that of its start.
            if not kept and (ends := ends_of([fit[0] for fit in fits])) and ends[0].path not in changes:
                kept = [fit for fit in fits if fit[0] is ends[0]]
            fits = kept or [fit for fit in fits if fit[0].path in doubts[:1] and not bare]
        if not fits or not _same_currency(readings, context):
            continue
        argument, value, _ = fits[0]
        if not is_denied(said, start):
            if argument.path in changes and len(argument.parts) < 2:
                return {}, said.text
            if any(mention.text == other.text for mention in readings for other in denied):
                return {}, said.text
            changes[argument.path] = value
        rest = rest[:start] + " " * (end - start) + rest[end:]
    for argument in arguments:
        places = {choice: said.find(spaced(choice)) for choice in argument.choices if isinstance(choice, str)}
        named = [choice for choice, start in places.items() if start >= 0 and not is_denied(said, start)]
        if len(said.words) == 1 and len(said.text) > 4 and not named:
            named = [choice for choice in places if OSA.distance(said.folded, spaced(choice)) == 1]
            rest = "" if len(named) == 1 and argument.style is Style.CHOICE else rest
        if len(named) == 1 and argument.style is Style.CHOICE:
            changes[argument.path] = named[0]
            rest = re.sub("|".join(rf"\b{re.escape(spaced(choice))}\b" for choice in places), " ", rest, flags=re.I)
    return ({}, said.text) if _RELATIVE.search(rest.lower()) else (changes, rest)
