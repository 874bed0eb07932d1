"""Helpers for the regular expressions of this package."""

import re
from collections.abc import Iterable
from functools import cache

_FOLD = str.maketrans("\u0130\u2018\u2019\u2010\u2011\u2012\u2013\u2014\u2212\u00a0\u2009\u202f", "i''------   ")


@cache
def rx(pattern: str) -> re.Pattern[str]:
    """Compile on first use, which keeps import quick."""
    return re.compile(pattern)


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of `words`, longest first."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) + ")"


def vocabulary(words: str) -> frozenset[str]:
    """The set of the words in a string."""
    return frozenset(words.split())


def contains(text: str, parts: Iterable[str]) -> bool:
    """Whether any of `parts` occurs in `text`: a cheap test before a costly pattern."""
    return any(map(text.__contains__, parts))


def fold(text: str) -> str:
    """Lower case with plain dashes, apostrophes and spaces. Every character keeps its index."""
    return text.lower() if text.isascii() else text.translate(_FOLD).lower()
