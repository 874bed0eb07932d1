"""Reads JSON Lines, the format of every case file and log."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from agent_tools.errors import InputError, file_errors

MAX_RECORD_CHARACTERS = 64_000_000
_DECODER = json.JSONDecoder()
_FILLED = re.compile(r"\S")


def _parsed(text: str, name: str, line: int) -> Iterator[tuple[int, Any]]:
    """Each value in `text`, which begins at `line`, after the line that it begins at."""
    text, at, start, end = text.rstrip(), line, 0, 0
    try:
        while found := _FILLED.search(text, end):
            at, start = at + text.count("\n", start, found.start()), found.start()
            value, end = _DECODER.raw_decode(text, start)
            yield at, value
    except json.JSONDecodeError as error:
        where = f"{name}, line {line + error.lineno - 1}"
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise InputError(f"{where}: not valid JSON ({cause}); expected one JSON object a line") from None
    except (RecursionError, ValueError):
        raise InputError(f"{name}, line {at}: JSON too deeply nested, or a number too long") from None


def _values(file: IO[str], name: str) -> Iterator[tuple[str, Any]]:
    first = True
    for number, line in enumerate(iter(lambda: file.readline(MAX_RECORD_CHARACTERS + 1), ""), 1):
        if not (start := line.strip()):
            continue
        whole = first and (start.startswith("[") or start == "{")
        line += file.read(MAX_RECORD_CHARACTERS) if whole else ""
        if len(line) > MAX_RECORD_CHARACTERS:
            raise InputError(f"{name}, line {number}: over the limit of {MAX_RECORD_CHARACTERS:,} characters a record")
        first = False
        for at, value in _parsed(line, name, number):
            if whole and isinstance(value, list):
                yield from ((f"{name}, item {n}", item) for n, item in enumerate(value, 1))
            else:
                yield f"{name}, line {at}", value


def read_records(path: str | Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a JSON Lines file, with its place for error messages.

    The file may be gzipped (`.gz`), one JSON array or indented objects. `-` is standard input.
    """
    name = "standard input" if str(path) == "-" else str(path)
    with file_errors(name, EOFError, zlib.error), ExitStack() as stack:
        opener: Any = gzip.open if name.endswith(".gz") else open
        raw = sys.stdin.buffer if str(path) == "-" else stack.enter_context(opener(path, "rb"))
        for where, value in _values(io.TextIOWrapper(raw, "utf-8-sig"), name):
            if not isinstance(value, dict):
                raise InputError(f"{where}: expected a JSON object, found {type(value).__name__}")
            yield where, value
