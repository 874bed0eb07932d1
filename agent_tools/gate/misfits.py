"""The options that a request's own words speak against."""

import re
from collections.abc import Sequence

from agent_tools.gate.grounding import FIXTURES, Scene, kind_of, naming, objects_in
from agent_tools.gate.request_wording import plain
from agent_tools.text import stems

# After these, a thing may be named because it is not the one wanted.
_CONTRAST = re.compile(
    r"\b(?:not|no|t|never|but|except|without|other|others|another|else|instead|than|alternative|similar|unlike|"
    r"neither|leave(?! .* (?:by|next|near|beside|close|in|on) )|keep|actually|sorry|wait|(?<!d )like)\b"
)
_CLAUSE = re.compile(
    r"[.,;:!?]\s+(?!(?:please|thanks|thank you)\W*$)\w|\b(?:and|then|so|because|since|if|which|who|with|from|for)\b",
    re.I,
)
_BEFORE_PLACE = re.compile(
    r"\b(?:in|into|inside|on|onto|to|beside|alongside|near|by|behind|under|(?:left|right|side|front|back|top) of) "
    r"(?:the |that |an? )?$"
)

_NEAR = re.compile(r"\b(?:next to|beside|near|close to|alongside|by) (?:the|that|those|an?) ")
_INSIDE = re.compile(r"\b(?:in|into|inside) (?:the|that|an?) (?!(?:mood|morning|afternoon|evening)\b)")
_ON = re.compile(r"\b(?:on|onto|atop|upon) the ")
# A verb counts where it is what is asked for: not in "that I put", nor in "throw me".
_ASKED = r"(?<!\bi )(?<!\bwe )(?<!\bthe )(?<!\bmy )(?<!that you )\b(?:{})\b(?! (?:me|us)\b)"
_PUTS = re.compile(
    _ASKED.format("put|place|set|move|position|shift|leave|drop|stow|stash|store|tuck|slide|goes|belongs")
)
_DISCARDS = re.compile(_ASKED.format("dispose|discard|rid of|throw|toss|chuck|recycle|compost|trash"))
_WANTS = re.compile(r"\b(?:(?:bring|give|get|hand|pass|fetch|grab|find) me|i (?:want|need|d like)) (?!to\b|you\b)")
_BIN = re.compile(r"\b(?:bin|trash|garbage|rubbish|compost|landfill|recycling)\b")
_ONLY_TAKES = re.compile(r"(?:pick up|grab|take|lift) (?!.*\b(?:and|then|to|in|into|on|onto|off|out|outside|away)\b)")

_COUNTS = stems("several few pair couple two three four five")
_ONE_OF = re.compile(r"\b(?:one|any|either|which) of\b")
_SEVERAL = re.compile(r"\b(?:all|both|several|few|pair|couple|two|three|four|five|some of)(?: of)?(?: the)? (\w+s)\b")


def _things(text: str, scene: Scene | None = None) -> dict[frozenset[str], bool]:
    """The stems of each thing that `text` names and `scene` has, and whether it is where something goes."""
    said, things = plain(text), {}
    for phrase in objects_in(text):
        if (terms := frozenset(stems(phrase) - FIXTURES - _COUNTS)) and (not scene or scene.has(phrase)):
            found = naming(phrase).search(said)
            things[terms] = bool(found and _BEFORE_PLACE.search(said[: found.start()][-40:]))
    return things


def _goes_elsewhere(asked: str, options: Sequence[str]) -> list[bool]:
    """Whether the request says where a thing goes, and each option only holds it, or has "in" for "next to"."""
    where = asked[puts.end() :] if (puts := _PUTS.search(asked)) else ""
    near, inside = bool(_NEAR.search(where)), bool(_INSIDE.search(where))
    goes = near or inside or bool(_ON.search(where) or _DISCARDS.search(asked))
    swapped = (inside, near) if near != inside else None
    return [
        goes if _ONLY_TAKES.match(done) else (bool(_NEAR.search(done)), bool(_INSIDE.search(done))) == swapped
        for done in map(plain, options)
    ]


def _throws_away(asked: str, options: Sequence[str]) -> list[bool]:
    """Whether each option bins what the user asks to have."""
    wants = _WANTS.search(asked) and not any(cue.search(asked) for cue in (_PUTS, _DISCARDS, _BIN))
    return [bool(wants and _BIN.search(plain(option))) for option in options]


def _too_few(asked: str, options: Sequence[str]) -> list[bool]:
    """Whether the request is about several of a kind, and each option names just one."""
    if not (several := _SEVERAL.search(asked)) or _ONE_OF.search(asked):
        return [False] * len(options)
    named = ([p for p in objects_in(option) if kind_of(p) == kind_of(several[1])] for option in options)
    return [len(phrases) == 1 and not phrases[0].endswith("s") for phrases in named]


def _lacking(request: str, options: Sequence[str], scene: Scene | None) -> list[bool]:
    """Whether each option lacks a thing that the request names in full, or swaps what moves with where it goes.

    A request of several clauses may name things in passing, so there an option need only not be outdone by another.
    """
    asked = _things(request)
    things = [_things(option, scene) for option in options]
    named = [frozenset(asked.items() & own.items()) for own in things]
    # An object to be moved counts even if the options have it only as a place.
    movable = {frozenset(stems(name)) for name in (scene.objects if scene else ())} & set().union(*things)
    moved = asked.items() & {(terms, False) for terms in movable}
    fuller = set(named) if _CLAUSE.search(request) else {frozenset(moved).union(*named)}
    return [any(own < other for other in fuller) for own in named]


def misfits(request: str, options: Sequence[str], scene: Scene | None) -> list[bool]:
    """Whether the request's words speak against each option."""
    asked = plain(request)
    found = [_throws_away(asked, options)]
    if not _CONTRAST.search(asked):
        found += [_lacking(request, options, scene), _goes_elsewhere(asked, options), _too_few(asked, options)]
    return [any(faults) for faults in zip(*found, strict=True)]
