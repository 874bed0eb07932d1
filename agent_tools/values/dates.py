"""Dates named by the calendar: "2026-03-04", "3/4", "March 3rd", "3-5 June", "the 11th"."""

import re
from collections.abc import Iterator
from datetime import date

from agent_tools.values.days import (
    MONTH,
    MONTHS,
    WEEKDAY,
    WEEKDAYS,
    full_years,
    month_at,
    month_bounds,
    month_day_orders,
    valid_dates,
)
from agent_tools.values.mention import Mention
from agent_tools.values.patterns import rx, vocabulary
from agent_tools.values.plain import Plain
from agent_tools.values.ranges import is_range

_TH = r"(?:st|nd|rd|th)"
_END = r"(?!\w|[:.,]\d\d?\b| ?(?:[ap]\.?m\b|%|o'?clock))"
_LINK = r"(?: ?- ?| (?:to|through|thru|until|till|and|or) )(?:the )?"
_YEAR = (
    rf"(?:(?:,? ?|-| of )(?P<year>(?:19|20)\d\d|20 [2-4]\d{_END}|(?:'|(?<=[a-z]{{3}}-))\d\d{_END}(?! {MONTH}))\b"
    r"|,? (?:of )?(?P<which>this|next|last) year\b)?"
)
_YEAR_FIRST = r"(?<![\w.])(?P<year>\d{4})(?P<mark>[-/.])(?P<a>\d\d?)(?P=mark)(?P<b>\d\d?)(?!\d)"
_YEAR_LAST = (
    r"(?=\d)(?:(?<![\w./$-])|(?<=/\d-)|(?<=/\d\d-)|(?<=/\d{4}-))"
    r"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?:(?P=mark)(?P<year>\d{4}|\d\d))?(?![\w/]|\.\d)"
)
_MONTH_FIRST = (
    rf"\b(?P<month>{MONTH})\.?[ -]?(?:the )?(?P<day>\d\d?){_TH}?{_END}"
    rf"(?:{_LINK}(?P<other>\d\d?){_TH}?{_END}(?! (?:of )?{MONTH}\b| (?:people|adults|guests|nights|days)\b))?{_YEAR}"
)
_DAY_FIRST = (
    rf"(?<![\w:.$])(?:(?P<day>\d\d?){_TH}?{_LINK})?(?P<other>\d\d?){_TH}?(?:(?: day)? (?:of|in) |[ -])?"
    rf"(?P<month>{MONTH})\b{_YEAR}"
)
_WHOLE_MONTH = (
    rf"\b(?:(?P<lead>in|for|during|since|of|until|through|from|to|last|next|this) )?(?P<month>{MONTH})\b{_YEAR}"
)
_ORDINAL = (
    rf"(?:\b(?P<weekday>{WEEKDAY}),? |\b(?P<ahead>this|next|last) month,? (?:on )?)?(?P<the>\b(?:the|on) )?"
    rf"\b(?P<day>\d\d?){_TH}\b(?:(?: day)?,? (?:of |in )?(?:the )?(?P<which>this|next|last|current|the) month\b)?"
)
_RANKED = (
    r"[ -](?:1|one|ones|floor|time|option|choice|item|row|place|class|street|st|avenue|ave|grade|name|result|flight|"
    r"order|number|link|email|message|song|track|birthday|anniversary|person|passenger|leg|half|quarter|week|page|"
    rf"(?:{WEEKDAY}|weekend)(?= of| in))\b"
)
_NOT_A_DATE_AFTER = r" (?:of|cups?|inch|inches|tsp|tbsp|teaspoons?|pounds?|lbs?|miles?|hours?|stars?)\b"
_MONTH_WORDS = frozenset(MONTHS)
_STEPS = {"this": 0, "current": 0, "the": 0, "next": 1, "last": -1}
PAST = vocabulary(
    "was were did had since ago last sent paid bought ordered placed spent received charged happened took born history"
)


def find_calendar_dates(plain: Plain, today: date) -> Iterator[Mention]:
    """Dates with a month or a day of the month in them."""
    yield from _in_digits(plain, today)
    named = list(_with_month_name(plain, today)) if plain.has(_MONTH_WORDS) else []
    yield from named
    yield from _by_ordinal(plain, today, named[0].readings[0] if named else None)


def find_whole_months(plain: Plain, today: date) -> Iterator[Mention]:
    """A month alone, "in March", read as its first and last day."""
    if not plain.has(_MONTH_WORDS):
        return
    for found in rx(_WHOLE_MONTH).finditer(plain.text):
        if (found["lead"] or found["year"]) and plain.is_free(*found.span()):
            month = MONTHS[found["month"]]
            years = _years(found, today) or [day.year for day in _nearest(plain, today, month, 28)]
            if days := [day for year in years for day in month_bounds(year, month)]:
                yield plain.mention("date", found.start("month"), found.end(), days)


