"""The new values in a reply such as "no, make it 40", and the arguments they belong to."""

import re
from collections.abc import Sequence
from typing import Any

from agent_tools.gate.arguments import Argument, Style
from agent_tools.gate.evidence import Said, agrees
from agent_tools.gate.trace import is_denied
from agent_tools.gate.verdict import Path
from agent_tools.text import spaced, stems
from agent_tools.values import Mention, substitute

_RELATIVE = re.compile(
    r"\b(?:more|less|fewer|extra|another|add|plus|minus|by|earlier|later|before|after|twice|double|under|over|each)\b"
)
_UNITS = {"sec": 1, "min": 60, "hour": 3600, "day": 86400}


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
    for (start, end), readings in _spans(said).items():
        fits = [(a, *put) for a in arguments if (put := _put(a, changes.get(a.path, a.value), readings))]
        fits = [fit for fit in fits if fit[2]] or fits
        fits = [fit for fit in fits if stems(fit[0].name) & said.stems] or fits
        if len(fits) > 1:
            kept = [fit for fit in fits if any(agrees(part, m) for part in fit[0].parts for m in readings)]
            fits = kept or [fit for fit in fits if fit[0].path in doubts[:1]]
        if not fits or not _same_currency(readings, context):
            continue
        argument, value, _ = fits[0]
        if not is_denied(said, start):
            if argument.path in changes and len(argument.parts) < 2:
                return {}, said.text
            changes[argument.path] = value
        rest = rest[:start] + " " * (end - start) + rest[end:]
    for argument in arguments:
        places = {choice: said.find(spaced(choice)) for choice in argument.choices if isinstance(choice, str)}
        named = [choice for choice, start in places.items() if start >= 0 and not is_denied(said, start)]
        if len(named) == 1 and argument.style is Style.CHOICE:
            changes[argument.path] = named[0]
            rest = re.sub("|".join(rf"\b{re.escape(spaced(choice))}\b" for choice in places), " ", rest, flags=re.I)
    return ({}, said.text) if _RELATIVE.search(rest.lower()) else (changes, rest)
