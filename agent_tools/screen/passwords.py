"""Tells which fields hold a secret."""

import re

from agent_tools.text import spaced

_SECRET = re.compile(r"\b(?:pass ?(?:word|code|phrase)|passwd|pwd|pin|cvv|cvc|secret|security code)\d*\b")


def names_secret(*labels: str) -> bool:
    """Whether a field's labels say it is secret. A password that the user has revealed has no other mark."""
    return bool(_SECRET.search(spaced(" ".join(labels))))


def without(label: str, value: str) -> str:
    """`label` less a field's value, which browsers and apps copy into the names of the nodes around the field."""
    if not value or value not in label:
        return label
    return " ".join(re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", " ", label).split())