def _nearest(plain: Plain, today: date, month: int, day: int) -> list[date]:
    """A date with no year is the next such day, or the last if that was recent or the text looks back."""
    days = valid_dates((today.year + step, month, day) for step in (-1, 0, 1))
    coming = [day for day in days if day >= today][:1]
    gone = [day for day in days if day < today][-1:]
    if gone and ((today - gone[0]).days < 60 or (plain.has(PAST) and gone[0].year == today.year)):
        return gone + coming
    return coming + [day for day in gone if day.year == today.year or plain.has(PAST)]


def _years(found: re.Match[str], today: date) -> list[int]:
    if found["year"]:
        return list(full_years(rx(r"\D").sub("", found["year"]))[:1])
    before = found.string[max(0, found.start() - 24) : found.start()]
    lead = rx(r"\b(this|next|last) year,? (?:on |in )?(?:the )?$").search(before)
    which = found["which"] or (lead[1] if lead else "")
    return [today.year + _STEPS[which]] if which else []


def _in_digits(plain: Plain, today: date) -> Iterator[Mention]:
    for found in rx(_YEAR_FIRST).finditer(plain.text):
        plain.claim(*found.span())
        if days := valid_dates([(int(found["year"]), int(found["a"]), int(found["b"]))]):
            yield plain.mention("date", *found.span(), days)
    for found in rx(_YEAR_LAST).finditer(plain.text):
        a, b = int(found["a"]), int(found["b"])
        orders = month_day_orders(a, found["mark"], b)
        if found["year"]:
            days = valid_dates((year, *order) for year in full_years(found["year"]) for order in orders)
        elif found["mark"] == "/" and not rx(_NOT_A_DATE_AFTER).match(plain.text, found.end()):
            each = [_nearest(plain, today, *order) for order in orders]
            days = [day for days in each for day in days[:1]] + [day for days in each for day in days[1:]]
        else:
            continue
        if days and plain.is_free(*found.span()):
            if found["year"] or not a < b <= 8:
                plain.claim(*found.span())
            yield plain.mention("date", *found.span(), days)


def _with_month_name(plain: Plain, today: date) -> Iterator[Mention]:
    matches = [*rx(_MONTH_FIRST).finditer(plain.text), *rx(_DAY_FIRST).finditer(plain.text)]
    for found in sorted(matches, key=lambda found: (_is_doubtful(found), found.start())):
        if not plain.is_free(*found.span()) or rx(r"\d+ may (?:be|i|we|have|not|work|do)\b").match(
            plain.text, found.start()
        ):
            continue
        month, years = MONTHS[found["month"]], _years(found, today)
        spans = {"day" if found["day"] else "other": found.span()}
        spilled = ""
        if found["day"] and found["other"]:
            cut = rx(rf"\d+{_TH}?").match(plain.text, found.start("day")) or found
            spans = {"day": (found.start(), cut.end()), "other": (found.start("other"), found.end())}
            if int(found["day"]) - int(found["other"]) > 10 and is_range(plain.text, cut.end(), found.start("other")):
                spilled = "other" if found.start("month") < cut.end() else "day"  # "March 30th to the 2nd".
        for group, span in spans.items():
            day = int(found[group])
            step = {"other": 1, "day": -1}[group] if group == spilled else 0
            carry, index = divmod(month - 1 + step, 12)
            days = (
                valid_dates([(years[0] + carry, index + 1, day)]) if years else _nearest(plain, today, index + 1, day)
            )
            if days:
                plain.claim(*span)
                yield plain.mention("date", *span, days)


def _is_doubtful(found: re.Match[str]) -> bool:
    """In "for 2 March 5th" the month goes with the number after it."""
    return found.start("month") > found.start() and bool(rx(rf" \d\d?{_TH}").match(found.string, found.end()))


def _by_ordinal(plain: Plain, today: date, nearby: date | None) -> Iterator[Mention]:
    if not rx(rf"\d{_TH}").search(plain.text):
        return
    for found in rx(_ORDINAL).finditer(plain.text):
        day, which = int(found["day"]), found["which"] or found["ahead"]
        if not plain.is_free(found.start("day"), found.end()) or rx(_RANKED).match(plain.text, found.end()):
            continue
        if which and which != "the":
            days = valid_dates([(*month_at(today, _STEPS[which]), day)])
        elif which or found["the"] or found["weekday"] or not plain.is_spelled(found.start("day")):
            days = _day_of_month(plain, today, day, WEEKDAYS.get(found["weekday"]))
            days = (valid_dates([(nearby.year, nearby.month, day)]) if nearby else []) + days
        else:
            continue
        if days:
            if which or found["weekday"]:
                plain.claim(*found.span())
            yield plain.mention("date", *found.span(), days)


def _day_of_month(plain: Plain, today: date, day: int, weekday: int | None) -> list[date]:
    days = valid_dates((*month_at(today, step), day) for step in (-1, 0, 1, 2))
    if fitting := [day for day in days if day.weekday() == weekday]:
        return sorted(fitting, key=lambda day: day < today)[: 2 if plain.has(PAST) else 1]
    coming = [day for day in days if day >= today][:1]
    return coming + ([day for day in days if day < today][-1:] if plain.has(PAST) else [])
