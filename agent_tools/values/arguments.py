"""A whole tool argument as typed values."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from math import isfinite

from agent_tools.values.contacts import normal_phone
from agent_tools.values.days import ZONES
from agent_tools.values.detectors import detect
from agent_tools.values.mention import Mention
from agent_tools.values.patterns import fold, rx, vocabulary
from agent_tools.values.quantities import find_quantities

ISO_DURATION = r"P(?:(\d{1,4})W)?(?:(\d{1,5})D)?(?:T(?:(\d{1,6})H)?(?:(\d{1,8})M)?(?:(\d{1,9}(?:\.\d{1,6})?)S)?)?"
_LONGEST_QUANTITY = 64
_LONGEST_LINK = 4096
_JOINERS = vocabulary("t at on z") | ZONES


def parse_value(value: object, now: datetime) -> list[Mention]:
    """What `value` is as a whole: one mention per kind that it can be, and none for free text.

    Money is a number with a unit, as in `find_quantities`. A time with no am or pm is on the 24-hour clock.
    """
    if isinstance(value, date | time):
        value = value.isoformat()
    if isinstance(value, timedelta):
        return [Mention("duration", 0, len(str(value)), str(value), (value,))]
    if isinstance(value, int | float) and not isinstance(value, bool):
        is_usable = abs(value) < 1e300 and isfinite(value)
        return [Mention("number", 0, len(str(value)), str(value), (float(value),))] if is_usable else []
    if not isinstance(value, str) or not (text := value.strip()) or len(text) > _LONGEST_LINK:
        return []
    offset = len(value) - len(value.lstrip())
    found = _parse(text, now)
    return [replace(m, start=m.start + offset, end=m.end + offset) for m in found] if offset else found


def _parse(text: str, now: datetime) -> list[Mention]:
    def whole(kind: str, reading: object) -> Mention:
        return Mention(kind, 0, len(text), text, (reading,))

    if rx(r"[0-9]{1,34}").fullmatch(text):
        found = [whole("number", float(text))] if len(text) <= 15 else []
        found += [whole("phone", normal_phone(text))] if len(text) == 7 or 10 <= len(text) <= 13 else []
        return found + ([whole("account", text)] if len(text) >= 6 else [])
    if (iso := rx(ISO_DURATION).fullmatch(text)) and iso.lastindex:
        weeks, days, hours, minutes, seconds = (float(part or 0) for part in iso.groups())
        return [whole("duration", timedelta(days, seconds, 0, 0, minutes, hours, weeks))]
    if found := [m for m in detect(text) if m.text == text and m.kind not in ("money", "date", "time")]:
        return found
    return list(_quantities(text, now.replace(tzinfo=None))) if len(text) <= _LONGEST_QUANTITY else []


@lru_cache(maxsize=512)
def _quantities(text: str, now: datetime) -> list[Mention]:
    """Cached, since records repeat their dates and prices. `now` has no zone: equal moments may differ in date."""
    mentions = find_quantities(text, now)
    found = [m for m in mentions if m.text == text]
    if any(m.kind == "number" for m in found) and rx(r"[\d.,+-]+").fullmatch(text):
        found = [m for m in found if m.kind == "number"]
    if not found:
        found = [m for m in mentions if m.kind in ("date", "time")]
        rest = fold(text)
        for m in found:
            rest = rest[: m.start] + " " * len(m.text) + rest[m.end :]
        words = rx(r"\w+").findall(rx(r"[+-]\d\d:?\d\d$|^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*").sub("", rest))
        if len({m.kind for m in found}) < len(found) or not _JOINERS.issuperset(words):
            return []
    return [_on_24_hour_clock(m) if m.kind == "time" else m for m in found]


def _on_24_hour_clock(m: Mention) -> Mention:
    written = rx(r"(\d\d?):\d\d").match(m.text)
    literal = tuple(reading for reading in m.readings if written and reading.hour == int(written[1]))
    return replace(m, readings=literal or m.readings)
