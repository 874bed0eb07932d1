"""Boxes on Rico's screens, as `[left, top, right, bottom]` in pixels."""

from agent_tools.screen.boxes import area, shared_area

WIDTH, HEIGHT = 1080, 1920


def is_visible(box: list[int]) -> bool:
    return shared_area(box, [0, 0, WIDTH, HEIGHT]) > 0


def share_inside(inner: list[int], outer: list[int]) -> float:
    return shared_area(inner, outer) / max(1, area(inner))
