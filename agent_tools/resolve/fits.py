"""How well each item fits what a request says of side, relation, extreme value, label and number."""

import re
from collections.abc import Sequence

import numpy as np

from agent_tools.resolve import geometry
from agent_tools.resolve.cues import Cues
from agent_tools.resolve.geometry import Floats, Integers
from agent_tools.resolve.magnitudes import EQUAL, LEAST, MOST
from agent_tools.text import STOP_WORDS, spaced, stem, stems

FIT_FEATURES = 19

# What a field is about, told by its name or its value; then the words that ask for its least and its most.
_SCALES = [
    (re.compile(about), re.compile(rf"\b(?:{least})\b"), re.compile(rf"\b(?:{most})\b"))
    for about, least, most in (
        (r"price|cost|fare|fee|amount|total|rent|[$€£]", "cheap\\w*|least expensive|budget", "(?<!least )expensive|pric[iy]\\w+|dear\\w+"),
        (r"dist|away|\d ?(?:mi|km|m|miles?|blocks?)\b", "close[rs]t?|near(?:er|est)", "f[au]rthe(?:r|st)"),
        (r"rat(?:ing|ed)|star|score|review|★", "worst|worse", "best|better|top rated|popular"),
        (r"dur|length|eta|wait|\d ?(?:min|h|sec)", "short(?:er|est)|quick(?:er|est)|fast(?:er|est)|soon(?:er|est)", "long(?:er|est)|slow(?:er|est)"),
        (r"size|area|capacity|\d ?[kmgt]b\b|sq", "small(?:er|est)|tiniest|least (?:space|room|storage)", "big(?:ger|gest)|large(?:r|st)|most (?:space|room|storage)"),
        (r"weight|\d ?(?:kg|lbs?|g|oz)\b", "light(?:er|est)", "heav(?:ier|iest)"),
        (r"\bage\b|years? old", "young(?:er|est)", "old(?:er|est)|eldest"),
        (
            r"date|time|year|day\b|^(?!length|dur).*\d:\d\d|\d ?[ap]m|\d{4}-|\b(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)",
            "earli(?:er|est)|soon(?:er|est)|old(?:er|est)",
            "late(?:r|st)|new(?:er|est)|recent(?:ly)?",
        ),
        (r"temp|°", "cold(?:er|est)|cool(?:er|est)", "hot(?:ter|test)|warm(?:er|est)"),
        ("", "low(?:er|est)|least|fewest|small(?:er|est)", "high(?:er|est)|(?<!the )most|the most(?! \\w+(?:ive|ent))|big(?:ger|gest)|large(?:r|st)"),
    )
]  # fmt: skip

# A field's name and value, its rank in its column, and how it compares with a value in the request.
Valued = tuple[str, int, int]


def leaders(scores: Floats) -> list[Floats]:
    """Whether each score is the best alone, and whether it is the best in a tie."""
    leads = scores >= max(scores.max() - 1e-3, 1e-3)
    return [leads & (leads.sum() == 1), leads & (leads.sum() > 1)]


def _values(query: str, fields: Sequence[Sequence[Valued]]) -> list[tuple[bool, bool, bool]]:
    """Whether each item has the extreme asked for, the opposite one, and a value that the request gives."""
    asked = [
        (about, end)
        for about, *ends in _SCALES
        for end, words in zip((LEAST, MOST), ends, strict=True)
        if words.search(query)
    ]
    rows = []
    for item in fields:
        ends = {
            rank == end
            for text, rank, _ in item
            if rank in (LEAST, MOST)
            for about, end in asked
            if about.search(text.lower())
        }
        rows.append((True in ends, False in ends, any(comparison == EQUAL for _, _, comparison in item)))
    return rows


