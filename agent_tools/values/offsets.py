"""Moments counted from now or from another: "in two weeks", "a week from Monday", "the Friday before Christmas"."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from agent_tools.values.days import WEEKDAY, WEEKDAYS, clock_after, moved
from agent_tools.values.durations import Span
from agent_tools.values.mention import Mention
from agent_tools.values.patterns import rx, vocabulary
from agent_tools.values.plain import Plain
from agent_tools.values.units import SECONDS

_FROM_NOW = r"(?:'s?)?(?: time)? (?:from now|hence)\b"
_LINK = r" (?:(from|after|before|on) (?:my |our )?)?"
_STEP = (
    rf"\b(?:the )?(?<!\d )(?<!\d\w\w )(?<!\ba )(?:following |next )?(?P<step>day|night|week|{WEEKDAY})"
    r" (?P<way>before|after|(?<=\wday )(?:of |in )?the week of) "
    r"|\b(?:the )?eve of "
)
_STEP_WORDS = vocabulary("before after eve week")
_LONG_STEPS = ("week", "fortnight", "month", "year")


def with_offsets(plain: Plain, spans: Sequence[Span], moments: Sequence[Mention], now: datetime) -> list[Mention]:
    """The dates and times in `moments`, and those counted from them or from now.

    What is only counted from is left out: "a week from Monday" does not name Monday.
    """
    starts = {m.start: m for m in moments}
    found: list[Mention] = []
    spent: set[int] = set()

    def anchor_at(index: int) -> Mention | None:
        return starts.get(plain.source_span(index, index + 1)[0]) if index < len(plain.text) else None

    for start, end, delta, unit in spans:
        lead = rx(r"\b(?:(in|within|after|next)|last|past) (?:about |the next )?$").search(plain.before(start))
        trail = rx(rf"{_FROM_NOW}|( ago)\b").match(plain.text, end)
        if lead or trail:
            is_past = bool(trail[1]) if trail else bool(lead and not lead[1])
            span = start - (len(lead[0]) if lead else 0), trail.end() if trail else end
            found += _from_now(plain, span, -delta if is_past else delta, unit, now)
        elif (link := rx(_LINK).match(plain.text, end)) and (anchor := anchor_at(link.end())):
            way = link[1] or "on"
            # "Three nights from Monday" and "for an hour after noon" are lengths, which begin at the anchor.
            is_length = (
                plain.before(start, 4) == "for " and way in ("from", "after") and anchor.readings != (now.date(),)
            )
            is_length |= way == "on" and unit not in ("week", "fortnight")
            is_length |= way == "from" and unit not in _LONG_STEPS and anchor.readings != (now.date(),)
            if readings := _counted(anchor, delta, unit, way, is_length):
                found.append(_up_to(plain, start, anchor, readings))
                spent |= set() if is_length else {anchor.start}
    for step in rx(_STEP).finditer(plain.text) if plain.has(_STEP_WORDS) else ():
        if (anchor := anchor_at(step.end())) and anchor.kind == "date" and anchor.start not in spent:
            sign, days = 1 if step["way"] == "after" else -1, []
            for base in anchor.readings:
                count = 7 if step["step"] == "week" else 1
                if step["step"] in WEEKDAYS:
                    count = sign * (WEEKDAYS[step["step"]] - base.weekday()) % 7 or 7
                    if step["way"].endswith("of"):  # A week that is named by a Sunday begins on it.
                        ahead = WEEKDAYS[step["step"]] - base.weekday()
                        count = -(ahead % 7 if base.weekday() == 6 else ahead)
                days += moved(base, timedelta(sign * count))
            if days:
                found.append(_up_to(plain, step.start(), anchor, days))
                spent |= {anchor.start, *range(*plain.source_span(*step.span()))}
    return [m for m in moments if m.start not in spent] + found


def _counted(anchor: Mention, delta: timedelta, unit: str, way: str, is_length: bool) -> list[Any]:
    signed = -delta if way == "before" else delta
    if anchor.kind == "time":
        return [] if delta.days or is_length else [clock_after(clock, signed)[1] for clock in anchor.readings]
    if not delta.days or (way == "on" and is_length):
        return []
    return [day for base in anchor.readings for day in moved(base, signed, unit)]


def _up_to(plain: Plain, start: int, anchor: Mention, readings: list[Any]) -> Mention:
    start = plain.source_span(start, start + 1)[0]
    return Mention(anchor.kind, start, anchor.end, plain.source[start : anchor.end], tuple(dict.fromkeys(readings)))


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
