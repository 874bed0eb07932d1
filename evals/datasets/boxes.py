"""Boxes on Rico's screens, as `[left, top, right, bottom]` in pixels."""

WIDTH, HEIGHT = 1080, 1920


def _area(box: list[int]) -> int:
    return max(0, box[2] - box[0]) * max(0, box[3] - box[1])


def _shared(a: list[int], b: list[int]) -> int:
    return _area([max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])])


def is_visible(box: list[int]) -> bool:
    return _shared(box, [0, 0, WIDTH, HEIGHT]) > 0


def overlap(a: list[int], b: list[int]) -> float:
    """Intersection over union."""
    shared = _shared(a, b)
    return shared / (_area(a) + _area(b) - shared + 1e-9)


def share_inside(inner: list[int], outer: list[int]) -> float:
    return _shared(inner, outer) / max(1, _area(inner))
