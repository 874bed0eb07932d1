"""Numbers with their units: "$1,275", "19,99 €", "minus five", "twelve fifty", "the 3rd"."""

import re
from collections.abc import Iterator

from agent_tools.values.mention import Mention
from agent_tools.values.numerals import AND_FRACTION, FRACTIONS, NUMERAL, read_amount
from agent_tools.values.patterns import any_of, rx
from agent_tools.values.plain import Plain
from agent_tools.values.units import CURRENCIES, CURRENCY_CODES, DEGREES, HUNDREDTHS, MONEY_UNITS, UNITS

_PREFIXES = [name for name in CURRENCIES if not name[-1].isalpha()] + list(CURRENCY_CODES)
_AMOUNT = (
    rf"(?P<sign>(?<![\w%)])-|\b(?:minus|negative) )?(?:(?<![a-z])(?P<currency>{any_of(_PREFIXES)}) ?(?P<inner>-)?)?"
    rf"(?<!\d)(?P<digits>(?!(?<=[\w.])\.){NUMERAL})(?!\d)(?:(?: (?P<top>[1-7]))?/(?P<bottom>[2-8])(?![\d/]))?"
    rf"(?:(?:st|nd|rd|th)\b|[ -]?(?P<unit>{any_of(UNITS)})(?![a-z]|(?<=[$€£])\d){AND_FRACTION}"
    r"|(?<!\d\d\d)(?P<pence>p)\b)?(?P<below> below(?: 0\b| freezing\b|(?=[.,!?]|$)))?"
)
_LONGEST_LEAD = len("negative usd -.")
_CENTS = r"(?:,? and |,? )(\d\d?)(?![\w:%]|[.,]\d)( cents?\b| pence\b)?"
_SECOND_HALF = r"[ -](\d\d)(?![\w:]|[.,]\d)"


def find_numbers(plain: Plain) -> Iterator[Mention]:
    """Every number that no date or time has claimed."""
    position = 0
    while digit := rx(r"\d").search(plain.text, position):
        if not (found := rx(_AMOUNT).search(plain.text, max(position, digit.start() - _LONGEST_LEAD))):
            return
        position = found.end()
        if not plain.is_free(*found.span("digits")):
            continue
        unit = CURRENCIES.get(found["currency"]) or UNITS.get(found["unit"], "")
        readings = _readings(plain, found, unit)
        if not readings:
            yield from _listed(plain, found)
            continue
        if joined := _joined(plain, found, readings[0], unit):
            readings, position, unit = joined
        if unit in HUNDREDTHS or found["pence"]:
            readings, unit = [round(value / 100, 9) for value in readings], HUNDREDTHS.get(unit, "gbp")
        is_level = unit in DEGREES or plain.before(found.start(), 4) in (" to ", " at ")
        if found["sign"] == "-" or found["inner"] or found["below"] or (found["sign"] and is_level):
            readings = [-value for value in readings]
        elif found["sign"]:
            readings = [-value for value in readings] + readings  # "Minus five" may be a subtraction.
        yield plain.mention("number", found.start(), position, readings, unit)


def _readings(plain: Plain, found: re.Match[str], unit: str) -> list[float]:
    readings = list(read_amount(found["digits"], unit))
    if readings and found["bottom"]:
        bottom = int(found["bottom"])
        return [readings[0] + int(found["top"]) / bottom if found["top"] else readings[0] / bottom]
    if found["currency"] and found["unit"] == "m":
        return [value * 1e6 for value in readings]
    return [value + FRACTIONS.get(found["extra"], 0) for value in readings]


def _listed(plain: Plain, found: re.Match[str]) -> Iterator[Mention]:
    """The members of a list with no spaces, "1,2,3"."""
    if rx(r"[\d,]+").fullmatch(found["digits"]):
        start = plain.source_span(*found.span("digits"))[0]
        for item in rx(r"\d+").finditer(found["digits"]):
            yield Mention("number", start + item.start(), start + item.end(), item[0], (float(item[0]),))


def _joined(plain: Plain, found: re.Match[str], value: float, unit: str) -> tuple[list[float], int, str] | None:
    """A number said in two halves, "12€50" or "ten dollars and five cents": its readings, end and unit."""
    if not value.is_integer() or found.end() == len(plain.text):
        return None
    if unit in MONEY_UNITS and (cents := rx(_CENTS).match(plain.text, found.end())) and plain.is_free(*cents.span()):
        is_bare = found["unit"] and cents.start(1) == found.end() + 1 and len(cents[1]) == 2
        if cents[2] or is_bare:
            return [round(value + int(cents[1]) / 100, 2)], cents.end(), unit
    if not unit and (cents := rx(r"([$€£])(\d\d)\b").match(plain.text, found.end())):
        return [round(value + int(cents[2]) / 100, 2)], cents.end(), CURRENCIES[cents[1]]
    if found.end() == found.end("digits") and (half := rx(_SECOND_HALF).match(plain.text, found.end())):
        rest = rx(_AMOUNT).match(plain.text, half.start(1))
        if rest and value < 100 and plain.is_spelled(found.start("digits")) and plain.is_spelled(half.start(1)):
            unit = unit or UNITS.get(rest["unit"], "")
            if plain.is_free(*half.span()) and (not unit or unit in MONEY_UNITS or unit in DEGREES):
                return [round(value + int(half[1]) / 100, 2), value * 100 + int(half[1])], rest.end(), unit
    return None
