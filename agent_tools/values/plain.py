"""A text rewritten for matching, with the way back to the original."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate, compress, count
from typing import Any

from agent_tools.values.mention import Mention
from agent_tools.values.patterns import fold, rx, vocabulary
from agent_tools.values.spelling import FRACTION, usual_form
from agent_tools.values.spoken import OPENERS, read_spoken

_TOKEN = rf"baker'?s dozen|[a-z]+|{FRACTION}|2(?:moro|morrow|nite)\b|\d+(?:[.,]\d+)*|\s+|[^a-z\d\s]"
_AFTER_DIGITS = vocabulary(
    "hundred dozen bakersdozen thousand grand k m million mil billion bn lakh lakhs crore crores "
    "and point thirds quarters"
)
_LONGEST_NUMBER = 20


class Plain:
    """`source` in lower case, with single spaces, usual spellings, numbers in digits and `hidden` spans blanked out.

    Finders match against `text` and `claim` what they use, so that the "3" of "March 3" is not also a time.
    """

    def __init__(self, source: str, hidden: Iterable[tuple[int, int]] = ()) -> None:
        self.source = source
        typed = rx(_TOKEN).findall(_blanked(fold(source), hidden))
        tokens = list(map(usual_form, typed))
        self.words = frozenset(tokens)
        pieces = [("\n" if "\n" in token else " ") if token.isspace() else token for token in tokens]
        sizes = list(map(len, typed))
        digits = {word for word in self.words if word[0].isdecimal()} if self.has(_AFTER_DIGITS) else set()
        openers = self.words & OPENERS | digits
        for index in compress(count(), map(openers.__contains__, tokens)):
            if pieces[index] and (number := _number_at(tokens, index)):
                written, used = number
                span = slice(index, index + used)
                pieces[span], sizes[span] = [written, *[""] * (used - 1)], [sum(sizes[span]), *[0] * (used - 1)]
        self._starts = [0, *accumulate(map(len, pieces))]
        self._source_starts = [0, *accumulate(sizes)]
        self.text = "".join(pieces)
        self._claimed = bytearray(len(self.text))

    def has(self, words: frozenset[str]) -> bool:
        """Whether any of `words` occurs: a cheap test before a costly pattern."""
        return not self.words.isdisjoint(words)

    def before(self, index: int, width: int = 30) -> str:
        """The text that leads up to `index`."""
        return self.text[max(0, index - width) : index]

    def claim(self, start: int, end: int) -> None:
        """Mark a span as used."""
        self._claimed[start:end] = b"\1" * (end - start)

    def is_free(self, start: int, end: int) -> bool:
        """Whether no part of a span has been claimed."""
        return self._claimed.find(1, start, end) < 0

    def is_spelled(self, index: int) -> bool:
        """Whether the number at `index` was written in words."""
        return self.source[self.source_span(index, index + 1)[0]].isalpha()

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """The whole tokens of the source that a span came from."""
        first, last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1)
        return self._source_starts[first], self._source_starts[last]

    def mention(self, kind: str, start: int, end: int, readings: Iterable[Any], unit: str = "") -> Mention:
        """A mention of the source, for a span of `text`."""
        start, end = self.source_span(start, end)
        return Mention(kind, start, end, self.source[start:end], tuple(dict.fromkeys(readings)), unit)


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], "z" * (end - start)]
            done = end
    return "".join(pieces) + text[done:]


def _number_at(tokens: list[str], index: int) -> tuple[str, int] | None:
    """The digits for the number that starts at a token, and how many tokens it takes."""
    words, ends = [tokens[index]], [1]
    for offset, token in enumerate(tokens[index + 1 : index + 2 * _LONGEST_NUMBER], 2):
        if token.isalpha() or (words[-1] == "point" and token.isdecimal()):
            words.append(token)
            ends.append(offset)
        elif token not in (" ", "-"):
            break
    before = [token for token in tokens[max(0, index - 4) : index] if token not in (" ", "-")]
    found = read_spoken(words, *["", "", *before][-2:])
    return (found[0], ends[found[1] - 1]) if found else None
