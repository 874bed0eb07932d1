"""The words that tell records apart by comparison: of their sizes, their dates and their places."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from agent_tools.context import Entity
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
_NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
_CLOTHING = {"S": "small", "M": "medium", "L": "large"}


def _moment(fact: str, now: datetime) -> dict[str, Any]:
    """The date and the time that a fact consists of."""
    return {m.kind: m.readings[0] for m in parse_value(fact[:60], now) if m.kind in ("date", "time") and m.readings}


def _measure(name: str, fact: str, now: datetime) -> tuple[str, float | str] | None:
    """A fact's unit, and its size for comparing."""
    if any(re.search(scale[0], name) for scale in _SCALES):
        if not (found := re.fullmatch(r"(\D{0,4}?)(\d[\d,]*(?:\.\d+)?) ?(\D*)", fact[:60].lower())):
            return None
        unit = "bytes" if found[3] in _SIZES else found[1] + found[3]
        return unit, float(found[2].replace(",", "")) * _SIZES.get(found[3], 1)
    parts = _moment(fact, now)
    return (" ".join(sorted(parts)), f"{parts.get('date')} {parts.get('time')}") if parts else None


def fact_traits(entity: Entity, now: datetime) -> set[str]:
    """The words that people use for an entity's dates, times and clothing size, such as "Thursday" and "medium"."""
    said = []
    for fact in (entity.text, *entity.facts.values()):
        parts = _moment(fact, now)
        if day := parts.get("date"):
            said += [f"{day:%A %B %a %b}", _NEAR_DAYS.get((day - now.date()).days, "")]
        if clock := parts.get("time"):
            said += [
                f"{clock:%I %p}",
                "morning" if clock.hour < 12 else "afternoon" if clock.hour < 17 else "evening night",
            ]
        said.append(_CLOTHING.get(fact, ""))
    return stems(" ".join(said))


def rank_traits(entities: Sequence[Entity], now: datetime) -> list[set[str]]:
    """For each entity, the words for the extremes that it alone reaches, such as "cheapest"."""
    traits: list[set[str]] = [set() for _ in entities]
    for name in entities[0].facts if entities else ():
        found = [m for e in entities if (m := _measure(name.lower(), e.facts.get(name, ""), now))]
        if len(found) == len(entities) and len({unit for unit, _ in found}) == 1:
            sizes: list[Any] = [size for _, size in found]
            for ends in [scale[1:] for scale in _SCALES if re.search(scale[0], name.lower())] or [_IN_TIME]:
                for own, more in zip(traits, _ranked(sizes, *ends), strict=True):
                    own |= more
    return traits


def _ranked(sizes: list[Any], least: str, most: str) -> list[set[str]]:
    ends = [(size, said) for size, said in ((min(sizes), least), (max(sizes), most)) if sizes.count(size) == 1]
    return [stems(" ".join(said for end, said in ends if end == size)) for size in sizes]


def traits_of(options: Sequence[Option], offered: int, now: datetime) -> list[set[str]]:
    """Words that fit each option and are not written on it, such as "cheaper", "Thursday" and "top"."""
    entities = [option.entity for option in options if option.entity]
    if len(entities) < max(2, len(options)):
        return [set() for _ in options]
    traits, ranks = [fact_traits(entity, now) for entity in entities], [rank_traits(entities, now)]
    if len(boxes := [entity.box for entity in entities if entity.box]) == len(entities):
        tops = [box[1] for box in boxes]
        ranks.append(_ranked(tops, "top upper", "bottom lower"))
        if len(set(tops)) == len(tops) == 3:
            traits[tops.index(sorted(tops)[1])] |= stems("middle")
    elif not boxes and offered > 1:
        traits[0] |= stems("top")
        traits[offered - 1] |= stems("bottom")
        traits[1] |= stems("middle" if offered == 3 else "")
    # An option that the user was not shown may or may not be part of their comparison.
    for n in range(len(traits) if offered == 1 else offered):
        traits[n].update(*(found[n] for found in ranks))
    return traits
