"""Dates and times that a request implies by moving or extending a known one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, time, timedelta
from itertools import islice

from agent_tools.values.days import clock_after, moved
from agent_tools.values.mention import Mention
from agent_tools.values.patterns import fold, rx

MAX_BASES = 24
MAX_SHIFTS = 6

_STEP = (
    r"\b(?:(?:the next|following|(previous)) (day|morning|week)"
    r"|the (day|night|week) (?:after|(before)))\b"
)
_EARLIER_AFTER = r" (?:earlier|early|before|beforehand|sooner|prior|ahead of|in advance|shorter)\b"
_LATER_AFTER = r" (?:later|late|after|afterwards|longer|from)\b"
# People differ on which way "back" and "forward" move a meeting, but not on "push back" and "bring forward".
_VERBS = (
    (r"\b(?:push|delay|postpone|extend|snooze|defer|later)", (1,)),
    (r"\b(?:bring|pull|shorten|earlier|prepone)|\bup (?:by )?$", (-1,)),
    (r"\bback\b", (1, -1)),
    (r"\b(?:forward|ahead)\b", (-1, 1)),
    (r"\b(?:move|shift|bump|reschedule)\b.* by $", (1, -1)),
)


def shifted(text: str, mentions: Sequence[Mention], bases: Sequence[Mention]) -> list[Mention]:
    """Each duration in `text` applied to the dates and times in `bases` and in the text itself.

    A result spans its duration. With no direction given, a duration is a length, and the result is the end.
    """
    folded = fold(text)
    found: dict[tuple[str, int, tuple[date | time, ...]], Mention] = {}
    # A duration inside a moment, as in "in an hour" or "the day after Easter", has been counted already.
    counted = {index for m in mentions if m.kind in ("date", "time") for index in range(m.start, m.end)}
    for shift in islice((m for m in _durations(text, folded, mentions) if m.start not in counted), MAX_SHIFTS):
        signs = _signs(folded, shift)
        own = [m for m in mentions if m.end <= shift.start or m.start >= shift.end]
        anchors = [m for m in (*own, *bases) if m.kind in ("date", "time")][:MAX_BASES]
        deltas = [sign * shift.readings[0] for sign in signs]
        is_stay = shift.unit == "day" and folded.endswith("for ", 0, shift.start)
        clocks = [reading for m in anchors if m.kind == "time" for reading in m.readings[:1]]
        for anchor in anchors:
            readings: list[date | time] = []
            for delta in deltas:
                if anchor.kind == "date":
                    readings += _dates(anchor, delta, shift.unit, clocks, is_stay)
                elif delta.seconds:
                    readings += [clock_after(clock, delta)[1] for clock in anchor.readings]
            if distinct := tuple(dict.fromkeys(readings)):
                found[anchor.kind, shift.start, distinct] = replace(shift, kind=anchor.kind, readings=distinct, unit="")
    return list(found.values())


def _durations(text: str, folded: str, mentions: Sequence[Mention]) -> Iterator[Mention]:
    yield from (m for m in mentions if m.kind == "duration" and m.readings)
    for step in rx(_STEP).finditer(folded):
        days = (7 if "week" in step.groups() else 1) * (-1 if step[1] or step[4] else 1)
        yield Mention("step", *step.span(), text[step.start() : step.end()], (timedelta(days),))


def _signs(folded: str, shift: Mention) -> tuple[int, ...]:
    if shift.kind == "step":
        return (1,)
    before = rx(r"[.!?;\n] ").split(folded[max(0, shift.start - 60) : shift.start])[-1]
    if before.endswith("every "):
        return ()
    if rx(_EARLIER_AFTER).match(folded, shift.end):
        return (-1,)
    if rx(_LATER_AFTER).match(folded, shift.end) or before.endswith("for "):
        return (1,)
    trail = rx(r" (?:back|forward|ahead)\b").match(folded, shift.end)
    return next((signs for cue, signs in _VERBS if rx(cue).search(before + (trail[0] if trail else ""))), (1,))


def _dates(anchor: Mention, delta: timedelta, unit: str, clocks: Sequence[time], is_stay: bool) -> list[date]:
    if delta.seconds:
        deltas = [timedelta(days) for days in dict.fromkeys(clock_after(clock, delta)[0] for clock in clocks) if days]
    else:
        # "For three days" may count the first day; "for three nights" may not.
        deltas = [delta, delta - timedelta(1)] if is_stay else [delta]
    return [day for delta in deltas for base in anchor.readings for day in moved(base, delta, unit)]
