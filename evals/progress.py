"""Progress, on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from agent_tools.text import one_line

Item = TypeVar("Item")


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def counted(items: Iterable[Item], name: str, total: int | None) -> Iterator[Item]:
    """Pass `items` on, with a count that is redrawn on a terminal, and is a line every ten seconds in a log."""
    start, pause = ("\r", 0.1) if sys.stderr.isatty() else ("", 10)
    shown, done = time.monotonic(), 0

    def line() -> str:
        return f"{start}{one_line(name)}: {done:,}{f' of {total:,}' if total else ''} cases"

    for item in items:
        yield item
        done += 1
        if time.monotonic() - shown > pause:
            print(line(), end="" if start else "\n", file=sys.stderr, flush=True)
            shown = time.monotonic()
    if done:
        say(line())
