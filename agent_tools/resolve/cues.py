"""What a request says about place, number and negation. These are inputs to the model, which decides."""

import re
from dataclasses import dataclass

from agent_tools.resolve.geometry import ABOVE, BELOW, LEFT, RIGHT
from agent_tools.text import stems

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
_COUNTS = "one two three four five six seven eight nine ten".split()
_COUNT = rf"{'|'.join(_COUNTS)}|\d+"
_PLACE = re.compile(
    rf"\b(?:(?P<end>first|top|last|bottom|final) (?P<count>{'|'.join(_COUNTS[1:])}|[2-9])"
    rf"|(?P<nth>{'|'.join(_ORDINALS)}|\d+ (?:st|nd|rd|th)|next(?= (?:- )?to (?:- )?(?:the )?last))"
    r"(?P<back>(?: \w+){0,2}? (?:- )?(?:(?:to|from) (?:- )?(?:the )?(?:last|end|bottom|right)|last))?"
    rf"|(?:number|option|no \.|item|result|choice|row) (?P<number>{_COUNT})"
    r"|(?P<penultimate>penultimate|last but one|before (?:the )?last)"
    r"|(?P<last>last|final|latter)|(?P<former>former))\b(?P<row> row| line)?"
)
_BARE_PLACE = re.compile(
    rf"\b(?:on|with|about|pick|choose|play|open|read|do|take) ({'|'.join(_COUNTS[1:])}|[1-9])(?: please)?\W*$"
)
_RELATION = re.compile(
    r"\b(?:(?:left|right)(?: hand)?(?: side)?(?! corner)(?= of| to)|above|below|under|underneath|beneath|besides?|"
    r"next to|near|between|before|after|over|adjacent|(?:on )top of)\b"
)
_RELATION_SIDES = {
    "left": (LEFT,),
    "right": (RIGHT,),
    "above|over|top": (ABOVE,),
    "below|under|beneath": (BELOW,),
    "before": (LEFT, ABOVE),
    "after": (RIGHT, BELOW),
    "between": (LEFT, RIGHT, ABOVE, BELOW),
    "": (LEFT, RIGHT),
}
_SIDES = [
    re.compile(rf"\b(?:{words})\b")
    for words in (
        "left(?:most|hand)?",
        "right(?:most|hand)?(?! (?:now|away|here|there))",
        "top(?:most)?|upper(?:most)?",
        "bottom(?:most)?|lower",
    )
]
_NEGATED = re.compile(
    r"\b(?:not|n ' t|(?:do|does|is|was|did|has)n(?: ' )?t|no|without|except|never|neither|nor|other than|instead of|"
    r"rather than|apart from|(?:all|everything|everyone|anything) but)\b(.*?)(?= [,.;!?]| but |$)"
)
_SPARED = re.compile(r"\b(?:keep|leave|spare)\b(.*?)(?= [,.;!?]| and | but |$)")
_RETRACTED = re.compile(r"^(.+?)\b(?:no wait|wait no|no ,|sorry|i mean|actually|scratch that|make that)")
_FLAGS = [
    re.compile(rf"\b(?:{pattern})\b")
    for pattern in (
        "left|leftmost",
        "right|rightmost",
        "top|upper|topmost|uppermost",
        "bottom|lower|bottommost|lowest",
        "above|over|on top of",
        "below|under|underneath|beneath",
        "besides?|next to|near|adjacent",
        "before|previous",
        "after|following|next",
        "middle|center|centre",
        "corner",
        "row|line",
        "icon|image|picture|photo|symbol|logo|arrow|emoji",
        "text|word|title|label|heading",
        "all|every|everything|everyone|each",
        "both|two|three|these|those|them|ones",
        "and",
        "other|another|else",
        "any|whichever|either|whatever",
    )
]
FLAG_COUNT = len(_FLAGS) + 5


@dataclass(frozen=True, slots=True)
class Cues:
    """Places count from 1, or from -1 at the end.

    `anchor` holds the stems after a word such as "under", and
    `relation` the sides of the anchor that the word allows. `side` points, as (x, y), to a named side or corner.
    """

    places: frozenset[int]
    rows: frozenset[int]
    anchor: set[str]
    relation: tuple[int, ...]
    side: tuple[int, int] | None
    middle: bool
    negated: set[str]
    flags: list[float]


def _number(word: str) -> int:
    for names in (_ORDINALS, _COUNTS):
        if word in names:
            return names.index(word) + 1
    return 2 if word == "next" else int(word.split()[0])


def spared(query: list[str]) -> set[str]:
    """The stems of what is to be left alone, as in "keep the blue one and delete the others"."""
    text = " ".join(query)
    return stems(" ".join(_SPARED.findall(text)).split()) if {"other", "others", "rest", "else"} & {*query} else set()


def read_cues(query: list[str]) -> Cues:
    """Read the cues in a request's words."""
    text = " ".join(query).replace("#", "number")
    places: set[int] = set()
    rows: set[int] = set()
    for found in _PLACE.finditer(text):
        if found["end"]:
            sign = 1 if found["end"] in ("first", "top") else -1
            named = {sign * n for n in range(1, _number(found["count"]) + 1)}
        elif word := found["nth"] or found["number"]:
            named = {-_number(word) if found["back"] else _number(word)}
        else:
            named = {-2 if found["penultimate"] else -1 if found["last"] else 1}
        (rows if found["row"] or " row" in f" {found[0]}" else places).update(named)
    if len(query) <= 2 and query and re.fullmatch(_COUNT, query[0]):
        places.add(_number(query[0]))
    elif bare := _BARE_PLACE.search(text):
        places.add(_number(bare[1]))
    relation = _RELATION.search(text)
    anchor = stems(text[relation.end() :].split()) if relation else set()
    negated = stems(" ".join(_NEGATED.findall(text)).split())
    negated |= spared(query)
    if retracted := _RETRACTED.match(text):
        negated |= stems(retracted[1].split()) - stems(text[retracted.end() :].split())
    flags = [bool(flag.search(text)) for flag in _FLAGS]
    flags += [bool(places), len(places) > 1, bool(rows), bool(anchor), bool(negated)]
    beside = next(sides for word, sides in _RELATION_SIDES.items() if re.search(word, relation[0])) if relation else ()
    plain = "" if places else re.sub("^(?:all )?right", "", text[: relation.start()] if relation else text)
    left, right, top, bottom = (bool(side.search(plain)) for side in _SIDES)
    side = (right - left, bottom - top) if left != right or top != bottom else None
    middle = bool(re.search("middle|cent(?:er|re)", plain))
    return Cues(frozenset(places), frozenset(rows), anchor, beside, side, middle, negated, list(map(float, flags)))
