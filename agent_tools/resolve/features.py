"""The numbers that describe each item to the model, beside its text."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import Any

import numpy as np

from agent_tools.context import Entity
from agent_tools.resolve import geometry
from agent_tools.resolve.cues import FLAG_COUNT, Cues
from agent_tools.resolve.fits import FIT_FEATURES, Valued, fit_features
from agent_tools.resolve.geometry import NEIGHBOURS, RANK_FEATURES, Floats, Integers, rank_features
from agent_tools.resolve.matching import MATCH_FEATURES, SENSE_FEATURES, Matcher
from agent_tools.resolve.mentions import Mentions, Turn, find_mentions
from agent_tools.resolve.surroundings import FOCUS_FEATURES, LINE_FEATURES, focus_features, line_features
from agent_tools.resolve.wanted import WANTED_FEATURES, wanted_features
from agent_tools.screen.layout import Item

_OWN_FEATURES = 17
_SCREEN_FEATURES = geometry.BOX_FEATURES + 6 * RANK_FEATURES + 1
FEATURES = (
    MATCH_FEATURES
    + _OWN_FEATURES
    + 3 * RANK_FEATURES
    + _SCREEN_FEATURES
    + 3 * NEIGHBOURS
    + FLAG_COUNT
    + SENSE_FEATURES
    + NEIGHBOURS
    + FIT_FEATURES
    + WANTED_FEATURES
    + 2 * LINE_FEATURES
    + FOCUS_FEATURES
)


def _own(item: Item, said: Mentions, turns: int, peers: int, matcher: Matcher) -> list[float]:
    if not isinstance(item, Entity):
        return [0.0] * _OWN_FEATURES
    age = turns - 1 - said.last[0] if said.last else math.inf
    return [
        item.origin == "screen",
        item.origin == "conversation",
        item.origin == "background",
        not item.text,
        not item.text and not item.properties,
        any(char.isdigit() for char in item.text[:80]),
        math.log1p(len(item.text.strip())) / 4,
        item.list_position is not None,
        peers == 1,
        peers == 2,
        math.log(min(peers, 30)) / 2,
        age == 0,
        age == 1,
        1 / (1 + age / 4),
        said.by_user,
        math.log1p(min(said.count, 6)),
        math.log1p(matcher.overlap(said.nearby)),
    ]


def _screen(
    boxes: Floats, kinds: Sequence[str | None], rows: Sequence[int], match: Floats, cues: Cues
) -> tuple[Floats, Integers, list[int]]:
    is_label = np.array([kind is None for kind in kinds])
    neighbours = geometry.find_neighbours(boxes, is_label)
    anchor = match[:, 1 if cues.anchor else 0]
    sizes = boxes[:, 2:] - boxes[:, :2]
    columns = geometry.bands((boxes[:, 0]).tolist(), median(sizes[:, 1].tolist()))
    order = range(len(boxes))
    shapes = [(kind, *shape) for kind, shape in zip(kinds, np.round(np.log1p(sizes) * 3).tolist(), strict=True)]
    anchor_at = int(anchor.argmax()) if anchor.any() else len(boxes)
    ranks = [
        rank_features(kinds, rows, cues.rows or cues.places),
        rank_features(kinds, columns, cues.places),
        rank_features(list(zip(kinds, rows, strict=True)), order, cues.places),
        rank_features(shapes, order, cues.places),
        rank_features(shapes, rows, cues.rows or cues.places),
        rank_features(kinds, [n if n > anchor_at else None for n in order], cues.places),
    ]
    in_row = np.zeros(rows[-1] + 1, np.float32)
    np.maximum.at(in_row, rows, match[:, 0])
    features = np.column_stack([geometry.box_features(boxes, neighbours, anchor), *ranks, in_row[rows]])
    return features, neighbours, columns


def describe(
    query: list[str],
    items: Sequence[Item],
    rows: Sequence[int],
    content: Sequence[list[str]],
    names: Sequence[set[str]],
    values: Sequence[Sequence[Valued]],
    turns: Sequence[Turn],
    matcher: Matcher,
    cues: Cues,
) -> tuple[Floats, Integers]:
    """`FEATURES` numbers for each item, and its neighbours. Items on screen come first, and `rows` gives their rows."""
    count, placed, mentions = len(items), len(rows), find_mentions(names, turns)
    matches, senses = np.array(matcher.features(content, names, cues), np.float32), matcher.senses(content)
    kinds = [item.type if isinstance(item, Entity) else None for item in items]
    boxes = np.array([item.box for item in items[:placed]], np.float32).reshape(-1, 4).clip(-1e9, 1e9)
    peers = Counter(kinds)
    positions = [item.list_position if isinstance(item, Entity) else None for item in items]
    screen = np.zeros((count, _SCREEN_FEATURES), np.float32)
    neighbours = np.full((count, NEIGHBOURS), -1)
    bands: list[int] = []
    if placed:
        on_screen = _screen(boxes, kinds[:placed], rows, matches[:placed], cues)
        screen[:placed], neighbours[:placed], bands = on_screen
    # An item that is not on screen is a row and a column of its own.
    lines = [[*found, *range(placed, count)] for found in (rows, bands)]
    for n in range(placed + 1, count):
        if (position := positions[n]) and positions[n - 1] == position - 1:
            neighbours[n, geometry.ABOVE], neighbours[n - 1, geometry.BELOW] = n - 1, n

    # A list may mix types; lists that reuse a position are told apart by type.
    listed = [position for position in positions if position is not None]
    lists = kinds if len(set(listed)) < len(listed) else [""] * count
    order = [
        (0, position) if position is not None else (1, n) if n < placed else (2, said.first) if said.first else None
        for n, (position, said) in enumerate(zip(positions, mentions, strict=True))
    ]
    groups = [
        (kind is None, key and key[0], key and key[0] == 0 and of)
        for kind, key, of in zip(kinds, order, lists, strict=True)
    ]
    beside = np.vstack([np.column_stack([np.ones(count), matches[:, :2]]), np.zeros(3)])[neighbours]
    columns: list[Any] = [
        matches,
        [
            _own(item, said, len(turns), peers[kind], matcher)
            for item, said, kind in zip(items, mentions, kinds, strict=True)
        ],
        rank_features(kinds, order, cues.places),
        rank_features(groups, order, cues.places),
        rank_features([""] * count, [said.last for said in mentions], frozenset([-2])),
        screen,
        beside.reshape(count, -1),
        np.tile(cues.flags, (count, 1)),
        senses,
        np.append(senses[:, 0], 0)[neighbours],
        fit_features(query, kinds, values, np.column_stack([matches[:, :2], senses[:, 0]]), neighbours, boxes, cues),
        wanted_features(query, items),
        *(line_features(found, content, senses[:, 0], matcher) for found in lines),
        focus_features(turns, matcher.bags, positions),
    ]
    return np.column_stack(columns).astype(np.float32), neighbours
