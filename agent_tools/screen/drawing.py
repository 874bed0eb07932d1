"""A picture of a screen's boxes."""

from collections.abc import Collection
from pathlib import Path

from agent_tools.errors import file_errors, needs_extra
from agent_tools.screen.boxes import around
from agent_tools.screen.pictures import open_image
from agent_tools.screen.result import Screen
from agent_tools.text import one_line

_LONGEST_SIDE = 4000
_MARGIN = 16


def draw_screen(screen: Screen, path: Path, marked: Collection[str] = (), screenshot: bytes | None = None) -> None:
    """Save a picture of the entities' boxes, with those whose id is in `marked` in red."""
    with needs_extra("ocr"):
        from anyascii import anyascii
        from PIL import Image, ImageDraw

    placed = [(entity, entity.box) for entity in screen.entities if entity.box]
    if screenshot:
        image, left, top, scale = open_image(screenshot), 0.0, 0.0, 1.0
    else:
        left, top, right, bottom = around([box for _, box in placed] or [(0, 0, 1, 1)])
        left, top, right, bottom = left - _MARGIN, top - _MARGIN, right + _MARGIN, bottom + _MARGIN
        scale = min(1, _LONGEST_SIDE / max(right - left, bottom - top))
        image = Image.new("RGB", (int((right - left) * scale) + 1, int((bottom - top) * scale) + 1), "white")
    pen = ImageDraw.Draw(image)
    for entity, box in sorted(placed, key=lambda pair: pair[0].id in marked):
        x0, y0, x1, y1 = ((edge - origin) * scale for edge, origin in zip(box, (left, top) * 2, strict=True))
        colour, width = ("red", 3) if entity.id in marked else ("royalblue", 1)
        pen.rectangle((x0, y0, x1, y1), outline=colour, width=width)
        caption = entity.id if screenshot else f"{entity.id} {anyascii(entity.text or entity.type)}"
        pen.text((x0 + 3, y0 - 12 if screenshot else y0 + 2), one_line(caption, max(8, int(x1 - x0) // 5)), colour)
    with file_errors(path, ValueError):
        image.save(path)
