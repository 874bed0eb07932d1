"""Entities in the text of a screen or a tool result."""

from collections.abc import Callable, Iterator, Sequence

from agent_tools.values.addresses import find_addresses
from agent_tools.values.contacts import find_accounts, find_emails, find_phones, find_urls
from agent_tools.values.mention import Mention
from agent_tools.values.patterns import fold, rx
from agent_tools.values.printed import find_clock_times, find_dates, find_money

_Finder = Callable[[str, str], Iterator[Mention]]

# The type of entity that each kind of contact detail makes.
CONTACT_TYPES = {
    "phone": "phone_number",
    "email": "email_address",
    "url": "url",
    "address": "postal_address",
    "account": "account_number",
}
_LINKS: tuple[_Finder, ...] = (find_urls, find_emails)
_IDENTIFIERS: tuple[_Finder, ...] = (find_accounts, find_phones)
_WITH_DIGITS: tuple[_Finder, ...] = (find_money, find_dates, *_IDENTIFIERS, find_addresses, find_clock_times)


def detect(text: str) -> list[Mention]:
    """The phones, emails, urls, addresses, money, dates, times and accounts in `text`: in order, none overlapping."""
    return _scan(text, _LINKS + _WITH_DIGITS if rx(r"\d").search(text) else _LINKS)


def find_identifiers(text: str) -> list[Mention]:
    """Only the emails, urls, phones and accounts."""
    return _scan(text, _LINKS + _IDENTIFIERS if rx(r"\d{3}|\d\d[ .]\d\d[ .]\d\d").search(text) else _LINKS)


def _scan(text: str, finders: Sequence[_Finder]) -> list[Mention]:
    """Where two mentions overlap, the earlier finder's stands."""
    folded = fold(text)
    taken = bytearray(len(text))
    kept = []
    for finder in finders:
        for mention in finder(text, folded):
            if taken.find(1, mention.start, mention.end) < 0:
                taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
                kept.append(mention)
    return sorted(kept, key=lambda mention: mention.start)
