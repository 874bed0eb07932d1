"""Screenshots in, through Tesseract, and pictures of a screen's boxes out."""

import io
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from agent_tools.errors import InputError, MissingExtraError, needs_extra
from agent_tools.screen.limits import MAX_PIXELS, DumpError, check_limit
from agent_tools.screen.nodes import around
from agent_tools.screen.result import Screen
from agent_tools.text import one_line

if TYPE_CHECKING:
    from PIL.Image import Image

_OCR_SECONDS = 120
_LONGEST_SIDE = 4000
_MARGIN = 16


def open_image(data: bytes) -> "Image":
    """The picture, upright and on white."""
    with needs_extra("ocr"):
        from PIL import Image, ImageOps
    try:
        image = Image.open(io.BytesIO(data))
        check_limit(image.width * image.height, MAX_PIXELS, "pixels")
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise DumpError(f"over the limit of {MAX_PIXELS:,} pixels") from None
    except (OSError, SyntaxError):
        raise DumpError("the picture is cut short or damaged") from None
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")


def recognise(data: bytes) -> str:
    """Tesseract's TSV for a screenshot."""
    import subprocess

    pixels = io.BytesIO()
    open_image(data).save(pixels, "PPM")
    try:
        # Through pipes, so that the screen is never written to disk.
        command = ["tesseract", "stdin", "stdout", "tsv"]
        done = subprocess.run(command, input=pixels.getvalue(), capture_output=True, timeout=_OCR_SECONDS, check=True)
    except FileNotFoundError:
        raise MissingExtraError("tesseract is not on PATH. Install it, e.g. with: apt install tesseract-ocr") from None
    except subprocess.TimeoutExpired:
        raise DumpError(f"Tesseract took over {_OCR_SECONDS} seconds") from None
    except subprocess.CalledProcessError as error:
        raise DumpError(f"Tesseract failed: {one_line(error.stderr.decode(errors='replace'), 200)}") from None
    return done.stdout.decode()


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
    try:
        image.save(path)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
