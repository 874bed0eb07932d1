"""What a request's own words settle about options: whether any will do, and which lack something that it names."""

import re
from collections.abc import Sequence

from agent_tools.gate.grounding import FIXTURES, Scene, kind_of, naming, objects_in
from agent_tools.text import stems, words

_ANY = re.compile(r"\b(?:any|anything|either|whichever|whatever)\b")
_INDEFINITE = re.compile(r"\b(?:a|an|some|something)\b")
# Words that point at one thing. A "that" which opens a clause does not, nor does "the" in a set phrase.
_DEFINITE = re.compile(
    r"\b(?:the|this|these|those|certain|specific|particular)\b(?! (?:mood|morning|afternoon|evening|time)\b)"
    r"|\b(?:my|our|his|her|their)\b"
    r"|\bthat\b(?! (?:s|is|isn|are|aren|has|have|doesn|does|can|will|won)\b)"
)
# A clause that describes something indefinite, as in "a drink that reminds me of the beach".
_RELATIVE = re.compile(
    r"\b((?:an?|some) (?:\w+ ){1,2}|(?:some|any)thing )(?<! of )(?<! to )(?<! in )(?<! on )(?<! for )that\b.*"
)
_DENIED = re.compile(r"\b(?:not (?:just )?any|don t|do not|never)\b")
# After these, a thing may be named because it is not the one wanted.
_CONTRAST = re.compile(
    r"\b(?:not|no|t|never|but|except|without|other|others|another|else|instead|than|alternative|similar|unlike|"
    r"neither|leave(?! .* (?:by|next|near|beside|close|in|on) )|keep|actually|sorry|wait|(?<!d )like)\b"
)
_CLAUSE = re.compile(r"[.,;:!?]\s+(?!please\W*$)\w|\b(?:and|then|so|because|since|if|which|who|with|from|for)\b", re.I)
_BEFORE_PLACE = re.compile(
    r"\b(?:in|into|inside|on|onto|to|beside|near|by|behind|under|(?:left|right|side|front|back|top) of) "
    r"(?:the |that |an? )?$"
)

_NEAR = re.compile(r"\b(?:next to|beside|near|close to|alongside|by) (?:the|that|those|an?) ")
_INSIDE = re.compile(r"\b(?:in|into|inside) (?:the|that|an?) (?!(?:mood|morning|afternoon|evening)\b)")
# A verb counts where it is what is asked for: not in "that I put", nor in "throw me".
_ASKED = r"(?<!\bi )(?<!\bwe )(?<!\bthe )(?<!\bmy )(?<!that you )\b(?:{})\b(?! (?:me|us)\b)"
_PUTS = re.compile(
    _ASKED.format("put|place|set|move|position|shift|leave|drop|stow|stash|store|tuck|slide|goes|belongs")
)
_DISCARDS = re.compile(_ASKED.format("dispose|discard|rid of|throw|toss|chuck|recycle|compost|trash"))
_ONLY_TAKES = re.compile(r"(?:pick up|grab|take|lift) (?!.*\b(?:and|then|to|in|into|on|onto|out|away)\b)")

_COUNTS = stems("several few pair couple two three four five")
_SEVERAL = re.compile(r"\b(?:all|both|several|few|pair|couple|two|three|four|five|some of)(?: of)?(?: the)? (\w+s)\b")


def _plain(text: str) -> str:
    return " ".join(word for word in words(text) if word.isalnum())


def leaves_open(request: str) -> bool:
    """Whether the first thing asked for is indefinite, as in "any soda" and "bring me a soda"."""
    said = _RELATIVE.sub(r"\1", _plain(request))
    free, definite = _ANY.search(said) or _INDEFINITE.search(said), _DEFINITE.search(said)
    if not free or _DENIED.search(said):
        return False
    return not definite or (free.end() < definite.start() and said[: definite.start()].endswith((" but ", " except ")))


def points_at_one(request: str) -> bool:
    """Whether it says "the" or "that" of something, and nowhere that any will do."""
    said = _RELATIVE.sub(r"\1", _plain(request))
    return bool(_DEFINITE.search(said)) and not _ANY.search(said) and not re.search(r"\b(?:one of|some)", said)


def _things(text: str, scene: Scene | None = None) -> dict[frozenset[str], bool]:
    """The stems of each thing that `text` names and `scene` has, and whether it is where something goes."""
    said, things = _plain(text), {}
    for phrase in objects_in(text):
        if (terms := frozenset(stems(phrase) - FIXTURES - _COUNTS)) and (not scene or scene.has(phrase)):
            found = naming(phrase).search(said)
            things[terms] = bool(found and _BEFORE_PLACE.search(said[: found.start()][-40:]))
    return things


def _goes_elsewhere(request: str, option: str) -> bool:
    """Whether the request says where a thing goes, and the option only holds it, or has "in" for "next to"."""
    asked, done = _plain(request), _plain(option)
    puts = _PUTS.search(asked)
    where = asked[puts.end() :] if puts else ""
    near, inside = bool(_NEAR.search(where)), bool(_INSIDE.search(where))
    if _ONLY_TAKES.match(done):
        return near or inside or bool(_DISCARDS.search(asked) or re.search(r"\b(?:on|onto|atop|upon) the ", where))
    return near != inside and bool(_INSIDE.search(done)) == near and bool(_NEAR.search(done)) == inside


def _too_few(request: str, option: str) -> bool:
    """Whether the request is about several of a kind, and the option names just one."""
    if not (several := _SEVERAL.search(_plain(request))) or re.search(
        r"\b(?:one|any|either|which) of\b", _plain(request)
    ):
        return False
    named = [phrase for phrase in objects_in(option) if kind_of(phrase) == kind_of(several[1])]
    return len(named) == 1 and not named[0].endswith("s")


def misfits(request: str, options: Sequence[str], scene: Scene | None) -> list[bool]:
    """Whether each option lacks a thing that the request names in full, or swaps what moves with where it goes.

    A request of several clauses may name things in passing, so there an option need only not be outdone by another.
    """
    if _CONTRAST.search(_plain(request)):
        return [False] * len(options)
    asked = _things(request)
    things = [_things(option, scene) for option in options]
    named = [frozenset(asked.items() & own.items()) for own in things]
    # An object to be moved counts even if the options have it only as a place.
    movable = {frozenset(stems(name)) for name in (scene.objects if scene else ())} & set().union(*things)
    moved = asked.items() & {(terms, False) for terms in movable}
    fuller = set(named) if _CLAUSE.search(request) else {frozenset(moved).union(*named)}
    return [
        any(own < other for other in fuller) or _goes_elsewhere(request, option) or _too_few(request, option)
        for own, option in zip(named, options, strict=True)
    ]
