"""Dates named from today: "tomorrow", "next Friday", "this weekend", "end of the month"."""

import re
from collections.abc import Callable, Iterator
from datetime import date

from agent_tools.values.dates import PAST
from agent_tools.values.days import MONTH, MONTHS, WEEKDAY, WEEKDAYS, month_at, month_bounds, nth_weekday, valid_dates
from agent_tools.values.holidays import HOLIDAY, HOLIDAY_WORDS, holiday
from agent_tools.values.mention import Mention
from agent_tools.values.patterns import rx, vocabulary
from agent_tools.values.plain import Plain

_NAMED_DAY = (
    r"\b(?:(?:the )?day (?:(?P<after>after (?:tomorrow|next))|(?P<before>before yesterday))|(?P<week>tomorrow week)"
    r"|(?P<tomorrow>tomorrow)|(?P<yesterday>yesterday|last night)|today|tonight|eod"
    r"|this (?:morning|afternoon|evening)|end of (?:the )?day|right (?:now|away))\b"
)
_NTH_WEEKDAY = (
    rf"\b(?:the )?(?:(?P<place>[1-5])(?:st|nd|rd|th)|last|final) (?P<day>{WEEKDAY}|weekend) (?:of|in) (?:the )?"
    rf"(?:(?:(?P<which>this|next|last|each|every) )?month|(?P<month>{MONTH})(?:,? (?P<year>(?:19|20)\d\d))?)\b"
)
_WEEKS_AWAY = (
    rf"\b(?:(?P<day>{WEEKDAY}),? )?(?:in (?P<count>\d\d?|a) weeks?(?:'? time)?|(?:the )?week after next)"
    rf"(?(day)|,? (?:on )?(?:an? |the )?(?P<after>{WEEKDAY}))\b"
)
_WEEKDAYS_AWAY = rf"\b(?P<count>\d) (?P<day>{WEEKDAY})s (?:from (?:now|today)|(?P<ago>ago))\b"
_NOT_THIS = (
    rf"\bnot this (?:coming )?(?P<day>{WEEKDAY}),? (?:but )?(?:the )?"
    r"(?:(?:next|following)(?: (?P=day)| one|(?! week| month| \w+day))|(?:one|(?P=day)) after)\b"
)
_WEEKDAY = (
    r"\b(?:(?P<ahead>this|next|last) week(?:'s|,)? (?:on )?|(?P<which>(?:this )?(?:coming|past)|upcoming|this|next|last"
    rf"|previous|following) )?(?P<day>{WEEKDAY})s?\b(?:,? (?:of |in )?(?:the )?(?P<week>this|next|last|coming) week\b"
    r"| (?P<extra>after next|week)\b)?"
)
_PERIOD = (
    r"\b(?:(?P<edge>end|last day|start|beginning|1st day|middle|mid)(?: of |[ -]))?(?:the )?"
    rf"(?:(?P<which>this|next|last|past|coming|current) )?(?P<period>weekend|week|month|year|{MONTH})\b"
    r"(?P<extra> after next\b)?"
)
_STEPS = {"next": 1, "coming": 1, "last": -1, "past": -1}
_ALSO_WORDS = vocabulary("sat sun wed")

_Reader = Callable[[re.Match[str], Plain, date], list[date]]


def find_relative_dates(plain: Plain, today: date) -> Iterator[Mention]:
    """Dates that mean nothing without today's."""
    for triggers, pattern, read in _RULES:
        if plain.has(triggers):
            for found in rx(pattern).finditer(plain.text):
                if plain.is_free(*found.span()) and (days := read(found, plain, today)):
                    plain.claim(*found.span())
                    yield plain.mention("date", *found.span(), days)


def _from(today: date, *offsets: int) -> list[date]:
    ordinals = (today.toordinal() + offset for offset in offsets)
    return [date.fromordinal(ordinal) for ordinal in ordinals if 1 <= ordinal <= date.max.toordinal()]


def _named_day(found: re.Match[str], plain: Plain, today: date) -> list[date]:
    offsets = {"week": 8, "after": 2, "tomorrow": 1, "yesterday": -1, "before": -2}
    return _from(today, offsets.get(found.lastgroup or "", 0))


def _nth_weekday(found: re.Match[str], plain: Plain, today: date) -> list[date]:
    if found["month"]:
        years = [int(found["year"])] if found["year"] else [today.year, today.year + 1]
        months = [(year, MONTHS[found["month"]]) for year in years]
    elif found["which"] in ("this", "next", "last"):
        months = [month_at(today, _STEPS.get(found["which"], 0))]
    else:
        months = [month_at(today, 0), month_at(today, 1)]
    weekday, place = WEEKDAYS.get(found["day"], 5), int(found["place"] or -1)
    days = [day for month in months for day in nth_weekday(*month, weekday, place)]
    days = _upcoming(days, plain, today) or days
    return [each for day in days for each in _from(day, 0, 1)] if found["day"] == "weekend" else days


def _upcoming(days: list[date], plain: Plain, today: date) -> list[date]:
    """The next of `days`, and the last one too if the text looks back."""
    return [day for day in days if day >= today][:1] + [day for day in days if day < today and plain.has(PAST)][-1:]


