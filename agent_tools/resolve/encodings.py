"""The input of ReALM's own model, in each of the paper's three screen encodings."""

from dataclasses import dataclass
from random import Random
from statistics import median
from typing import Literal

import numpy as np

from agent_tools.context import Entity, Request
from agent_tools.resolve.serialise import arranged, entities_in, entity_text, labels_in, plain, screen_parse
from agent_tools.screen.layout import Item


@dataclass(frozen=True)
class Encoding:
    """How a screen is written.

    "injected" tags entities in the screen's text; "grab" lists them apart from it; "clusters" gives each the text
    of its DBSCAN cluster and its distance from the top and left. Boxes share a line within `margin`, by default half
    the median height; with `tabs`, a tab parts them, and otherwise a space.
    """

    screen: Literal["injected", "grab", "clusters"] = "injected"
    margin: float | None = None
    tabs: bool = True


def _surroundings(items: list[Item]) -> dict[str, str]:
    from sklearn.cluster import DBSCAN

    boxes = np.array([item.box for item in items])
    gaps = np.maximum(boxes[:, None, :2] - boxes[None, :, 2:], boxes[None, :, :2] - boxes[:, None, 2:]).clip(0)
    reach = max(median(boxes[:, 3] - boxes[:, 1]), 1e-6)
    clusters = DBSCAN(reach, min_samples=1, metric="precomputed").fit_predict(np.linalg.norm(gaps, axis=-1))
    described = {}
    for item, cluster, box in zip(items, clusters, boxes, strict=True):
        if isinstance(item, Entity):
            near = [
                o.text
                for o, other in zip(items, clusters, strict=True)
                if other == cluster and o is not item and o.text
            ]
            described[item.id] = (
                f" | Around: {plain(', '.join(near))} | From top: {box[1]:.0f} | From left: {box[0]:.0f}"
            )
    return described


def model_input(request: Request, encoding: Encoding, shuffle: Random | None = None) -> tuple[str, list[str]]:
    """The text, and the id of each numbered entity. Training shuffles the numbers, as the paper does."""
    rows, rest = arranged(request, encoding.margin)
    placed = [item for row in rows for item in row]
    entities = entities_in(rows, rest)
    if shuffle:
        shuffle.shuffle(entities)
    numbers = {entity.id: number for number, entity in enumerate(entities, 1)}
    around = _surroundings(placed) if placed and encoding.screen == "clusters" else {}
    lines = [f"{turn.role}: {plain(turn.text)}" for turn in request.history if turn.role in ("user", "assistant")]
    lines += [f"Request: {plain(request.query)}", "Entities:", "0. None"]
    lines += [f"{numbers[entity.id]}. {entity_text(entity)}{around.get(entity.id, '')}" for entity in entities]
    rows = [] if encoding.screen == "clusters" else rows
    if rows := rows + labels_in(rest):
        tagged = numbers if encoding.screen == "injected" else {}
        lines += ["Screen:", screen_parse(rows, tagged, "\t" if encoding.tabs else " ")]
    return "\n".join([*lines, "Meant:"]), list(numbers)
