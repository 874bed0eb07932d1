"""Lengths of time, and the moments that they point to: "1h30", "in two weeks", "a week from Monday"."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from agent_tools.values.days import moved
from agent_tools.values.mention import Mention
from agent_tools.values.numerals import NUMERAL, read_numeral
from agent_tools.values.patterns import any_of, rx, vocabulary
from agent_tools.values.plain import Plain
from agent_tools.values.units import SECONDS, TIME_UNITS

_NAMES = TIME_UNITS | {"m": "min"}
_WORDS = frozenset(_NAMES)
_PART = (
    rf"(?<![\d.,:$/])(?:(?P<count>{NUMERAL})(?P<and_half> 1/2)?[ -]?(?:(?:more|extra|full|whole) )?"
    r"|\b(?P<share>(?:an? )?half(?: an?)?|(?:a |3 )?quarters?(?: of an?| an)?|an?(?: extra| full| whole)?|another)[ -]"
    rf"|\b)(?P<unit>{any_of(_NAMES)})(?![a-z'])(?: and a (?P<extra>half|quarter)\b)?"
)
_BARE_MINUTES = r"(?: and | )?([0-5]?\d)(?![\w:%]|[.,]\d| (?!from|ago|later|and|for|on|at|to|long|please)[a-z])"
_STANDS_ALONE = vocabulary("fortnight")
_LONGEST = 500 * SECONDS["year"]
_FROM_NOW = r"(?:'s?)?(?: time)? (?:from now|hence)\b"
_FROM_DATE = r"(?i)\s(?:(from|after|before|on)\s)?"

Span = tuple[int, int, timedelta, str]


def find_durations(plain: Plain) -> list[Span]:
    """Each duration's span of the plain text, its length, and the unit that it was said in."""
    if not plain.has(_WORDS):
        return []
    spans: list[Span] = []
    last_size = 0
    for found in rx(_PART).finditer(plain.text):
        unit = _NAMES[found["unit"]]
        count = _count(plain, found)
        if count is None or count * SECONDS[unit] > _LONGEST or not plain.is_free(*found.span()):
            continue
        (start, end), delta = found.span(), timedelta(seconds=count * SECONDS[unit])
        if unit == "h" and (minutes := rx(_BARE_MINUTES).match(plain.text, end)) and plain.is_free(*minutes.span()):
            end, delta = minutes.end(), delta + timedelta(minutes=int(minutes[1]))
        size = SECONDS[unit]
        if spans and size < last_size and rx(r",? ?(?:and )?").fullmatch(plain.text, spans[-1][1], start):
            start, _, head, _ = spans.pop()
            delta, unit = head + delta, "day" if size > SECONDS["day"] else unit
        spans.append((start, end, delta, unit))
        last_size = size
    return spans


def _count(plain: Plain, found: re.Match[str]) -> float | None:
    extra = {"half": 0.5, "quarter": 0.25}.get(found["extra"], 0.5 if found["and_half"] else 0)
    if found["count"]:
        readings = read_numeral(found["count"])
        return readings[0] + extra if readings else None
    if len(found["unit"]) == 1 or (found["unit"] == "second" and rx(r" [a-z]").match(plain.text, found.end())):
        return None
    if share := found["share"]:
        return extra + (0.5 if "half" in share else 0.75 if "3" in share else 0.25 if "quarter" in share else 1)
    return 1 + extra if extra or found["unit"] in _STANDS_ALONE else None


def find_offsets(plain: Plain, spans: Sequence[Span], dates: Sequence[Mention], now: datetime) -> Iterator[Mention]:
    """The dates and times that durations point to, counted from now or from the date that follows."""
    anchors = {mention.start: mention for mention in dates}
    for start, end, delta, unit in spans:
        lead = rx(r"\b(?:(in|within|after|next)|last|past) (?:about |the next )?$").search(plain.before(start))
        trail = rx(rf"{_FROM_NOW}|( ago)\b").match(plain.text, end)
        if lead or trail:
            is_past = bool(trail[1]) if trail else bool(lead and not lead[1])
            span = start - (len(lead[0]) if lead else 0), trail.end() if trail else end
            yield from _from_now(plain, span, -delta if is_past else delta, unit, now)
            continue
        start, end = plain.source_span(start, end)
        link = rx(_FROM_DATE).match(plain.source, end)
        if not link or not delta.days or not (anchor := anchors.get(link.end())):
            continue
        way = (link[1] or "on").lower()
        if way != "on" or unit in ("week", "fortnight"):
            days = [day for base in anchor.readings for day in moved(base, -delta if way == "before" else delta, unit)]
            if days:
                yield Mention("date", start, anchor.end, plain.source[start : anchor.end], tuple(dict.fromkeys(days)))


def _from_now(plain: Plain, span: tuple[int, int], delta: timedelta, unit: str, now: datetime) -> Iterator[Mention]:
    if SECONDS[unit] >= SECONDS["day"]:
        if days := moved(now.date(), delta, unit):
            yield plain.mention("date", *span, days)
        return
    try:
        then = now + delta
    except OverflowError:
        return
    exact = then.time().replace(microsecond=0)
    yield plain.mention("time", *span, [exact] if unit == "s" else [exact.replace(second=0), exact])
    yield plain.mention("date", *span, [then.date()])