def _weeks_away(found: re.Match[str], plain: Plain, today: date) -> list[date]:
    weeks = 1 if found["count"] == "a" else int(found["count"] or 2)
    return _from(today, 7 * weeks + WEEKDAYS[found["day"] or found["after"]] - today.weekday())


def _weekdays_away(found: re.Match[str], plain: Plain, today: date) -> list[date]:
    sign = -1 if found["ago"] else 1
    nearest = sign * (WEEKDAYS[found["day"]] - today.weekday()) % 7 or 7
    return _from(today, sign * (nearest + 7 * (int(found["count"]) - 1)))


def _not_this(found: re.Match[str], plain: Plain, today: date) -> list[date]:
    return _from(today, (WEEKDAYS[found["day"]] - today.weekday()) % 7 + 7)


def _weekday(found: re.Match[str], plain: Plain, today: date) -> list[date]:
    if (gap := rx(r"\.?,? (?:the )?\w").match(plain.text, found.end())) and not plain.is_free(*gap.span()):
        return []  # The date that follows, as in "Friday, June 5", says which Friday.
    if rx(r" (?:after|before)(?: that)?(?:[.,!?]|$)").match(plain.text, found.end()):
        return []  # "The Friday after" counts from another day.
    if found[0].removesuffix("s") in _ALSO_WORDS and rx(r"\b(?:the|i|we|he|she|they) $").search(
        plain.before(found.start())
    ):
        return []
    in_week = WEEKDAYS[found["day"]] - today.weekday()
    coming, gone = in_week % 7 or 7, in_week % 7 - 7
    # People differ on whether a Sunday ends one week or begins the next.
    in_sunday_week = (WEEKDAYS[found["day"]] + 1) % 7 - (today.weekday() + 1) % 7
    which, week = (found["which"] or "").removeprefix("this "), found["ahead"] or found["week"]
    if week:
        step = 7 * _STEPS.get(week, 0)
        return _from(today, in_week + step, *([in_sunday_week + step] if today.weekday() == 6 else []))
    if found["extra"]:
        return _from(today, coming + 7)
    if which in ("next", "following"):
        return _from(today, coming, in_week + 7, *([in_sunday_week + 7] if today.weekday() == 6 else []))
    if which in ("last", "previous", "past"):
        return _from(today, gone, gone if which == "past" else in_week - 7)
    if which in ("coming", "upcoming"):
        return _from(today, coming)
    return _from(today, in_week % 7, *([] if which else [coming]), *([gone] if plain.has(PAST) else []))


def _period(found: re.Match[str], plain: Plain, today: date) -> list[date]:
    """A week, month or year is read as its first and last day."""
    edge, which, period = found["edge"], found["which"], found["period"]
    step = 2 if found["extra"] else _STEPS.get(which, 0)
    monday = 7 * step - today.weekday()
    if period == "weekend":
        monday -= 7 * (which == "coming" and today.weekday() < 5)
        nearer = (monday - 2, monday - 1) if which == "next" and today.weekday() < 5 else ()
        return _from(today, *(day for day in (monday + 5, monday + 6, *nearer) if step or day >= 0))
    if not (edge or found["extra"] or (which and period not in MONTHS)):
        return []
    same_day: list[date] = []
    if period == "week":
        bounds, same_day = _from(today, monday, monday + 4, monday + 6), _from(today, 7 * step)
    elif period == "year":
        bounds = valid_dates([(today.year + step, 1, 1), (today.year + step, 12, 31)])
    elif period == "month":
        bounds = month_bounds(*month_at(today, step))
    else:
        bounds = month_bounds(today.year + (MONTHS[period] < today.month and not plain.has(PAST)), MONTHS[period])
    if not edge or not bounds:
        return bounds + same_day
    if edge.startswith("mid"):
        return _from(bounds[0], {"week": 2, "year": 181}.get(period, 14))
    return bounds[1:] if edge in ("end", "last day") else bounds[:1]


def _holiday(found: re.Match[str], plain: Plain, today: date) -> list[date]:
    return _upcoming([day for step in (-1, 0, 1) for day in holiday(found[1], today.year + step)], plain, today)


_DAY_WORDS = frozenset(WEEKDAYS) | {f"{day}s" for day in WEEKDAYS}
_RULES: tuple[tuple[frozenset[str], str, _Reader], ...] = (
    (
        vocabulary("today tonight eod tomorrow yesterday night morning afternoon evening end right day"),
        _NAMED_DAY,
        _named_day,
    ),
    (HOLIDAY_WORDS, HOLIDAY, _holiday),
    (_DAY_WORDS | {"weekend"}, _NTH_WEEKDAY, _nth_weekday),
    (_DAY_WORDS, _WEEKS_AWAY, _weeks_away),
    (_DAY_WORDS, _WEEKDAYS_AWAY, _weekdays_away),
    (_DAY_WORDS, _NOT_THIS, _not_this),
    (_DAY_WORDS, _WEEKDAY, _weekday),
    (vocabulary("weekend week month year end start beginning middle mid day"), _PERIOD, _period),
)
