"""The encoder's input: word pieces, each marked with its role and with what it matches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from pathlib import Path

import numpy as np

from agent_tools.resolve.geometry import Floats, Integers
from agent_tools.resolve.lexicon import Lexicon
from agent_tools.resolve.matching import AKIN, FAINT, FILLER


class Role(IntEnum):
    """Roles come from structure, never from text, so no text can forge a tag or a line."""

    START = 0
    QUERY = 1
    USER = 2
    ASSISTANT = 3
    LAYOUT = 4
    TAG = 5
    TYPE = 6
    TEXT = 7
    NAME = 8
    VALUE = 9
    LABEL = 10
    CALL = 11
    LATEST = 12
    OTHER_TOOL = 13


# Piece, role, match, rank and comparison.
Token = tuple[int, int, int, int, int]
MARK_SIZES = (len(Role), AKIN + 1, 4, 4)
WINDOW = 384


@dataclass(frozen=True, slots=True)
class Window:
    """One pass of the encoder. Row 0 of `pool` and `features` is the request; the others are items."""

    tokens: Integers
    pool: Floats
    features: Floats


class Vocabulary:
    """Turns words into marked tokens."""

    def __init__(self, folder: Path) -> None:
        self.lexicon = Lexicon(folder / "lexicon.npz")
        self._ids = {piece: n for n, piece in enumerate((folder / "vocab.txt").read_text("utf-8").split("\n"))}
        self.pieces = lru_cache(maxsize=50_000)(self._pieces)

    def _pieces(self, word: str) -> list[int]:
        """BERT's WordPiece: the longest known piece first."""
        found, prefix = [], ""
        while word:
            end = next((n for n in range(len(word), 0, -1) if prefix + word[:n] in self._ids), 0)
            if not end:
                return [self._ids["[UNK]"]]
            found.append(self._ids[prefix + word[:end]])
            word, prefix = word[end:], "##"
        return found

    def mark(self, piece: str, role: Role) -> Token:
        return (self.pieces(piece)[0], role, 0, 0, 0)

    def spell(
        self, words: Sequence[str], role: Role, match: Callable[[str], int], marks: tuple[int, int] = (0, 0)
    ) -> list[Token]:
        return [
            (piece, role, found, *marks) for word in words for found in [match(word)] for piece in self.pieces(word)
        ]


def clipped(tokens: list[Token], budget: int) -> list[Token]:
    """At most `budget` tokens: the opening, and the stretches around the words that match."""
    if len(tokens) <= budget:
        return tokens
    kept = set(range(budget // 3))
    matches = [n for n, token in enumerate(tokens) if FILLER < token[2] < FAINT][:budget]
    matches += [n for n, token in enumerate(tokens) if token[2] > FAINT][: budget // 10]
    for reach in (0, 1, -1, 2, -2, 3, -3, 4, -4):
        for n in matches:
            if len(kept) < budget and 0 <= n + reach < len(tokens):
                kept.add(n + reach)
    kept.update([n for n in range(budget) if n not in kept][: budget - len(kept)])
    return [tokens[n] for n in sorted(kept)]


def packed(opening: list[Token], asked: int, spans: Sequence[list[Token]], features: Floats) -> list[Window]:
    """As many windows as the spans need. Each repeats the opening, whose first `asked` tokens are the request."""
    windows = []
    start, size = 0, len(opening)
    for end, span in enumerate(spans):
        if size + len(span) > WINDOW and end > start:
            windows.append(_window(opening, asked, spans[start:end], features[start:end]))
            start, size = end, len(opening)
        size += len(span)
    return [*windows, _window(opening, asked, spans[start:], features[start:])]


def _window(opening: list[Token], asked: int, spans: Sequence[list[Token]], features: Floats) -> Window:
    tokens = opening + [token for span in spans for token in span]
    pool = np.zeros((len(spans) + 1, len(tokens)), np.float32)
    pool[0, :asked] = 0.5 / asked
    pool[0, 0] += 0.5
    start = len(opening)
    for row, span in enumerate(spans, 1):
        pool[row, start : start + len(span)] = 0.5 / len(span)
        pool[row, start] += 0.5
        start += len(span)
    return Window(np.array(tokens, np.int64), pool, np.vstack([np.zeros(features.shape[1], np.float32), features]))
