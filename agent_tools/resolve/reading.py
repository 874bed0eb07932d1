"""A request as the encoder reads it: ReALM's text in compact form, in windows, with each item's features."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from agent_tools.context import Entity, Request
from agent_tools.resolve.cues import read_cues
from agent_tools.resolve.features import describe
from agent_tools.resolve.fits import Valued
from agent_tools.resolve.geometry import Floats, Integers
from agent_tools.resolve.magnitudes import compare_values
from agent_tools.resolve.matching import Matcher
from agent_tools.resolve.mentions import Turn
from agent_tools.resolve.serialise import arranged
from agent_tools.resolve.tokens import Role, Token, Vocabulary, Window, clipped, packed
from agent_tools.screen.layout import Item
from agent_tools.text import spaced, stems, words
from agent_tools.values import as_written

# Labels are compared with those that read alike, such as "4 min" and "12 min".
_SHAPE = re.compile(r"[\d\s.,]+")
_QUERY_TOKENS = 64
_HISTORY_TOKENS = 48
_SHARED_TOKENS = 170
_ITEM_TOKENS = 26
_SCREEN_ITEM_TOKENS = 16
_WORDY_TOKENS = 30

Field = tuple[Role, list[str], tuple[int, int]]


@dataclass(frozen=True, slots=True)
class Reading:
    """The model's inputs. Row n of `features` and of `neighbours` belongs to `items[n]`."""

    items: list[Item]
    windows: list[Window]
    features: Floats
    neighbours: Integers

    @property
    def is_wordy(self) -> bool:
        """Whether the items are described at length."""
        return sum(int(np.count_nonzero(window.pool[1:])) for window in self.windows) >= _WORDY_TOKENS * len(self.items)

    @property
    def candidates(self) -> Integers:
        """The rows that are entities."""
        return np.array([n for n, item in enumerate(self.items) if isinstance(item, Entity)], np.int64)


def _fields(query: str, items: Sequence[Item]) -> tuple[list[list[Field]], list[list[Valued]]]:
    """Each item's words, field by field, and its values as they compare."""
    facts = [sorted(item.facts.items(), key=_brief_first) if isinstance(item, Entity) else [] for item in items]
    stated = [[("", item.text), *pairs] for item, pairs in zip(items, facts, strict=True)]
    values = [
        ((item.type, name) if isinstance(item, Entity) else _SHAPE.sub("", value), value)
        for item, pairs in zip(items, stated, strict=True)
        for name, value in pairs
    ]
    compared = compare_values(query, values)
    marks, again = iter(compared), iter(compared)
    valued = [[(f"{name} {value[:40]}", *next(again)) for name, value in pairs] for pairs in stated]
    described = []
    for item, pairs in zip(items, facts, strict=True):
        if not isinstance(item, Entity):
            described.append([(Role.LABEL, words(item.text), next(marks))])
            continue
        kind = [word for word in words(spaced(item.type)) if word != "view"]
        fields = [(Role.TYPE, kind, (0, 0)), (Role.TEXT, words(item.text), next(marks))]
        for name, value in pairs:
            mark = next(marks)
            label = [] if name in ("description", "resource_id") else words(spaced(name))
            # A flag that is set says its name: `open_now: true` fits "the one that's open".
            label, said = ([], label) if value.lower() in ("true", "yes") else (label, words(value))
            fields += [(Role.NAME, [",", *label], mark), (Role.VALUE, said, mark)]
        described.append(fields)
    return described, valued


def _brief_first(fact: tuple[str, str]) -> tuple[bool, str]:
    return len(fact[1]) > 60, fact[0]


def _history(turns: Sequence[Turn], vocabulary: Vocabulary, matcher: Matcher) -> list[Token]:
    tokens: list[Token] = []
    for speaker, turn in reversed(turns):
        if (room := _HISTORY_TOKENS - len(tokens)) < 8:
            break
        role = Role.USER if speaker == "user" else Role.ASSISTANT
        said = clipped(vocabulary.spell(turn[:400], role, matcher.in_query), min(room, 34))
        tokens = [vocabulary.mark("-", role), *said, *tokens]
    return tokens


def read_request(request: Request, vocabulary: Vocabulary) -> Reading:
    """Every entity gets a tag in some window, however many there are."""
    screen, rest = arranged(request)
    items = [item for row in screen for item in row] + rest
    rows = [n for n, row in enumerate(screen) for _ in row]
    query = words(as_written(request.query.lower()))
    turns = [
        (turn.role, words(turn.text)) for turn in request.history if turn.role in ("user", "assistant") and turn.text
    ]
    cues = read_cues(query[-200:])
    fields, values = _fields(request.query, items)
    content = [[word for role, found, _ in item if role != Role.NAME for word in found] for item in fields]
    names = [stems(item[1][1]) if len(item) > 1 else set() for item in fields]
    matcher = Matcher(query, content, cues.negated, vocabulary.lexicon)
    features, neighbours = describe(query, items, rows, content, names, values, turns, matcher, cues)

    asked = vocabulary.spell(query, Role.QUERY, matcher.in_items)
    asked = [vocabulary.mark("[CLS]", Role.START), *clipped(asked, _QUERY_TOKENS), vocabulary.mark("[SEP]", Role.QUERY)]
    opening = asked + _history(turns, vocabulary, matcher)
    spans = []
    for n, item in enumerate(items):
        span = [
            token
            for role, found, marks in fields[n]
            for token in vocabulary.spell(found, role, matcher.in_query, marks)
        ]
        budget = max(_SCREEN_ITEM_TOKENS if item.box else _ITEM_TOKENS, _SHARED_TOKENS // len(items))
        same_row = 0 < n < len(rows) and rows[n] == rows[n - 1]
        tag = vocabulary.mark("|" if same_row else "•", Role.TAG if isinstance(item, Entity) else Role.LAYOUT)
        spans.append([tag, *clipped(span, budget)])
    return Reading(items, packed(opening, len(asked), spans, features), features, neighbours)
