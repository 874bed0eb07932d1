"""Wording that the case generators share."""

import re
from random import Random

from agent_tools.values.numerals import ordinal_suffix

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_FILLED = (
    "((ok|hey|um|actually|so|hmm,|alright|please|oh|ooh|ah,|ugh|yeah|great,|cool|well|you know what,|right, so) {q}|"
    "{q} (please|thanks|for me|now|real quick|if you can|would you|then))"
)
_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")


def expand(rng: Random, template: str, **slots: object) -> str:
    """Pick one of each `(a|b)`, then fill each `{slot}`."""
    while _CHOICE.search(template):
        template = _CHOICE.sub(lambda found: rng.choice(found[1].split("|")), template)
    return " ".join(template.format(**slots).split())


def ordinal(rng: Random, index: int) -> str:
    """The ordinal for a place counted from 0, in words or figures."""
    if index < len(ORDINALS) and rng.random() < 0.8:
        return ORDINALS[index]
    return f"{index + 1}{ordinal_suffix(index + 1)}"


def roughened(rng: Random, query: str) -> str:
    """The query as a hurried person might give it: now and then a slip, a filler or no punctuation."""
    parts = query.split()
    long = [n for n, part in enumerate(parts) if len(part) > 5 and part.isalpha()]
    if long and rng.random() < 0.06:
        word = parts[n := rng.choice(long)]
        at = rng.randrange(1, len(word) - 2)
        parts[n] = word[:at] + rng.choice([word[at + 1], word[at + 1] + word[at]]) + word[at + 2 :]
    query = " ".join(parts)
    if rng.random() < 0.15:
        query = expand(rng, _FILLED, q=query)
    return query.rstrip("?.") or query if rng.random() < 0.2 else query
