"""Where each item is: on the screen, among its kind, and beside its neighbours."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

# The four sides, the head of the row and of the column, the nearest item, and the heading above.
NEIGHBOURS = 8
LEFT, RIGHT, ABOVE, BELOW, _NEAREST = 0, 1, 2, 3, 6
RANK_FEATURES = 6
BOX_FEATURES = 29
_REACH = 200


def rank_features(groups: Sequence[Any], keys: Sequence[Any], places: frozenset[int]) -> list[tuple[float, ...]]:
    """Each item's rank by key within its group, and whether the request names that rank. A key of None has no rank."""
    members: dict[Any, set[Any]] = {}
    for group, key in zip(groups, keys, strict=True):
        if key is not None:
            members.setdefault(group, set()).add(key)
    ordered = {group: sorted(found) for group, found in members.items()}
    rows: list[tuple[float, ...]] = []
    for group, key in zip(groups, keys, strict=True):
        if key is None:
            rows.append((0.0,) * RANK_FEATURES)
            continue
        size, rank = len(ordered[group]), bisect_left(ordered[group], key)
        named = rank + 1 in places or rank - size in places
        if size == 1:
            rows.append((named / 2, 0, 0, 0, 0, 1))
        else:
            rows.append((named, rank == 0, rank == size - 1, 2 * rank == size - 1, 2 * rank / (size - 1) - 1, 0))
    return rows


def bands(values: Sequence[float], tolerance: float) -> list[int]:
    """Number the values so that those within `tolerance` of a band's lowest share a number."""
    band: dict[float, int] = {}
    start, number = float("-inf"), -1
    for value in sorted(set(values)):
        if value - start > tolerance:
            start, number = value, number + 1
        band[value] = number
    return [band[value] for value in values]


def find_neighbours(boxes: Floats, is_label: NDArray[np.bool_]) -> Integers:
    """For boxes in reading order, the index of each kind of neighbour, or -1. Looks `_REACH` items each way."""
    found = np.full((len(boxes), NEIGHBOURS), -1)
    for start in range(0, len(boxes), _REACH):
        low = max(0, start - _REACH)
        own, other = boxes[start : start + _REACH, None], boxes[None, low : start + 2 * _REACH]
        before, after = own[..., :2] - other[..., 2:], other[..., :2] - own[..., 2:]
        gap = np.maximum(before, after)
        offset = (other[..., :2] + other[..., 2:] - own[..., :2] - own[..., 2:]) / 2
        size = np.minimum(own[..., 2:] - own[..., :2], other[..., 2:] - other[..., :2])
        apart, lined_up = gap >= -0.4 * size, gap < -0.2 * size
        in_row, in_column = apart[..., 0] & lined_up[..., 1], apart[..., 1] & lined_up[..., 0]
        leftward, upward = offset[..., 0] < 0, offset[..., 1] < 0
        across, down = gap[..., 0] + abs(offset[..., 1]), gap[..., 1] + abs(offset[..., 0]) / 20
        distance = np.maximum(gap, 0).sum(-1) + abs(offset).sum(-1) / 20
        costs = np.where(
            [
                in_row & leftward,
                in_row & ~leftward,
                in_column & upward,
                in_column & ~upward,
                in_row & leftward,
                in_column & upward,
                offset.any(-1),
                apart[..., 1] & upward & is_label[low : start + 2 * _REACH],
            ],
            [across, across, down, down, offset[..., 0], offset[..., 1], distance, down],
            np.inf,
        )
        found[start : start + _REACH] = np.where(np.isfinite(costs.min(-1)), costs.argmin(-1) + low, -1).T
    return found


def box_features(boxes: Floats, neighbours: Integers, anchor: Floats) -> Floats:
    """`BOX_FEATURES` numbers a box: its place and size, and where it lies from the best match for the anchor."""
    origin = np.minimum(boxes[:, :2].min(0), 0)
    extent = np.maximum(boxes[:, 2:].max(0) - origin, 1e-6)
    centre = ((boxes[:, :2] + boxes[:, 2:]) / 2 - origin) / extent
    size = (boxes[:, 2:] - boxes[:, :2]) / extent
    pixels = np.log1p(size * extent / extent[0] * 1000)
    corners = np.stack([centre.sum(1), centre[:, 0] - centre[:, 1]], 1)
    best = int(anchor.argmax())
    offset = (centre - centre[best]) * extent / extent[0]
    gap = np.maximum(boxes[:, :2] - boxes[best, 2:], boxes[best, :2] - boxes[:, 2:]) / extent[0]
    from_anchor = np.column_stack(
        [
            np.tanh(offset * 10),
            gap < 0,
            np.exp(-10 * np.maximum(gap, 0).sum(1)),
            np.arange(len(boxes))[:, None] == neighbours[best, [LEFT, RIGHT, ABOVE, BELOW, _NEAREST]],
        ]
    )
    columns = [
        np.ones(len(boxes)),
        2 * centre - 1,
        centre < 0.15,
        centre > 0.85,
        abs(centre - 0.5) < 0.1,
        np.sqrt(size),
        pixels / 3 - 1.5,
        np.tanh(pixels[:, 0] - pixels[:, 1]),
        size.prod(1) > 0.4,
        np.exp(-8 * (corners - corners.min(0))),
        np.exp(-8 * (corners.max(0) - corners)),
        from_anchor * anchor[best],
    ]
    return np.column_stack(columns).astype(np.float32)
