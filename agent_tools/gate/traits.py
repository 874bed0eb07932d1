"""The words that tell options apart by comparison: of their sizes, their dates and their places."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from agent_tools.gate.verdict import Option
from agent_tools.text import stems
from agent_tools.values import parse_value

# The name of a fact, and the words for the option with the least of it and with the most.
_SCALES = (
    ("price|total|cost|amount|fare|fee", "cheap cheaper cheapest", "expensive pricier priciest dearer"),
    ("size|total|amount|capacity", "small smaller smallest", "big bigger biggest large larger largest"),
    ("distance", "close closer closest near nearer nearest", "far farther farthest further furthest"),
    ("duration|length", "short shorter shortest quicker quickest faster fastest", "long longer longest"),
    ("year", "old older oldest", "new newer newest recent latest"),
)
_IN_TIME = ("old older oldest early earlier earliest sooner soonest", "new newer newest recent late later latest")
_SIZES = {"kb": 1e3, "mb": 1e6, "gb": 1e9}


def _measure(name: str, fact: str, now: datetime) -> tuple[str, float | str, set[str]] | None:
    """A fact's unit, its size for comparing, and the words that people use for such a date or time."""
    if any(re.search(scale[0], name) for scale in _SCALES):
        if not (found := re.fullmatch(r"(\D{0,4}?)(\d[\d,]*(?:\.\d+)?) ?(\D*)", fact.lower())):
            return None
        unit = "bytes" if found[3] in _SIZES else found[1] + found[3]
        return unit, float(found[2].replace(",", "")) * _SIZES.get(found[3], 1), set()
    parts = {m.kind: m.readings[0] for m in parse_value(fact, now) if m.kind in ("date", "time")}
    day, clock, said = parts.get("date"), parts.get("time"), ""
    if day:
        near = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((day - now.date()).days, "")
        said += f"{day:%A %B %a %b} {near} "
    if clock:
        part = "morning" if clock.hour < 12 else "afternoon" if clock.hour < 17 else "evening night"
        said += f"{clock:%I %p} {part}"
    return (" ".join(sorted(parts)), f"{day} {clock}", stems(said)) if parts else None


def traits_of(options: Sequence[Option], offered: int, now: datetime) -> list[set[str]]:
    """Words that fit each option and are not written on it, such as "cheaper", "Thursday" and "top"."""
    traits: list[set[str]] = [set() for _ in options]
    entities = [option.entity for option in options if option.entity]
    if len(entities) < max(2, len(options)):
        return traits

    def rank(sizes: list[Any], least: str, most: str) -> None:
        for size, said in ((min(sizes), least), (max(sizes), most)):
            # An option that the user was not shown may or may not be part of their comparison.
            if sizes.count(size) == 1 and (sizes.index(size) < offered or offered == 1):
                traits[sizes.index(size)] |= stems(said)

    for name in entities[0].facts:
        found = [m for e in entities if (m := _measure(name.lower(), e.facts.get(name, "")[:60], now))]
        if len(found) == len(entities) and len({unit for unit, _, _ in found}) == 1:
            for own, (_, _, said) in zip(traits, found, strict=True):
                own |= said
            for ends in [scale[1:] for scale in _SCALES if re.search(scale[0], name.lower())] or [_IN_TIME]:
                rank([size for _, size, _ in found], *ends)
    if len(boxes := [entity.box for entity in entities if entity.box]) == len(entities):
        tops = [box[1] for box in boxes]
        rank(tops, "top upper", "bottom lower")
        if len(set(tops)) == len(tops) == 3:
            traits[tops.index(sorted(tops)[1])] |= stems("middle")
    elif not boxes and offered > 1:
        traits[0] |= stems("top")
        traits[offered - 1] |= stems("bottom")
        traits[1] |= stems("middle" if offered == 3 else "")
    return traits
