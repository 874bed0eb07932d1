"""What an item's surroundings say for it: the rest of its row and column, and the last turns of the conversation."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from agent_tools.resolve.cues import read_cues
from agent_tools.resolve.fits import leaders
from agent_tools.resolve.geometry import Floats
from agent_tools.resolve.matching import Matcher
from agent_tools.resolve.mentions import Turn
from agent_tools.text import stems

LINE_FEATURES = 6
FOCUS_FEATURES = 7


def _standing(scores: Floats) -> list[Floats]:
    """Each score against the best, and whether it is the best alone or in a tie."""
    return [scores / (scores.max() + 0.02), *leaders(scores)]


def line_features(lines: Sequence[int], content: Sequence[list[str]], senses: Floats, matcher: Matcher) -> Floats:
    """How well the whole of each item's row or column fits the request. `lines` numbers them from 0."""
    found: list[dict[object, float]] = [{} for _ in range(max(lines) + 1)]
    for line, item, hits in zip(lines, content, matcher.hits, strict=True):
        for term, strength in (*hits.items(), *dict.fromkeys(matcher.phrases(item), 1.0).items()):
            found[line][term] = max(strength, found[line].get(term, 0))
    spread = Counter(term for hits in found for term in hits)
    scores = np.array([sum(value / spread[term] for term, value in hits.items()) for hits in found], np.float32)
    nearest = np.zeros(len(found), np.float32)
    np.maximum.at(nearest, lines, senses)
    return np.column_stack([*_standing(scores), np.log1p(scores), *_standing(nearest)[:2]])[list(lines)]


def focus_features(turns: Sequence[Turn], bags: Sequence[set[str]], positions: Sequence[int | None]) -> Floats:
    """How far the last turn of each speaker singles an item out, by its words or by its place in a list."""
    spread = Counter(term for bag in bags for term in bag)
    latest = dict(turns)
    columns = []
    for speaker in ("assistant", "user"):
        said = stems(latest.get(speaker, [])[-200:])
        columns += _standing(np.array([sum(spread[term] ** -2 for term in sorted(bag & said)) for bag in bags]))
    places = read_cues(latest["user"][-200:]).places if "user" in latest else frozenset()
    last = max(filter(None, positions), default=0)
    named = [bool(place and {place, place - last - 1} & places) for place in positions]
    return np.column_stack([*columns, named])
