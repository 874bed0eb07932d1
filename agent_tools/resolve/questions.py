"""Names for entities that tell them apart, and the question that offers them."""

import re
from collections import Counter
from collections.abc import Sequence

from agent_tools.context import Entity, ScreenText
from agent_tools.text import STOP_WORDS, listed, one_line, spaced

_MOST_NAMED = 6
_OPAQUE = re.compile(r"(?:^|[ _])(?:id|uuid|key|token|hash|ref)$")
_REACHED_BY = re.compile("(?i)phone|mobile|e.?mail")
_PEOPLE = frozenset(
    """contact person people user member friend colleague employee staff customer client patient student guest
    passenger attendee recipient payee""".split()
)
_TITLES = STOP_WORDS | set("dr doctor mr mrs ms miss mx prof professor sir rev nurse coach aunt uncle".split())


def _beside(entity: Entity, screen_text: Sequence[ScreenText]) -> str:
    """The nearest label to the left of an entity or above it."""
    if not entity.box:
        return ""
    left, top, right, bottom = entity.box
    near = [
        (max(0, top - box[3]) * 4 + max(0, left - box[2]) / 4 + abs(top - box[1]), label.text)
        for label in screen_text
        if (box := label.box) and box[0] < right and box[1] + box[3] < 2 * bottom
    ]
    return min(near, default=(0, ""))[1]


def _hint(name: str, value: str) -> str:
    """A bare number or truth value says nothing without its name."""
    if value.lower() in ("true", "false"):
        return f"{'not ' * (value.lower() == 'false')}{name.removeprefix('is ')}"
    return f"{name} {value}" if re.fullmatch(r"[\d.]+", value) else value


def labels(entities: Sequence[Entity], screen_text: Sequence[ScreenText] = ()) -> list[str]:
    """Each entity's name, with the plainest fact that differs between them."""
    names = [one_line(e.text or e.properties.get("description") or spaced(e.type) or e.id, 60) for e in entities]
    facts = {name: [e.facts.get(name, "") for e in entities] for name in sorted({n for e in entities for n in e.facts})}
    facts[""] = [_beside(entity, screen_text) for entity in entities]

    def merit(name: str) -> tuple[bool, int, bool, int]:
        values = facts[name]
        wordy = not any(char.isdigit() or char == "@" for value in values for char in value)
        return (
            not _OPAQUE.search(spaced(name)),
            len(set(zip(names, values, strict=True))),
            wordy,
            -max(map(len, values)),
        )

    telling = [name for name, values in facts.items() if len(set(values)) > 1 and values != names]
    best = max(telling, key=merit, default=None)
    if best is not None and (merit(best)[0] or len(set(names)) < len(names)):
        hints = [one_line(_hint(spaced(best), value), 40) for value in facts[best]]
        names = [f"{name} ({hint})" if hint else name for name, hint in zip(names, hints, strict=True)]
    counts = Counter(names)
    return [f"{name} (number {n})" if counts[name] > 1 else name for n, name in enumerate(names, 1)]


def _is_person(entity: Entity) -> bool:
    """By its type, or, where that says nothing, by having a phone number or an email address."""
    kind = spaced(entity.type).rpartition(" ")[2]
    return kind in _PEOPLE or (kind in ("", "item") and any(map(_REACHED_BY.search, entity.facts)))


def _first_name(entities: Sequence[Entity]) -> str:
    """The first name that the entities share, if they are people."""
    name, *others = {one_line(entity.text).partition(" ")[0] for entity in entities}
    is_name = name.isalpha() and name.lower() not in _TITLES and all(len(e.text.split()) < 4 for e in entities)
    return name if is_name and not others and all(map(_is_person, entities)) else ""


def which(entities: Sequence[Entity], names: Sequence[str]) -> str:
    """`Which Sam: Sam Okafor (climbing) or Sam Lindqvist (work)?`"""
    types = {one_line(spaced(entity.type), 30) for entity in entities}
    noun = _first_name(entities) or (types.pop() if len(types) == 1 else "") or "one"
    more = [f"one of {len(names) - _MOST_NAMED} others"] if len(names) > _MOST_NAMED + 1 else list(names[_MOST_NAMED:])
    return f"Which {noun}: {listed([*names[:_MOST_NAMED], *more])}?"
