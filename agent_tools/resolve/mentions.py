"""Where in the conversation each entity came up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from agent_tools.text import STOP_WORDS, stem

Turn = tuple[str, list[str]]


@dataclass(slots=True)
class Mentions:
    """Places are (turn, word). `nearby` holds the stems that were said about the entity."""

    first: tuple[int, int] | None = None
    last: tuple[int, int] | None = None
    by_user: bool = False
    count: int = 0
    nearby: set[str] = field(default_factory=set)


def find_mentions(names: Sequence[set[str]], turns: Sequence[Turn]) -> list[Mentions]:
    """A turn mentions an entity when it holds most of its name, weighted toward the words that are its own."""
    mentions = [Mentions() for _ in names]
    spread = Counter(term for name in names for term in name)
    owners: dict[str, list[int]] = {}
    for n, name in enumerate(names):
        for term in name:
            if spread[term] <= 20:
                owners.setdefault(term, []).append(n)
    for t, (role, turn) in enumerate(turns):
        terms = [stem(word) if word.isalnum() and word not in STOP_WORDS else "" for word in turn]
        places = {term: w for w, term in reversed(list(enumerate(terms)))}
        found = []
        for n in {n for term in places for n in owners.get(term, ())}:
            said = names[n] & places.keys()
            if sum(spread[term] ** -2 for term in said) > 0.49 * sum(spread[term] ** -2 for term in names[n]):
                found.append((min((spread[term], places[term]) for term in said)[1], n))
        starts = sorted({start for start, _ in found})
        ends = dict(zip(starts, [*starts[1:], len(terms)], strict=False))
        for start, n in found:
            entry = mentions[n]
            entry.first, entry.last = entry.first or (t, start), (t, start)
            entry.by_user, entry.count = role == "user", entry.count + 1
            entry.nearby.update(terms[0 if len(starts) == 1 else start : ends[start]])
    return mentions