def _sides(centres: Floats, kinds: Sequence[str | None], cues: Cues) -> Floats:
    """How far toward the named side each item lies: among its type, whether furthest of it, and among all."""
    found = np.zeros((len(centres), 3), np.float32)
    if not cues.side and not cues.middle:
        return found

    def toward(points: Floats) -> Floats:
        offset = (points - (points.min(0) + points.max(0)) / 2) / (np.ptp(points, axis=0) + 0.04)
        score = offset @ np.array(cues.side) if cues.side else -2 * abs(offset).sum(1)
        return np.asarray(score - score.max())

    found[:, 2] = np.exp(6 * toward(centres))
    groups: dict[str | None, list[int]] = {}
    for n, kind in enumerate(kinds):
        groups.setdefault(kind, []).append(n)
    for members in groups.values():
        score = toward(centres[members]) if len(members) > 1 else np.full(1, -0.2)
        found[members, 0], found[members, 1] = np.exp(4 * score), score > -0.1
    return found


def _relations(anchor: Floats, neighbours: Integers, cues: Cues) -> Floats:
    """How well the anchor matches the neighbour that the relation names: seen from the item, and from the anchor."""
    found = np.zeros((len(anchor), 3), np.float32)
    padded = np.append(anchor, 0)
    for side in cues.relation:
        found[:, 0] = np.maximum(found[:, 0], padded[neighbours[:, side ^ 1]])
        found[:, 2] = np.maximum(found[:, 2], padded[np.append(neighbours[:, side ^ 1], -1)[neighbours[:, side ^ 1]]])
        seen = neighbours[:, side] >= 0
        np.maximum.at(found[:, 1], neighbours[seen, side], anchor[seen])
    return found


def _owners(is_label: Sequence[bool], neighbours: Integers, boxes: Floats) -> list[tuple[int, int]]:
    """Each label with the entity it most likely describes: the one in its row, or else the nearer above or below."""
    pairs = []
    for label in (n for n, flag in enumerate(is_label[: len(boxes)]) if flag):
        near = {}
        for side in (geometry.RIGHT, geometry.LEFT, geometry.BELOW, geometry.ABOVE):
            n = label
            for _ in range(4):
                if (n := int(neighbours[n, side])) < 0 or not is_label[n]:
                    break
            if n >= 0 and not is_label[n]:
                near[side] = n
        in_row = [near[side] for side in (geometry.RIGHT, geometry.LEFT) if side in near]
        by_height = sorted(
            near.values(),
            key=lambda n: round(abs(boxes[n, 1] - boxes[label, 1]) / (boxes[label, 3] - boxes[label, 1] + 1) * 2),
        )
        pairs += [(label, owner) for owner in (in_row or by_height)[:1]]
    return pairs


def fit_features(
    query: list[str],
    kinds: Sequence[str | None],
    fields: Sequence[Sequence[Valued]],
    scores: Floats,
    neighbours: Integers,
    boxes: Floats,
    cues: Cues,
) -> Floats:
    """`FIT_FEATURES` numbers an item. The columns of `scores` are its match, its match with the anchor and its sense.

    A label has no kind. `boxes` are those of the items on screen, which come first.
    """
    is_entity = np.array([kind is not None for kind in kinds])
    sides = np.zeros((len(kinds), 3), np.float32)
    if placed := len(boxes):
        centres = (boxes[:, :2] + boxes[:, 2:]) / 2
        sides[:placed] = _sides(centres / (np.ptp(boxes.reshape(-1, 2), axis=0).max() + 1e-6), kinds[:placed], cues)

    # An entity takes on what its labels say.
    own = np.column_stack([scores[:, 0], scores[:, 2], _values(" ".join(query), fields)])
    lent = np.zeros_like(own)
    for label, owner in _owners((~is_entity).tolist(), neighbours, boxes):
        lent[owner] = np.maximum(lent[owner], own[label])
    total = (own[:, 0] + lent[:, 0]) * is_entity

    plurals = {stem(word) for word in query if len(word) > 3 and re.search("[^su]s$", word) and word not in STOP_WORDS}
    terms = stems(query)
    named = {kind: stems(spaced(kind or "")) for kind in set(kinds)}
    columns = [
        sides,
        _relations(scores[:, 1], neighbours, cues),
        lent[:, :2],
        np.maximum(own, lent)[:, 2:],
        total / (total.max() + 1e-3),
        *leaders(total),
        [(bool(named[kind] & terms), bool(named[kind] & plurals), bool(plurals)) for kind in kinds],
        np.tile([bool(cues.side or cues.middle), any(found & terms for found in named.values())], (len(kinds), 1)),
    ]
    return np.column_stack(columns)
