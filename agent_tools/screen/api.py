"""`read_screen`: a file, a dump's content or a live page in, a `Screen` out."""

import io
import json
import os
import re
import sys
from pathlib import Path
from typing import Any, get_args

from agent_tools.errors import InputError, file_errors
from agent_tools.screen.limits import MAX_BYTES, DumpError, check_limit
from agent_tools.screen.result import Format, Screen
from agent_tools.text import listed

_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0", re.DOTALL)
# A dump that was copied from a chat or a page of Markdown.
_FENCED = re.compile(r"\A```\w*(\n.*\n)```\s*\Z", re.DOTALL)
_SNAPSHOT = {"mode": "ai", "boxes": True}
_UNKNOWN = (
    "not a known screen format (Android or XCUITest XML, an ARIA snapshot, Chrome's accessibility tree, "
    'Tesseract TSV, hOCR, refgate\'s JSON or a screenshot); for plain text, give the format "text"'
)


def read_screen(source: str | bytes | os.PathLike[str] | Any, *, format: Format | None = None) -> Screen:
    """Read a dump, a screenshot, plain text or a Playwright page into entities.

    `source` is a path (`-` is standard input), a file's content or its parsed JSON, or a page or locator of
    Playwright's sync API. A string is a path unless it has several lines, opens like a dump, or comes with
    `format="text"`. The format is recognised from the content; plain text must be a string, a `.txt` file, or named by
    `format`.

    Raises `InputError` for input that is unknown, cut short or over a limit.
    """
    from agent_tools.screen.formats import recognised

    if format not in (None, *get_args(Format)):
        raise InputError(f"format: expected {listed(list(get_args(Format)))}")
    if hasattr(source, "aria_snapshot"):
        import inspect

        if inspect.iscoroutinefunction(source.aria_snapshot):
            raise InputError("source: for a page of Playwright's async API, await aread_screen(page)")
        return _read(source.aria_snapshot(**_SNAPSHOT), "the page", "aria")
    if isinstance(source, dict | list):
        return _read(json.dumps(source, default=str), "the screen", format or "json")
    if isinstance(source, bytes):
        return _read(source, "the screen", format)
    if isinstance(source, str) and (format == "text" or re.search(r"\n|\A\W?<", source) or recognised(source)):
        return _read(source, "the screen", format, is_text=not source.lstrip("\ufeff \r\n").startswith("<"))
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"source: expected a path, a dump or a Playwright page, not {type(source).__name__}")
    path = Path(source)
    name = "standard input" if str(path) == "-" else str(path)
    return _read(_load(path, name), name, format, is_text=path.suffix.lower() == ".txt")


async def aread_screen(source: str | bytes | os.PathLike[str] | Any, *, format: Format | None = None) -> Screen:
    """`read_screen`, off the event loop, and for a page or locator of Playwright's async API."""
    import asyncio

    if hasattr(source, "aria_snapshot"):
        return await asyncio.to_thread(_read, await source.aria_snapshot(**_SNAPSHOT), "the page", "aria")
    return await asyncio.to_thread(read_screen, source, format=format)


def _load(path: Path, name: str) -> bytes:
    try:
        if str(path) == "-":
            return sys.stdin.buffer.read(MAX_BYTES + 1)
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        hint = "" if path.suffix.removeprefix(".").isalnum() else '; for one line of text, pass format="text" in Python'
        raise InputError(f"{name[:200]}: {getattr(error, 'strerror', None) or error}{hint}") from None


def _read(content: str | bytes, name: str, format: Format | None, *, is_text: bool = False) -> Screen:
    from agent_tools.screen.formats import read_dump, recognised
    from agent_tools.screen.pictures import recognise

    try:
        check_limit(len(content), MAX_BYTES, "bytes")
        data = content.encode(errors="replace") if isinstance(content, str) else content
        if format == "image" or (format is None and _IMAGE.match(data)):
            return read_dump(recognise(data), "tesseract").model_copy(update={"format": "image"})
        with file_errors(name):
            text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
        if text.count("\n```") == 1:
            text = _FENCED.sub(r"\1", text)
        if format is None and not text.strip():
            raise DumpError("is empty")
        format = format or recognised(text) or ("text" if is_text else None)
        if format is None:
            raise DumpError(_UNKNOWN)
        return read_dump(text, format)
    except DumpError as error:
        raise InputError(f"{name}, line {error.line}: {error}" if error.line else f"{name}: {error}") from None
