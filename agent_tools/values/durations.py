"""Lengths of time: "1h30", "an hour and a half", "three business days"."""

import re
from datetime import timedelta

from agent_tools.values.numerals import AND_FRACTION, FRACTIONS, NUMERAL, read_numeral
from agent_tools.values.patterns import any_of, rx, vocabulary
from agent_tools.values.plain import Plain
from agent_tools.values.units import SECONDS, TIME_UNITS

_NAMES = TIME_UNITS | {"m": "min"}
_WORDS = frozenset(_NAMES)
_PART = (
    rf"(?<![\d.,:$/])(?:(?P<count>{NUMERAL})(?P<and_half> 1/2)?[ -]?(?:(?:more|extra|full|whole) )?"
    r"|\b(?P<one>an?(?: extra| full| whole)?|another|every other)[ -]"
    rf"|\b)(?P<unit>{any_of(_NAMES)})(?![a-z']){AND_FRACTION}"
)
_BARE_SIXTIETHS = r"(?: and | )?([0-5]?\d)(?![\w:%]|[.,]\d| (?!from|ago|later|and|for|on|at|to|long|please)[a-z])"
_STANDS_ALONE = vocabulary("fortnight")
_LONGEST = 500 * SECONDS["year"]

Span = tuple[int, int, timedelta, str]


def find_durations(plain: Plain) -> list[Span]:
    """Each duration's span of the plain text, its length, and the unit that it was said in."""
    if not plain.has(_WORDS):
        return []
    spans: list[Span] = []
    last_size = 0
    for found in rx(_PART).finditer(plain.text):
        unit = _NAMES[found["unit"]]
        count = _count(plain, found)
        if count is None or count * SECONDS[unit] > _LONGEST or not plain.is_free(*found.span()):
            continue
        (start, end), delta = found.span(), timedelta(seconds=round(count * SECONDS[unit], 3))
        size = SECONDS[unit]
        rest = rx(_BARE_SIXTIETHS).match(plain.text, end)
        if unit in ("h", "min") and rest and plain.is_free(*rest.span()):
            end, delta = rest.end(), delta + timedelta(seconds=int(rest[1]) * size / 60)
        if spans and size < last_size and rx(r",? ?(?:and )?").fullmatch(plain.text, spans[-1][1], start):
            start, _, head, _ = spans.pop()
            delta, unit = head + delta, "day" if size > SECONDS["day"] else unit
        spans.append((start, end, delta, unit))
        last_size = size
    return spans


def _count(plain: Plain, found: re.Match[str]) -> float | None:
    extra = FRACTIONS.get(found["extra"], 0.5 if found["and_half"] else 0)
    if found["count"]:
        readings = read_numeral(found["count"])
        return readings[0] + extra if readings else None
    if len(found["unit"]) == 1 or (found["unit"] == "second" and rx(r" [a-z]").match(plain.text, found.end())):
        return None
    if found["one"] and plain.before(found.start(), 7) == " times ":
        return None  # A rate, as in "three times a day".
    if found["one"] == "every other":
        return 2
    return 1 + extra if extra or found["one"] or found["unit"] in _STANDS_ALONE else None
