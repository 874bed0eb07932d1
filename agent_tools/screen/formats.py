"""Recognises a dump's format, and hands the dump to its reader."""

import json
import re

from agent_tools.context import MAX_ENTITIES
from agent_tools.errors import InputError, validated
from agent_tools.screen.android import read_android
from agent_tools.screen.aria import read_aria
from agent_tools.screen.assembly import assemble
from agent_tools.screen.chrome import read_chrome
from agent_tools.screen.limits import MAX_JSON_VALUES, MAX_NODES, DumpError, check_limit
from agent_tools.screen.ocr import read_hocr, read_tesseract
from agent_tools.screen.plain import read_plain
from agent_tools.screen.result import Format, Screen
from agent_tools.screen.web import ROLES
from agent_tools.screen.xcuitest import read_xcuitest

_READERS = {
    "android": read_android,
    "xcuitest": read_xcuitest,
    "aria": read_aria,
    "tesseract": read_tesseract,
    "hocr": read_hocr,
    "text": read_plain,
}
_OPENINGS: dict[Format, str] = {
    "json": r'\{\s*"|\[\s*(?:\{|\]\s*\Z)',
    "android": r"(?:UI hier.*\s*)?(?=<)(?s:.*?)(?<=<)hierarchy\b",
    "xcuitest": r"<(?s:.*?)(?<=<)(?:AppiumAUT|XCUIElementType)",
    "hocr": r"<(?s:.*?)\bocr[-_](?:page|system|capabilities)",
    "tesseract": r"(?i:(?=.*\t).*\bblock_num\b)",
    "aria": rf"(?:(?:#.*|---)\s*\n)*+\s*- +['\"]?(?:{'|'.join(ROLES)})(?::| \\?\"| \[| *(?:\n|\Z))|(?s:.*?)```yaml\n",
}
# A dump behind a stray line must be refused as a dump: read as plain text, it would show its passwords.
_MARKS: dict[Format, str] = {
    "android": r"<hierarchy\b",
    "xcuitest": r"<XCUIElementType",
    "aria": r"\[ref=\w+\]|- textbox\b",
}
_OPENING_CHARACTERS = 20_000


def recognised(text: str) -> Format | None:
    """Chrome's tree is told from refgate's JSON only once it is parsed."""
    opening = text.lstrip()[:_OPENING_CHARACTERS]
    opened = (format for format, pattern in _OPENINGS.items() if re.match(pattern, opening))
    marked = (format for format, pattern in _MARKS.items() if re.search(pattern, opening))
    return next(opened, None) or next(marked, None)


def read_dump(text: str, format: Format) -> Screen:
    return _read_json(text) if format in ("json", "chrome") else assemble(_READERS[format](text), format)


def _read_json(text: str) -> Screen:
    check_limit(text.count('"nodeId"') - text.count('"InlineTextBox"'), MAX_NODES, "nodes")
    check_limit(sum(map(text.count, "{[,")), MAX_JSON_VALUES, "JSON values")
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise DumpError(f"the JSON is cut short or malformed ({error.msg.removesuffix(' at')})", error.lineno) from None
    except (RecursionError, ValueError):
        raise DumpError("JSON too deeply nested, or a number too long") from None
    if isinstance(data, list):
        data = {"nodes" if data and isinstance(data[0], dict) and "nodeId" in data[0] else "entities": data}
    if isinstance(data, dict) and isinstance(data.get("result"), dict):
        data = data["result"]
    if isinstance(data, dict) and isinstance(data.get("nodes"), list):
        return assemble(read_chrome(data["nodes"]), "chrome")
    if not isinstance(data, dict) or not isinstance(data.get("entities"), list):
        raise DumpError('expected JSON with a list of "entities", or of Chrome\'s accessibility "nodes"')
    check_limit(len(data["entities"]), MAX_ENTITIES, "entities")
    try:
        return validated(Screen, {**data, "format": "json"})
    except InputError as error:
        raise DumpError(str(error)) from None
