"""A screenshot as a data URL."""

import base64
import io
from pathlib import Path
from typing import Any

from agent_tools.errors import InputError, file_errors

_SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp"}


def data_url(image: Any) -> str:
    """From a path, a file's bytes, a PIL image or a data URL."""
    if isinstance(image, str) and image.startswith("data:image/"):
        return image
    if isinstance(image, str | Path):
        with file_errors("image", ValueError):
            image = Path(image).read_bytes()
    elif callable(getattr(image, "save", None)):
        image.convert("RGB").save(buffer := io.BytesIO(), "PNG")
        image = buffer.getvalue()
    for signature, kind in _SIGNATURES.items():
        if isinstance(image, bytes) and image.startswith(signature):
            return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
    raise InputError("image: expected a PNG, JPEG, GIF or WebP, as a path, bytes, a PIL image or a data URL")
