"""Put a new value into an argument, keeping the argument's type and format."""

import re
from datetime import date, datetime, time, timedelta

from agent_tools.values.arguments import ISO_DURATION, parse_value
from agent_tools.values.days import MONTH, MONTH_NAMES, WEEKDAY, WEEKDAY_NAMES, valid_dates
from agent_tools.values.mention import Mention
from agent_tools.values.numerals import NUMERAL, ordinal_suffix, write_numeral
from agent_tools.values.patterns import rx
from agent_tools.values.units import SECONDS

# Only the format of the old value matters, so any leap year will do as its "now".
_ANY_DAY = datetime(2000, 1, 1)
_FITS = {"number": ("number", "time", "phone", "account"), "money": ("number",), "account": ("account", "phone")}


def substitute(old: object, m: Mention) -> object | None:
    """`old` with the value of `m` put in, or None where the kinds do not fit.

    Of a time's readings, the one nearest to the old time is taken.
    """
    if not m.readings or isinstance(old, bool):
        return None
    if isinstance(old, int | float):
        if m.kind not in ("number", "money"):
            return None
        value = float(m.readings[0])
        return int(value) if isinstance(old, int) and value.is_integer() else value
    if isinstance(old, timedelta):
        return m.readings[0] if m.kind == "duration" else None
    if isinstance(old, date | time):
        changed = substitute(old.isoformat(), m)
        return type(old).fromisoformat(changed) if isinstance(changed, str) else None
    if not isinstance(old, str):
        return None
    parts = {part.kind: part for part in parse_value(old, _ANY_DAY)}
    for kind in _FITS.get(m.kind, (m.kind,)):
        if kind in parts and (new := _rewritten(parts[kind], m)) is not None:
            changed = old[: parts[kind].start] + new + old[parts[kind].end :]
            return _with_weekday(changed, m.readings[0]) if kind == "date" else changed
    return None


def _rewritten(old: Mention, m: Mention) -> str | None:
    if old.kind == "number":
        return _number(old.text, m.readings[0])
    if old.kind == "time":
        return _time(old, m)
    if old.kind == "date":
        return _date(old, m)
    if old.kind == "duration":
        return _duration(old, m.readings[0])
    if m.kind == "number":
        return m.text if len(m.text) >= 6 and m.text.isdecimal() else None
    if old.kind == "phone":
        return _phone(old, m)
    if old.kind == "url" and "://" in old.text and "://" not in m.text:
        return f"{old.text.partition('://')[0]}://{m.text}"
    return str(m.readings[0]) if old.kind == "account" and old.text.isalnum() else m.text


def _number(old: str, value: float) -> str:
    found = rx(NUMERAL).search(old)
    if not found or rx(r"(?i)\s?(?:k|m|bn|grand|dozen|hundred|thousand|[mb]illion|st|nd|rd|th)\b|/").match(
        old, found.end()
    ):
        return write_numeral(value)
    has_decimal_comma = bool(rx(r",\d\d?$").search(found[0]))
    point, comma = ",." if has_decimal_comma else ".,"
    places = max(len(found[0].partition(point)[2]), len(write_numeral(value).partition(".")[2]))
    digits = f"{abs(value):{',' if comma in found[0] else ''}.{places}f}".translate({46: point, 44: comma})
    return "-" * (value < 0) + old[: found.start()].replace("-", "") + digits + old[found.end() :]


def _minutes(clock: time) -> int:
    return clock.hour * 60 + clock.minute


def _clock_readings(m: Mention) -> list[time]:
    """The times that a mention can be: a bare "7" or "730" counts."""
    if m.kind == "time":
        return list(m.readings)
    whole = [int(value) for value in m.readings if value == int(value) and value >= 0 and not m.unit]
    pairs = [(value, 0) if value < 100 else divmod(value, 100) for value in whole]
    return [
        time(option, minute)
        for hour, minute in pairs
        if hour < 24 and minute < 60
        for option in ((hour % 12, hour % 12 + 12) if 0 < hour <= 12 else (hour,))
    ]


def _time(old: Mention, m: Mention) -> str | None:
    options = _clock_readings(m)
    if not options:
        return None
    new = min(options, key=lambda option: abs(_minutes(option) - _minutes(old.readings[0])))
    shape = rx(r"(?i)(\d\d?)(:\d\d)?(:\d\d)?(\.\d+)?(?:( ?)([ap])(\.?m\.?))?(z|[+-][\d:]+)?").fullmatch(old.text)
    if not shape:
        return f"{new:%H:%M}"
    hour, minute, second, fraction, gap, half, rest, zone = shape.groups("")
    tail = f":{new:%M}" if minute or new.minute else ""
    tail += f":{new:%S}{rx('[1-9]').sub('0', fraction)}" if second else ""
    if not half:
        return f"{new:%H}{tail}{zone}"
    letter = "ap"[new.hour >= 12]
    width = 2 if hour[0] == "0" else 1
    return f"{new.hour % 12 or 12:0{width}}{tail}{gap}{letter.upper() if half.isupper() else letter}{rest}{zone}"


