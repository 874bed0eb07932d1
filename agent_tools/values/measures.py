"""Measures said in two units: "six foot two", "7 lb 6 oz", "an hour and ten"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from agent_tools.values.mention import Mention
from agent_tools.values.patterns import fold, rx

# The smaller unit that may follow a unit, by its names, and how many of it make one.
_SMALLER = {
    "ft": (("in",), 12),
    "m": (("cm",), 100),
    "st": (("lb", "pound"), 14),
    "lb": (("oz",), 16),
    "pound": (("oz",), 16),
    "kg": (("g",), 1000),
}


def with_wholes(text: str, numbers: Sequence[Mention], durations: Sequence[Mention]) -> list[Mention]:
    """`numbers`, and each measure that two of them make.

    A part of a measure or a duration may be an argument of its own, as in `feet=6, inches=2`. It loses its unit,
    since it does not convert: "six foot two" is not 183 cm.
    """
    wholes = list(_wholes(text, numbers))
    inside = bytearray(len(text))
    for whole in (*wholes, *durations):
        inside[whole.start : whole.end] = b"\1" * len(whole.text)
    entire = {(m.start, m.end) for m in durations}
    return wholes + [replace(m, unit="") if inside[m.start] and (m.start, m.end) not in entire else m for m in numbers]


def _wholes(text: str, numbers: Sequence[Mention]) -> Iterator[Mention]:
    for large, small in pairwise(numbers):
        gap = fold(text[large.end : small.start])
        unit = "ft" if gap in ("'", "' ") and not large.unit else large.unit
        if unit not in _SMALLER or not rx(r"'?,? ?(?:and )?").fullmatch(gap):
            continue
        names, size = _SMALLER[unit]
        is_bare = not small.unit and gap.strip() in ("", "'") and not rx(r" [a-z]+s\b").match(text, small.end)
        if (small.unit in names or is_bare) and 0 < small.readings[0] < size:
            value = large.readings[0] * size + small.readings[0]
            yield Mention("number", large.start, small.end, text[large.start : small.end], (value,), names[0])
