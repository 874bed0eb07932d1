"""Money, dates and times as software prints them. Stricter and quicker than the finders for speech."""

from collections.abc import Iterator
from datetime import date, time

from agent_tools.values.days import MONTH, MONTHS, WEEKDAY, full_years, month_day_orders, valid_dates
from agent_tools.values.mention import Mention
from agent_tools.values.numerals import NUMERAL, read_amount
from agent_tools.values.patterns import any_of, contains, rx
from agent_tools.values.units import CURRENCIES, CURRENCY_CODES, CURRENCY_SIGNS

_CODE = any_of(CURRENCY_CODES)
_MONEY_MARKS = (*CURRENCY_SIGNS, *CURRENCY_CODES, "dollar", "yen", "rupees")
_MONTH_MARKS = frozenset(name[:3] for name in MONTHS)
_SCALES = {"k": 1e3, "m": 1e6, "million": 1e6, "b": 1e9, "bn": 1e9, "billion": 1e9}
_SCALE = r"(?P<scale>[kmb]\b|bn\b| [mb]illion\b)?"
_SIGN_FIRST = rf"(?P<unit>[$€£¥₹₩]) ?(?P<minus>-)?(?P<digits>{NUMERAL}){_SCALE}(?: (?P<code>{_CODE})\b)?(?!\d)"
_CODE_FIRST = rf"(?P<unit>{_CODE})(?<!\w...) ?(?P<minus>-)?(?P<digits>{NUMERAL}){_SCALE}(?P<code>)(?!\w)"
_UNIT_LAST = (
    rf"(?=\d)(?<![\w.,])(?P<digits>{NUMERAL})(?P<minus>){_SCALE} ?"
    rf"(?P<unit>[$€£¥₹₩](?! ?\d)|(?:{_CODE}|dollars?|euros?|yen|rupees)\b)(?P<code>)"
)
_DATE_IN_DIGITS = (
    r"(?P<a>\d(?<![\w./].)(?<!\d-.)\d{0,3})(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<c>\d{4}|\d\d?)"
    r"(?=t\d|(?![\w/]|[.-]\d))"
)
_YEAR = r"(?:(?:,? |-)(?P<year>(?:19|20)\d\d)\b)?"
_MONTH_FIRST = rf"(?P<month>{MONTH})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?(?!\w|[:.]\d){_YEAR}"
_DAY_FIRST = rf"(?P<day>\d(?<![\w.:].)\d?)(?:st|nd|rd|th)?(?: of |[ -])(?P<month>{MONTH})\b{_YEAR}"
_WEEKDAY_BEFORE = rf"\b{WEEKDAY}\.?,? $"
_TIME = (
    r"(?P<hour>\d(?:(?<![\w.:+].)|(?<=\dt.))\d?)(?:(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.\d{1,9})?"
    r"(?:z|[+-]\d\d:?\d\d(?!:))?|z)?|(?:\.(?P<dotted>[0-5]\d))?(?= ?[ap]\.?m\b))(?: ?(?P<half>[ap])(?:\.m\b\.?|m\b))?)"
    r"(?!\w|:\d)"
)


def find_money(text: str, folded: str) -> Iterator[Mention]:
    """Amounts with a currency."""
    if not contains(folded, _MONEY_MARKS):
        return
    for pattern in (_SIGN_FIRST, _CODE_FIRST, _UNIT_LAST):
        for found in rx(pattern).finditer(folded):
            start, end = found.span()
            unit = CURRENCIES[found["code"] or found["unit"]]
            if found["unit"] == "$" and (
                country := rx(r"\b(?:us|ca?|au?|r)$").search(folded, max(0, start - 2), start)
            ):
                start, unit = country.start(), CURRENCIES[country[0] + "$"]
            is_signed = start > 0 and folded[start - 1] == "-" and not folded[max(0, start - 2) : start - 1].isalnum()
            start -= is_signed
            scale = _SCALES.get((found["scale"] or "").strip(), 1) * (-1 if is_signed or found["minus"] else 1)
            if readings := tuple(round(value * scale, 9) for value in read_amount(found["digits"], unit)):
                yield Mention("money", start, end, text[start:end], readings, unit)


def find_dates(text: str, folded: str) -> Iterator[Mention]:
    """Dates with a day and a month. One with no year has no readings."""
    for found in rx(_DATE_IN_DIGITS).finditer(folded):
        if days := _in_digits(found["a"], found["b"], found["c"], found["mark"]):
            yield _date(text, folded, *found.span(), days)
    if not contains(folded, _MONTH_MARKS):
        return
    for pattern in (_DAY_FIRST, _MONTH_FIRST):
        for found in rx(pattern).finditer(folded):
            start, end = found.span()
            is_verb = text[found.start("month") : found.end("month")] == "may" and not found["year"]
            days = valid_dates([(int(found["year"] or 2000), MONTHS[found["month"]], int(found["day"]))])
            if days and not is_verb and not folded[max(0, start - 1) : start].isalnum():
                yield _date(text, folded, start, end, days if found["year"] else [])


def _in_digits(a: str, b: str, c: str, mark: str) -> list[date]:
    if len(a) == 4:
        return valid_dates([(int(a), int(b), int(c))])
    is_version = mark == "." and len(c) < 4 and len(a + b) < 4
    if len(c) == 1 or is_version:
        return []
    orders = month_day_orders(int(a), mark, int(b))
    return valid_dates((year, *order) for year in full_years(c) for order in orders)


def _date(text: str, folded: str, start: int, end: int, days: list[date]) -> Mention:
    if folded[start - 1] == " " and (weekday := rx(_WEEKDAY_BEFORE).search(folded, max(0, start - 12), start)):
        start = weekday.start()
    return Mention("date", start, end, text[start:end], tuple(days))


def find_clock_times(text: str, folded: str) -> Iterator[Mention]:
    """Times with minutes, or with am or pm. "6:30" may be in either half of the day; "06:30" and "11:30:00" not."""
    for found in rx(_TIME).finditer(folded):
        hour = int(found["hour"])
        if hour > 23:
            continue
        hours = [hour]
        if found["half"] and hour <= 12:
            hours = [hour % 12 + 12 * (found["half"] == "p")]
        elif 0 < hour <= 12 and found[0][0] != "0" and not found["second"] and folded[found.start() - 1] != "t":
            hours.append((hour + 12) % 24)
        minute, second = int(found["minute"] or found["dotted"] or 0), int(found["second"] or 0)
        readings = tuple(time(hour, minute, second) for hour in hours)
        yield Mention("time", *found.span(), text[found.start() : found.end()], readings)
