"""The current date as a system message states it."""

from datetime import datetime, time

from agent_tools.values.patterns import fold, rx
from agent_tools.values.printed import find_clock_times, find_dates

_CUE = (
    r"\b(?:(?:today'?s|current|present)[ _](?:local[ _]|system[ _])?(?:date|time|day)"
    r"(?: ?(?:and|&|/|_)? ?time| and date)?"
    r"|(?:the )?(?:date|time) (?:today|now)|today|(?:right )?now|currently)[\"'*]{0,2}"
    r"(?: \([^()\n]{1,30}\))?(?: is\b:?|,? it is\b|,? it's|'s| ?[:=,(-])"
    r"|\bit(?: is|'s) (?:now|currently|today)\b|(?:^|(?<=[.\n])) ?(?:it is|it's|the (?:date|time) is|(?:date|time):)"
)
_GAP = (
    r"(?:[\W_]|\b(?:t|at|on|the|is|it|s|and|now|currently|time|current|local|date|today|utc|gmt|[ecmp][sd]?t"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b){0,40}"
)
_REACH = 90


def stated_now(text: str) -> datetime | None:
    """The date, and the time if given, that `text` says it is now. None where dates are merely mentioned."""
    folded = fold(text)
    day = moment = None
    for cue in rx(_CUE).finditer(folded):
        window = slice(cue.end(), cue.end() + _REACH)
        part, plain = text[window], folded[window]
        position = 0
        for m in sorted([*find_dates(part, plain), *find_clock_times(part, plain)], key=lambda m: m.start):
            if not m.readings or not rx(_GAP).fullmatch(plain[position : m.start]):
                break
            position = m.end
            if m.kind == "date":
                day = day or m.readings[0]
            elif moment is None:
                moment = m.readings[0]
        if day and moment is not None:
            break
    return datetime.combine(day, moment or time()) if day else None