def _date(old: Mention, m: Mention) -> str:
    was, new = old.readings[0], m.readings[0]
    has_year = bool(rx(r"\d{4}").search(old.text))
    if has_year and rx(r"(?i)(?:(?:the|on) )?(?:\d\d?|[a-z-]+)(?:st|nd|rd|th)").fullmatch(m.text):
        # "The 5th" as a correction stays in the old date's month.
        new = next(iter(valid_dates([(was.year, was.month, new.day)])), new)
    if found := rx(r"(\d+)([-/.])(\d+)(?:\2(\d+))?").fullmatch(old.text):
        first, mark, second, third = found.groups("")
        if len(first) == 4:
            return mark.join([f"{new.year:04}", f"{new.month:02}", f"{new.day:02}"])
        width = min(len(first), len(second))
        pair = (new.month, new.day) if (int(first), int(second)) == (was.month, was.day) else (new.day, new.month)
        return mark.join(
            [*(f"{part:0{width}}" for part in pair), *([f"{new.year:04}"[-len(third) :]] if third else [])]
        )
    if not (rx(rf"(?i)\b{MONTH}\b").search(old.text) and rx(r"\b\d\d?(?!\d)").search(old.text)):
        return str(new.isoformat())

    def field(found: re.Match[str]) -> str:
        if found["month"]:
            return _named_like(found[0], MONTH_NAMES, new.month - 1)
        if found["year"]:
            return str(new.year)
        return f"{new.day:0{2 if found[0][0] == '0' else 1}}{ordinal_suffix(new.day) if found['th'] else ''}"

    return rx(rf"(?i)\b(?P<month>{MONTH})\b|(?P<year>\d{{4}})|\d\d?(?P<th>st|nd|rd|th)?").sub(field, old.text)


def _named_like(old: str, names: tuple[str, ...], index: int) -> str:
    name = names[index] if old.lower() in names else names[index][:3]
    return name.upper() if old.isupper() else name if old.islower() else name.title()


def _with_weekday(text: str, fallback: date) -> str:
    """Make a weekday that is written before a date agree with it."""
    days = [m.readings[0] for m in parse_value(text, _ANY_DAY) if m.kind == "date" and rx(r"\d{4}").search(m.text)]
    weekday = (days[0] if days else fallback).weekday()
    return rx(rf"(?i)\b{WEEKDAY}\b").sub(lambda found: _named_like(found[0], WEEKDAY_NAMES, weekday), text)


def _duration(old: Mention, new: timedelta) -> str:
    seconds = new.total_seconds()
    if rx(ISO_DURATION).fullmatch(old.text):
        if rx(r"PT\d+M").fullmatch(old.text) and seconds % 60 == 0:
            return f"PT{int(seconds // 60)}M"
        parts = zip((new.seconds // 3600, new.seconds // 60 % 60, new.seconds % 60), "HMS", strict=True)
        clock = "".join(f"{count}{letter}" for count, letter in parts if count)
        return "P" + (f"{new.days}D" if new.days else "") + (f"T{clock or '0S'}" if clock or not new.days else "")
    count = seconds / SECONDS[old.unit]
    if (found := rx(rf"{NUMERAL}( ?[A-Za-z]+)").fullmatch(old.text)) and count.is_integer():
        name = found[1]
        if len(name.strip()) > 3:
            name = name.removesuffix("s") + "s" * (count != 1)
        return f"{int(count)}{name}"
    return f"{write_numeral(seconds / 60)} minutes"


def _phone(old: Mention, m: Mention) -> str:
    """The new digits in the old layout, where they fit it. A number with no country code takes the old one's."""
    was, new = old.readings[0], str(m.readings[0])
    if was.startswith("+1") and len(new) == 10 and new.isdecimal() and new[0] > "1":
        new = "+1" + new
    elif new.startswith("+1") and len(was) == 10 and was.isdecimal():
        new = new[2:]
    digits = new.lstrip("+")
    if (
        was.startswith("+") != new.startswith("+")
        or sum(map(str.isdecimal, old.text)) != len(digits)
        or "x" in was + new
    ):
        return new if rx(r"\+?\d+").fullmatch(old.text) else m.text
    supply = iter(digits)
    return "".join(next(supply) if character.isdecimal() else character for character in old.text)
