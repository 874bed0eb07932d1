"""Numbers, addresses and names as people dictate them: "five five five oh one", "jo at example dot com"."""

import re

from agent_tools.text import STOP_WORDS
from agent_tools.values.patterns import any_of, rx
from agent_tools.values.plain import Plain
from agent_tools.values.spoken import CARDINALS

_FIGURES = {word: str(value) for word, value in CARDINALS.items()}
_FIGURES |= {"oh": "0", "o": "0", "nought": "0", "hundred": "00"}
_REPEATS = {"": 1, "double": 2, "triple": 3, "treble": 3}
_REPEAT = r"(?:(?:double|triple|treble) )?"
_DIGIT = rf"{_REPEAT}{any_of(word for word, figures in _FIGURES.items() if len(figures) == 1)}\b"
_GROUP = rf"{_REPEAT}(?:{any_of(_FIGURES)}|\d{{1,4}})\b"
_DIGITS = rf"\b{_DIGIT}(?:[ ,-]{{1,2}}{_DIGIT}){{3,}}"
_GROUPS = rf"\b(plus )?({_GROUP}(?:[ ,-]{{1,2}}{_GROUP}){{3,}})"
_HOUSE = (
    rf"(?:(?<=\bto )|(?<=\bat )|(?<=\bis ))(?:{any_of(CARDINALS)}[ -])(?:{any_of(_FIGURES)}[ -]){{0,4}}"
    r"(?=((?:[a-z]+ ){1,2})(?:street|avenue|road|lane|boulevard|drive)\b)"
)
_MARKS = {"dot": ".", "underscore": "_", "dash": "-", "hyphen": "-", "slash": "/"}
_MARK = rf"(?<=\w)(?: ({any_of(_MARKS)}) | ?[(\[](dot)[)\]] ?)(?=\w)"
_MAILBOX = (
    r"(?<![\w.'-])(?P<name>(?:[a-z] ){1,30}[a-z]"
    r"|(?!(?:to|e?mail|b?cc|is|s) )\w{1,30} \w{1,30}(?= at .{1,70}\b(?:one word|no space))"
    r"|[\w.-]{1,64}(?: plus \w{1,30})?)"
    rf"(?P<number>(?:[ -]{_GROUP}){{0,6}})(?P<at> at | @ | ?[(\[]at[)\]] ?)(?=[\w-]{{1,63}}\.[a-z])"
)
# A phone number's last group, a word of correction, and the group again.
_MENDED = (
    r"(?<!\d)(\d{3}[ .-])\d{4}\W{1,3}(?:(?:no|sorry|oops|wait|actually|i mean|make that)\W{1,3}){1,3}"
    r"(\d{4})(?![ .-]?\d)"
)


def as_written(text: str) -> str:
    """Lower-case `text` with what was dictated in it written out, and a number's corrected ending in place."""
    text = rx(_DIGITS).sub(lambda run: _figures(run[0]), rx(_GROUPS).sub(_phone, text))
    text = rx(_MENDED).sub(r"\1\2", rx(_HOUSE).sub(_house, text))
    text, marks = rx(_MARK).subn(lambda found: _MARKS[found[1] or found[2]], text.replace("w w w ", "www "))
    has_host = rx(r"\w\.[a-z]").search(text)
    return rx(_MAILBOX).sub(lambda found: _mailbox(found, bool(marks)), text) if has_host else text


def _figures(run: str) -> str:
    figures, last = "", ""
    for times, word in rx(r"(?:(double|triple|treble) )?(\w+)").findall(run):
        completes_tens = CARDINALS.get(last, 0) >= 20 and 0 < CARDINALS.get(word, 0) < 10 and not times
        figures = figures[: -1 if completes_tens else None] + _FIGURES.get(word, word) * _REPEATS[times]
        last = word
    return figures


def _phone(run: re.Match[str]) -> str:
    """A run as long as a phone number, if it is said in words or typed a digit at a time."""
    figures = _figures(run[2])
    is_dictated = len(rx("[a-z]+").findall(run[2])) > 2 or rx(r"(?:\d ){9,}\d").fullmatch(run[2])
    return "+" * bool(run[1]) + figures if is_dictated and 7 <= len(figures) <= 15 else run[0]


def _house(found: re.Match[str]) -> str:
    return Plain(found[0]).text.replace(" ", "") + " " if STOP_WORDS.isdisjoint(found[1].split()) else found[0]


def _mailbox(found: re.Match[str], is_dictated: bool) -> str:
    """Where no "dot" was said, "jo at example.com" is an address only as the one that is written to."""
    lead = found.string[max(0, found.start() - 24) : found.start()]
    is_recipient = found["name"] not in STOP_WORDS and rx(r"\b(?:e?mail(?: \w+ to| is)?|b?cc) $").search(lead)
    if found["at"] == " at " and not (is_dictated or is_recipient):
        return found[0]
    if found["number"] and found["name"] in STOP_WORDS | {"email", "mail"}:
        return f"{found['name']} {_figures(found['number'])}@"
    return f"{found['name'].replace(' plus ', '+').replace(' ', '')}{_figures(found['number'])}@"
