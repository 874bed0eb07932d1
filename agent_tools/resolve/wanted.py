"""Whether an item holds the kind of value that a request needs: a call needs a phone number, and "when" a date."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from agent_tools.context import Entity
from agent_tools.resolve.geometry import Floats
from agent_tools.screen.layout import Item

# What shows the kind in an item's type or text, then the words that ask for it. The weights were trained on these
# hints, which are looser than `values.detect`: a label such as "Phone" counts.
_KINDS = [
    (re.compile(shown), re.compile(rf"\b(?:{asked})\b"))
    for shown, asked in (
        (r"phone|\d{3}\)?[ .-]\d{3,4}[ .-]?\d{4}|555-\d{4}|\+\d[\d ]{7}", "call|dial|ring|phone|sms|text|fax|whatsapp|facetime"),
        (r"e.?mail|\w@\w+", "e (?:- )?mail|email|mail|write to|cc"),
        (r"url|https?:|www\.|(?<![@\w])\w+\.(?:com|org|net|io|example)\b", "link|url|web ?site|site|web ?page|browser"),
        (r"(?<!mail.)address|\d \w+ (?:\w+ )?(?:st|street|rd|road|ave|avenue|lane|ln|dr|drive|blvd|way)\b", "(?<!mail )address|directions?|navigate|drive|walk|route|maps?|where|eta|take me|get there|how far|location"),
        (r"money|price|[$€£₹¥] ?\d|\d ?(?:usd|eur|€)", "how much|price|cost|pay|amount|total|balance|fee|fare|owe"),
        (r"date|\b(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)\w*\.? \d|\d (?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)|\d[/-]\d\d?[/-]\d|day\b| ago\b", "when|date|day|calendar|deadline|remind"),
        (r"time\b|\d:\d\d|\d ?[ap]\.?m\b", "when|time|calendar|alarm|hours|remind"),
        (r"duration|\d ?(?:h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?|days?|weeks?|months?|years?)\b", "how long|duration|length|how old|how often"),
        (r"(?:^|[ |(])\d[\d,.]*[km]?(?:$|[ )])", "how many|number of|count|quantity|score|rating|age"),
        (r"\d ?%", "percent|percentage|discount|progress|battery"),
        (r"version|\bv? ?\d+\.\d+\.\d", "version"),
    )
]  # fmt: skip
WANTED_FEATURES = len(_KINDS) + 4


@lru_cache(maxsize=4096)
def _held(text: str) -> list[bool]:
    return [bool(shown.search(text)) for shown, _ in _KINDS]


def wanted_features(query: list[str], items: Sequence[Item]) -> Floats:
    """The kinds that an item holds; whether one is asked for, and is this item's alone; whether any is there."""
    text = " ".join(query[-200:])
    asked = np.array([bool(words.search(text)) for _, words in _KINDS])
    is_entity = np.array([isinstance(item, Entity) for item in items])
    held = np.array([_held(f"{getattr(item, 'type', '')[:40]}|{item.text[:80]}".lower()) for item in items])
    fits = (held & asked).any(1)
    count = (fits & is_entity).sum()
    overall = np.tile([asked.any(), asked.any() and not count], (len(items), 1))
    return np.column_stack([held, fits, fits & (count == 1), overall]).astype(np.float32)
