"""Whether a request's own words allow any of several things, or point at one."""

import re

from agent_tools.text import words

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


def plain(text: str) -> str:
    """Its words in lower case, with no marks."""
    return " ".join(word for word in words(text) if word.isalnum())


def leaves_open(request: str) -> bool:
    """Whether the first thing asked for is indefinite, as in "any soda" and "bring me a soda"."""
    said = _RELATIVE.sub(r"\1", plain(request))
    free, definite = _ANY.search(said) or _INDEFINITE.search(said), _DEFINITE.search(said)
    if not free or _DENIED.search(said):
        return False
    return not definite or (free.end() < definite.start() and said[: definite.start()].endswith((" but ", " except ")))


def points_at_one(request: str) -> bool:
    """Whether it says "the" or "that" of something, and nowhere that any will do."""
    said = _RELATIVE.sub(r"\1", plain(request))
    return bool(_DEFINITE.search(said)) and not _ANY.search(said) and not re.search(r"\b(?:one of|some)", said)
