"""Arithmetic on boxes, each `(left, top, right, bottom)`."""

from collections.abc import Iterable, Sequence

from agent_tools.context import Box


def area(box: Sequence[float]) -> float:
    return max(0, box[2] - box[0]) * max(0, box[3] - box[1])


def shared_area(a: Sequence[float], b: Sequence[float]) -> float:
    return area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))


def overlap(a: Sequence[float], b: Sequence[float]) -> float:
    """Intersection over union."""
    shared = shared_area(a, b)
    return shared and shared / (area(a) + area(b) - shared)


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
