"""Agreement between a request's words and those of the things it may mean, in spelling and in sense."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent_tools.resolve.cues import Cues
from agent_tools.resolve.geometry import Floats
from agent_tools.resolve.lexicon import Lexicon
from agent_tools.text import STOP_WORDS, stem, stems

MATCH_FEATURES = 13
SENSE_FEATURES = 8
# How a word agrees with the other side. A request's word that is found in several items tells less.
NO_MATCH, FILLER, NEAR, SHARED, ALONE, NEGATED, FAINT, RELATED, AKIN = range(9)
_SENSE_LEVELS = (0.3, 0.42, 0.58)
_MOST_TERMS = 256


def _near(term: str, vocabulary: list[str]) -> list[str]:
    """The words that `term` could be a slip for, or a part of."""
    if term.isdigit():
        return [word for word in vocabulary if term in word or (len(word) > 2 and word in term)] if term[1:] else []
    if len(term) < 4:
        return [word for word in vocabulary if word.startswith(term)] if len(term) == 3 else []
    slips = process.extract(term, vocabulary, scorer=OSA.normalized_similarity, score_cutoff=0.75, limit=None)
    parts = [word for word in vocabulary if term in word or (len(word) > 3 and word in term) or word[:5] == term[:5]]
    return [word for word, _, _ in slips] + parts


class Matcher:
    """Compares a request's words with those of each item."""

    def __init__(self, query: list[str], items: Sequence[list[str]], negated: set[str], lexicon: Lexicon) -> None:
        self._fillers = {word for word in query if word in STOP_WORDS}
        self._pairs = {pair for pair in pairwise(query) if stems(pair)}
        self._negated = negated
        self.terms = sorted(stems(query[-_MOST_TERMS:]))
        self.bags = [stems(item) for item in items]
        counts = Counter(term for bag in self.bags for term in bag)
        vocabulary = list(counts)
        self._sources: dict[str, dict[str, float]] = {}
        for term in self.terms:
            for word in _near(term, vocabulary):
                self._sources.setdefault(word, {})[term] = 0.6
            self._sources.setdefault(term, {})[term] = 1.0
        self.hits = [self._hits(bag) for bag in self.bags]
        self._spread = Counter(term for hits in self.hits for term in hits)
        self._exact = counts
        self._asked, asked = lexicon.look_up(query[-_MOST_TERMS:])
        self._known, known = lexicon.look_up(word for item in items for word in item)
        self._cosines = np.einsum("kd,ad->ka", known, asked)
        levels = np.array([NO_MATCH, FAINT, RELATED, AKIN])
        self._sense_in_query: dict[str, int]
        self._sense_in_items: dict[str, int]
        self._sense_in_query, self._sense_in_items = (
            dict(
                zip(
                    found,
                    levels[np.searchsorted(_SENSE_LEVELS, self._cosines.max(axis, initial=0))].tolist(),
                    strict=True,
                )
            )
            for found, axis in ((self._known, 1), (self._asked, 0))
        )

    def _hits(self, bag: set[str]) -> dict[str, float]:
        hits: dict[str, float] = {}
        for word in sorted(bag & self._sources.keys()):
            for term, strength in self._sources[word].items():
                hits[term] = max(strength, hits.get(term, 0))
        return hits

    def in_items(self, word: str) -> int:
        """How a word of the request is found among the items."""
        if word in STOP_WORDS or not self._spread[term := stem(word)]:
            return self._sense_in_items.get(word, NO_MATCH)
        return NEAR if not self._exact[term] else ALONE if self._exact[term] == 1 else SHARED

    def in_query(self, word: str) -> int:
        """How a word of an item, or of the history, is found in the request."""
        if word in STOP_WORDS:
            return FILLER if word in self._fillers else NO_MATCH
        if (term := stem(word)) not in self._sources:
            return self._sense_in_query.get(word, NO_MATCH)
        if self._sources[term].keys() <= self._negated:
            return NEGATED
        return NEAR if term not in self._sources[term] else ALONE if self._exact[term] == 1 else SHARED

    def weight(self, hits: dict[str, float], only: set[str] | None = None) -> float:
        """The evidence in some hits. A word that many items share counts for little."""
        return sum(value / max(1, self._spread[term]) for term, value in hits.items() if only is None or term in only)

    def phrases(self, item: list[str]) -> list[tuple[str, str]]:
        """The pairs of words that stand together in both the item and the request."""
        return sorted(self._pairs.intersection(pairwise(item)))

    def overlap(self, bag: set[str]) -> float:
        return self.weight(self._hits(bag))

    def senses(self, items: Sequence[list[str]]) -> Floats:
        """`SENSE_FEATURES` numbers an item, for how near its words are in sense. The first is the overall nearness."""
        row_of = {word: row for row, word in enumerate(self._known)}
        cosines = np.vstack([self._cosines, np.zeros(len(self._asked), np.float32)])
        rows = [[-1, *(row_of[word] for word in item if word in row_of)] for item in items]
        starts = np.cumsum([0, *map(len, rows[:-1])])
        nearest = np.maximum.reduceat(cosines[[row for found in rows for row in found]], starts)
        negated = np.array([stem(word) in self._negated for word in self._asked], bool)
        # What every item shares with the request tells none apart.
        lead = np.maximum(nearest - nearest.mean(0), 0)
        wanted = (lead * nearest * ~negated).sum(1)
        total, best = (nearest**2).sum(1), nearest.max(1, initial=0)
        columns = [
            wanted / (wanted.max() + 0.03),
            np.sqrt(wanted),
            wanted == wanted.max(),
            np.sqrt((lead * nearest * negated).sum(1)),
        ]
        return np.column_stack(
            [*columns, np.log1p(total), np.tanh(3 * (total - total.max())), 2 * best, 3 * (best - best.max())]
        )

    def features(self, items: Sequence[list[str]], names: Sequence[set[str]], cues: Cues) -> list[list[float]]:
        """`MATCH_FEATURES` numbers an item. The first is the overall match, the second that with the anchor."""
        plain = set(self.terms) - cues.anchor - cues.negated
        scores = [[self.weight(hits, only) for only in (None, cues.anchor, cues.negated, plain)] for hits in self.hits]
        best = [max(column) or 1 for column in zip(*scores, strict=True)]
        tied = sum(score[0] >= best[0] for score in scores)
        rows = []
        for item, name, hits, score in zip(items, names, self.hits, scores, strict=True):
            if not hits:
                rows.append([0.0] * MATCH_FEATURES)
                continue
            top = score[0] >= best[0]
            rows.append(
                [
                    *(value / most for value, most in zip(score, best, strict=True)),
                    *(math.log1p(value) for value in (score[0], score[2], score[3])),
                    top and tied == 1,
                    top and tied > 1,
                    sum(hits.values()) / len(self.terms),
                    len(hits) == len(self._spread),
                    len(name & self._sources.keys()) / max(1, len(name)),
                    math.log1p(len(self.phrases(item))),
                ]
            )
        return rows
