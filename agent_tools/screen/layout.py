"""ReALM's Algorithm 1: a screen's boxes as rows of text."""

from collections.abc import Sequence
from statistics import median

from agent_tools.context import Box, Entity, ScreenText

Item = Entity | ScreenText


def content_key(item: Item) -> tuple[object, ...]:
    """Breaks ties between items by what they hold, so that the order they were passed in never matters."""
    if isinstance(item, Entity):
        return (item.type, item.text, sorted(item.properties.items()), item.id)
    return ("", item.text, [], "")


def screen_rows(items: Sequence[Item], margin: float | None = None) -> list[list[Item]]:
    """Group the items that have a box into rows, top to bottom, each left to right.

    An item joins a row when its centre is within `margin` of the row's first. The default is half the median height.
    """
    placed: list[tuple[Box, Item]] = [(item.box, item) for item in items if item.box]
    if not placed:
        return []
    if margin is None:
        margin = median(box[3] - box[1] for box, _ in placed) / 2
    placed.sort(key=lambda pair: (pair[0][1] + pair[0][3], pair[0], content_key(pair[1])))
    rows: list[list[tuple[Box, Item]]] = []
    level = float("-inf")
    for box, item in placed:
        if (centre := (box[1] + box[3]) / 2) - level > margin:
            rows.append([])
            level = centre
        rows[-1].append((box, item))
    return [[item for _, item in sorted(row, key=lambda pair: pair[0][0] + pair[0][2])] for row in rows]
