"""What makes two values the ends of a range, whose end then follows its start: "10pm to 1", "Dec 30 to Jan 2"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import chain

from agent_tools.values.days import WEEKDAYS, moved
from agent_tools.values.mention import Mention
from agent_tools.values.patterns import fold, rx

_THROUGH = r" ?- ?| (?:until|till|til|through|thru) "
_MOVING = r"\b(?:mov|chang|resched|rebook|push|shift|switch|swap|bump|bring|postpon|updat)[^.!?\n]*$"


def is_range(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` joins the two ends of a range. "Move my 3pm to 2" is no range."""
    before, link = fold(text[max(0, start - 80) : start]), fold(text[start:end]).removesuffix("the ")
    if link == " and ":
        return bool(rx(r"\bbetween .{1,24}$").search(before))
    return bool(rx(_THROUGH).fullmatch(link)) or (link == " to " and not rx(_MOVING).search(before))


def with_ordered_ends(text: str, dates: Sequence[Mention]) -> Iterator[Mention]:
    """`dates` in text order, with no range that ends before it starts."""
    last = None
    for mention in sorted(dates, key=lambda mention: mention.start):
        last = replace(mention, readings=days) if last and (days := _as_end(text, last, mention)) else mention
        yield last


def _as_end(text: str, start: Mention, end: Mention) -> tuple[date, ...]:
    """The days that `end` can be if it closes a range from `start`."""
    if not is_range(text, start.end, end.start):
        return ()
    if (weekday := WEEKDAYS.get(fold(end.text))) is None:
        return tuple(day for day in end.readings if day >= min(start.readings))
    same = 0 if "-" in fold(text[start.end : end.start]) else 7  # "Tomorrow - Thursday" names one day twice.
    days = (moved(day, timedelta((weekday - day.weekday()) % 7 or same)) for day in start.readings)
    return tuple(dict.fromkeys(chain.from_iterable(days)))
