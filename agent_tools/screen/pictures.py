"""Screenshots: opening one, and reading its words with Tesseract."""

import io
from typing import TYPE_CHECKING

from agent_tools.errors import MissingExtraError, needs_extra
from agent_tools.screen.limits import MAX_PIXELS, DumpError, check_limit
from agent_tools.text import one_line

if TYPE_CHECKING:
    from PIL.Image import Image

_OCR_SECONDS = 120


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
