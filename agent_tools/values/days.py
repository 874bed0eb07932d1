"""The calendar: names of months and weekdays, and arithmetic that never raises."""

from collections.abc import Iterable
from datetime import date, time, timedelta

from agent_tools.values.patterns import any_of, vocabulary

MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
WEEKDAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = {name[:size]: number for number, name in enumerate(MONTH_NAMES, 1) for size in (3, 9)} | {"sept": 9}
WEEKDAYS = {name[:size]: number for number, name in enumerate(WEEKDAY_NAMES) for size in (3, 9)}
WEEKDAYS |= {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}
ZONES = vocabulary("utc gmt est edt cst cdt mst mdt pst pdt cet cest bst ist aest et pt")
MONTH = any_of(MONTHS)
WEEKDAY = any_of(WEEKDAYS)


def valid_dates(triples: Iterable[tuple[int, int, int]]) -> list[date]:
    """Those of the (year, month, day) triples that exist, each once."""
    found = []
    for triple in dict.fromkeys(triples):
        try:
            found.append(date(*triple))
        except ValueError:
            continue
    return found


def full_years(digits: str) -> tuple[int, ...]:
    """The years that four digits, or two, stand for."""
    year = int(digits)
    return (year,) if len(digits) > 2 else (2000 + year,) if year < 50 else (1900 + year, 2000 + year)


def month_day_orders(first: int, mark: str, second: int) -> list[tuple[int, int]]:
    """The (month, day) readings of two numbers, likeliest first. Where dots part them, the day usually leads."""
    return [(second, first), (first, second)] if mark == "." else [(first, second), (second, first)]


def month_at(day: date, months: int) -> tuple[int, int]:
    """The year and month that lie `months` after those of `day`."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return year, month + 1


def month_bounds(year: int, month: int) -> list[date]:
    """The first and last day of a month."""
    days = valid_dates((year, month, day) for day in (1, 28, 29, 30, 31))
    return days[:1] + days[-1:]


def nth_weekday(year: int, month: int, weekday: int, place: int) -> list[date]:
    """The first, second or later such weekday of a month, or with -1 the last."""
    days = [day for day in valid_dates((year, month, day) for day in range(1, 32)) if day.weekday() == weekday]
    return days[place - 1 : place] if place > 0 else days[-1:]


def clock_after(clock: time, delta: timedelta) -> tuple[int, time]:
    """The days carried, and the time on the clock, `delta` after `clock`."""
    days, seconds = divmod(clock.hour * 3600 + clock.minute * 60 + clock.second + int(delta.total_seconds()), 86400)
    return days, time(seconds // 3600, seconds // 60 % 60, seconds % 60)


def moved(day: date, delta: timedelta, unit: str = "") -> list[date]:
    """`day` plus `delta`. Where it was said in months or years, the calendar's reading comes first."""
    if unit == "workday":
        delta = _past_weekends(day, delta.days)
    found = []
    months = delta.days / 30 if unit == "month" else delta.days / 365 * 12 if unit == "year" else 0.0
    if months and months.is_integer():
        year, month = month_at(day, int(months))
        found += [last.replace(day=min(day.day, last.day)) for last in month_bounds(year, month)[1:]]
    if not (found and unit == "year") and 1 <= day.toordinal() + delta.days <= date.max.toordinal():
        found.append(day + delta)
    return found


def _past_weekends(day: date, workdays: int) -> timedelta:
    way, weekday = (1, day.weekday()) if workdays >= 0 else (-1, (4 - day.weekday()) % 7)
    weeks, rest = divmod(min(weekday, 4) + abs(workdays), 5)
    return timedelta(way * (7 * weeks + rest - weekday))
