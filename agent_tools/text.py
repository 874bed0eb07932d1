"""Words as refgate compares them: in lower-case ASCII, whatever the script."""

import re
from collections.abc import Iterable
from functools import lru_cache

from anyascii import anyascii

_WORD = re.compile(r"[a-z]{1,40}|\d{1,40}|[^\sa-z\d_]")
_UNSPACED = re.compile("([\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af])")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|(?<!s)s)$")

STOP_WORDS = frozenset(
    """a about also am an and any are as at be been but by can could d did do does for from had has have he her hey hi
    him his how i if in into is it its just ll m me my of on one ones or our please pls re s she should so some t than
    thanks that the their them then there these they this those to u um uh us ve was we were what when where which who
    will with would you your""".split()
)


def words(text: str) -> list[str]:
    """Runs of letters, runs of digits and single marks. Scripts written without spaces give a word per sign."""
    if not text.isascii():
        text = anyascii(_UNSPACED.sub(r" \1 ", text))
    return _WORD.findall(text.lower())


def spaced(name: str) -> str:
    """An identifier such as `sendMessage` or `phone_number` as plain words."""
    return " ".join(_CAMEL.sub(" ", name).replace("_", " ").replace("-", " ").lower().split())


def dotless(name: str) -> str:
    """The name of a tool or a field, such as `files.moveAll`, as plain words."""
    return spaced(name.replace(".", " "))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """A rough common form of a word's inflections, and of a number with leading zeros."""
    if word.isdigit():
        return word.lstrip("0") or "0"
    word = _ENDING.sub("", word)
    if len(word) > 3 and (word[-1] == "e" or word[-1] == word[-2]):
        word = word[:-1]
    return word[:-1] + "i" if len(word) > 3 and word[-1] == "y" else word


def stems(text: str | Iterable[str]) -> set[str]:
    """The stems of the words that carry meaning."""
    found = words(text) if isinstance(text, str) else text
    return {stem(word) for word in found if word.isalnum() and word not in STOP_WORDS}


def one_line(text: str, limit: int | None = None) -> str:
    """Untrusted text made safe to show inside a line: no breaks, control marks or direction overrides."""
    text = " ".join(text.split())
    if not text.isprintable():
        text = "".join(char for char in text if char.isprintable())
    return text if limit is None or len(text) <= limit else text[: limit - 1].rstrip() + "…"


def listed(items: list[str], joiner: str = "or") -> str:
    """`a, b or c`."""
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)
