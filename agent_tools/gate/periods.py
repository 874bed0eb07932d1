"""A start and an end: whether the end follows by the length asked for, kept or usual, and moving the two together."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import TypeVar

from agent_tools.context import Call
from agent_tools.gate.arguments import Argument, Style, arguments_of, replaced
from agent_tools.gate.call_values import CallValues
from agent_tools.gate.targets import Target
from agent_tools.gate.verdict import Path
from agent_tools.text import dotless, stems
from agent_tools.values import Mention, parse_value, substitute

_T = TypeVar("_T")
_START = re.compile(r"\b(?:starts?|begins?|check ?in)\b")
_END = re.compile(r"\b(?:ends?|finish|check ?out)\b")
_OPEN_ENDED = re.compile(
    r"\b(?:all|whole|entire|rest|until|till|through|long\w*|short\w*|extend\w*|end\w*|finish\w*)\b"
)
_NO_LENGTH = re.compile(r"\b(?:in|by|back|up|forward|every|within|not) $")
_AN_OFFSET = re.compile(r" (?:before|after|earl|late|ago|from now|ahead)")
_USUAL = (timedelta(minutes=30), timedelta(hours=1))


def _moment(parts: Sequence[Mention]) -> datetime | None:
    first = {part.kind: part.readings[0] for part in parts if part.kind in ("date", "time") and part.readings}
    return datetime.combine(first.get("date", date.min), first.get("time", time())) if first else None


def _start_and_end(named: Sequence[tuple[str, _T]]) -> tuple[_T, _T] | None:
    """The one thing named as a start, and the one named as an end."""
    starts, ends = ([thing for name, thing in named if side.search(name)] for side in (_START, _END))
    return (starts[0], ends[0]) if len(starts) == len(ends) == 1 else None


def _period(fields: Sequence[tuple[str, Sequence[Mention]]]) -> tuple[datetime, timedelta] | None:
    """The start and the length, where the fields hold one start and one end."""
    ends = _start_and_end([(name, moment) for name, parts in fields if (moment := _moment(parts))])
    return (ends[0], ends[1] - ends[0]) if ends else None


def ends_of(arguments: Sequence[Argument]) -> tuple[Argument, Argument] | None:
    """The start and the end, if the arguments hold one period."""
    return _start_and_end([(a.name, a) for a in arguments if a.style is Style.TIME and _moment(a.parts)])


def period_of(arguments: Sequence[Argument]) -> tuple[datetime, timedelta] | None:
    return _period([(argument.name, argument.parts) for argument in ends_of(arguments) or ()])


def with_length_kept(old: Call, new: Call, now: datetime) -> Call:
    """`new`, with its end moved along if only its start differs from that of `old`. A stay keeps its last day."""
    arguments = arguments_of(new, None, now)
    ends, before, after = ends_of(arguments), period_of(arguments_of(old, None, now)), period_of(arguments)
    if not ends or not before or not after or after[0] == before[0] or after[0] - before[0] != before[1] - after[1]:
        return new
    if after[1] > timedelta() and all(part.kind == "date" for part in ends[0].parts):
        return new
    moment, value = after[0] + before[1], ends[1].value
    for kind, reading in (("date", moment.date()), ("time", moment.time())):
        value = substitute(value, Mention(kind, 0, 0, "", (reading,))) or value
    return replaced(new, {ends[1].path: value})


def _is_in_name(said: Mention, values: CallValues) -> bool:
    """As the digits of an event called "1:1"."""
    return said.kind == "number" and stems(said.text) <= values.named_stems


def _follows_start(
    argument: Argument, start: datetime, length: timedelta, targets: Sequence[Target | None], values: CallValues
) -> bool:
    """Whether the end in `argument` is right if the start is."""
    evidence = values.evidence
    rivals = ("time", "number") if any(part.kind == "time" for part in argument.parts) else ("date",)
    lengths: list[timedelta] = []
    shifts: list[timedelta] = []
    for turn in evidence.recent:
        spans = [said for said in turn.values if said.kind == "duration" and said.readings]
        for said in spans:
            is_shift = _NO_LENGTH.search(turn.folded[: said.start][-10:]) or _AN_OFFSET.match(turn.folded, said.end)
            (shifts if is_shift else lengths).append(said.readings[0])
        others = (m for m in values.unused(turn) if m.kind in rivals and not _is_in_name(m, values))
        is_open = _OPEN_ENDED.search(turn.folded) or any(
            not any(span.start <= m.start < span.end for span in spans) for m in others
        )
        if is_open and turn.role == "user":
            return False
    if lengths:
        return set(lengths) == {length}
    facts = (target.holder.entity.facts.items() for target in targets if target)
    earlier = (_period([(dotless(name), parse_value(fact[:60], evidence.now)) for name, fact in own]) for own in facts)
    if before := next(filter(None, earlier), None):
        return before[1] == length and before[0] != start
    return argument.required and length in _USUAL and not shifts


def period_signs(targets: Sequence[Target | None], values: CallValues) -> dict[Path, dict[str, float]]:
    """The signs of the end, if the call holds one period."""
    if not (ends := ends_of(values.arguments)) or not (period := period_of(ends)):
        return {}
    (start, length), end = period, ends[1]
    # Without dates, an end before the start is on the next day.
    is_dated = all(any(part.kind == "date" for part in a.parts) for a in ends)
    signs: dict[str, float] = {
        "follows_start": _follows_start(end, start, length, targets, values),
        "ends_before_start": is_dated and length < timedelta(),
    }
    return {end.path: signs}
