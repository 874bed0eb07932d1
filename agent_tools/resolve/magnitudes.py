"""How the values of entities compare with each other and with those in a request: "the cheapest", "under $20"."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from agent_tools.values import Mention, find_quantities

UNRANKED, LEAST, MOST, BETWEEN = range(4)
UNCOMPARED, LESS, EQUAL, GREATER = range(4)

# Values are only compared with each other, so any fixed day serves, and results do not move with the clock.
_NOW = datetime(2024, 1, 1)
_HAS_VALUE = re.compile(r"\d|day\b|tomorrow|tonight|noon|midnight", re.IGNORECASE)
_SCALES = {"kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12, "kg": 1e3, "km": 1e3}

Magnitude = tuple[str, float]


def _magnitudes(mention: Mention) -> list[Magnitude]:
    found = []
    for reading in mention.readings:
        if isinstance(reading, date):
            found.append(("date", float(reading.toordinal())))
        elif isinstance(reading, time):
            found.append(("time", reading.hour + reading.minute / 60))
        elif isinstance(reading, timedelta):
            found.append(("duration", reading.total_seconds()))
        elif isinstance(reading, float | int):
            found.append(("number", reading * _SCALES.get(mention.unit, 1)))
    return found


@lru_cache(maxsize=4096)
def _held(value: str) -> dict[str, float]:
    held: dict[str, float] = {}
    for mention in find_quantities(value, _NOW):
        for kind, size in _magnitudes(mention):
            held.setdefault(kind, size)
    return held


def compare_values(query: str, fields: Sequence[tuple[object, str]]) -> list[tuple[int, int]]:
    """For each (column, value): its rank in that column, and how it stands to a value in the request."""
    held = [_held(value) if len(value) <= 40 and _HAS_VALUE.search(value) else {} for _, value in fields]
    if not any(held):
        return [(UNRANKED, UNCOMPARED)] * len(fields)
    asked = [
        size
        for mention in find_quantities(query[-500:], _NOW)
        if mention.text != "one"
        for size in _magnitudes(mention)
    ]
    keys = [tuple(sizes[kind] for kind in ("date", "duration", "time", "number") if kind in sizes) for sizes in held]
    columns: dict[object, list[tuple[float, ...]]] = {}
    for (column, _), key in zip(fields, keys, strict=True):
        if key:
            columns.setdefault(column, []).append(key)
    ends = {column: (min(found), max(found)) for column, found in columns.items()}
    results = []
    for (column, _), sizes, key in zip(fields, held, keys, strict=True):
        least, most = ends[column] if key else (key, key)
        rank = UNRANKED if least == most else LEAST if key == least else MOST if key == most else BETWEEN
        gaps = [sizes[kind] - size for kind, size in asked if kind in sizes]
        gap = min(gaps, key=abs, default=None)
        results.append((rank, UNCOMPARED if gap is None else EQUAL if gap == 0 else LESS if gap < 0 else GREATER))
    return results
