"""P(S|y) from a scene in words: the objects that an option names, and whether the scene has them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import prod
from typing import Any

from pydantic import ConfigDict, Field, model_validator

from agent_tools.context import Record
from agent_tools.text import STOP_WORDS, stem, stems, words

MAX_OBJECTS = 1_000
_CLAUSE = re.compile(r"[,;.:()]|\b(?:and|then)\b", re.IGNORECASE)
_PORTION = re.compile(r"\b(?:bottle|bag|box|can|pack|packet|carton|piece|slice|bunch|pair)s? of\b", re.IGNORECASE)
_NO_OBJECT = STOP_WORDS | frozenset(
    """up down out off over under onto inside outside next near beside behind between above below front back away
    toward towards around through left right side nothing everything anything something all both each other another
    close alongside atop upon here again together first not no using""".split()
)
_NO_QUALITY = STOP_WORDS | {"each", "other", "another", "no"}
# Words that say how a thing is packed or counted, and not what it is.
_PACKING = stems("bottle bag box pack packet carton piece slice bunch pair two three four five")
# A bare list of objects leaves out the room and the people in it.
FIXTURES = stems("bin cabinet counter countertop cupboard desk door drawer floor shelf sink table trash user person")


class Scene(Record):
    """What is around the agent. A string is taken as the `description`, and a list as the `objects`."""

    model_config = ConfigDict(extra="forbid")

    description: str = Field(default="", max_length=100_000)
    objects: list[str] = Field(default_factory=list, max_length=MAX_OBJECTS)

    @model_validator(mode="before")
    @classmethod
    def _from_part(cls, data: Any) -> Any:
        if isinstance(data, str):
            return {"description": data}
        return {"objects": data} if isinstance(data, list | tuple) else data

    def has(self, phrase: str) -> bool:
        """Whether `phrase` names a listed object, or something else that the description mentions."""
        if not (terms := _terms(phrase)) or any(same_thing(phrase, name) for name in self.objects):
            return True
        if not self.description:
            return terms[-1] in FIXTURES
        # Without the listed objects, or "an orange" and "a grape soda" would add up to an orange soda.
        rest = self.description
        for name in sorted(self.objects, key=len, reverse=True):
            rest = naming(name).sub(" ", rest)
        return set(terms) <= stems(rest) | stems("user person")

    def fitting(self, phrase: str) -> list[str]:
        """The objects or fixtures that `phrase` could be. One that it names in full is the only one."""
        names = [name for name in dict.fromkeys([*self.objects, *self.places(phrase)]) if same_thing(phrase, name)]
        return [name for name in names if set(_terms(name)) <= set(_terms(phrase))][:1] or names

    def places(self, phrase: str) -> tuple[str, ...]:
        """The description's fixtures of the kind that `phrase` names, such as a top drawer and a bottom one."""
        kind, noun, found = kind_of(phrase), "", set()
        for before, word in pairwise(words(self.description)):
            noun = word.removesuffix("s") if stem(word) in FIXTURES else noun
            if word in (noun, "one") and noun and stem(noun) == kind and before.isalpha() and before not in _NO_QUALITY:
                found.add(f"{before} {noun}")
        return tuple(sorted(found)) if len(found) > 1 else ()


def naming(*names: str) -> re.Pattern[str]:
    """Finds any of `names` as whole words, the longest first."""
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)({either})(?!\w)", re.IGNORECASE)


@lru_cache(maxsize=4 * MAX_OBJECTS)
def _terms(phrase: str) -> tuple[str, ...]:
    terms = [stem(word) for word in words(phrase) if word.isalnum() and (word not in STOP_WORDS or phrase == "can")]
    return tuple([term for term in terms if term not in _PACKING] or terms)


def kind_of(name: str) -> str:
    """The stem of a name's last word."""
    return "".join(_terms(name)[-1:])


def same_thing(phrase: str, name: str) -> bool:
    """Whether both name one object: "tea" is "unsweetened tea", but "orange" is not "orange soda"."""
    said, known = _terms(phrase), _terms(name)
    if not (said and said[-1] in known):
        return False
    parts = [_terms(part) for part in re.split(r"\b(?:of|with|in|on|and)\b", name)]
    heads = {part[-1] for part in parts if part}
    return said[-1] in heads and (set(said) <= set(known) or set(known) <= set(said))


def objects_in(option: str) -> list[str]:
    """The things that an English imperative names: what follows each verb, cut at the small words."""
    found: list[str] = []
    for clause in _CLAUSE.split(option):
        said = [word for word in words(re.sub("['’]s\\b", "", _PORTION.sub("", clause))) if word.isalnum()]
        while said and (said[0] in ("please", "i", "will", "first") or said[0].endswith("ly")):
            del said[0]
        # In "the can", a small word is the object.
        marked = " ".join("|" if b in _NO_OBJECT and (a, b) != ("the", "can") else b for a, b in pairwise(said))
        found += filter(None, map(str.strip, marked.split("|")))
    return list(dict.fromkeys(found))


def listed_in(option: str, scene: Scene) -> list[str]:
    """The scene's objects that `option` names in full."""
    found = []
    for name in sorted(filter(str.strip, scene.objects), key=lambda name: (-len(name), name)):
        option, count = naming(name).subn(" ", option)
        found += [name] * bool(count)
    return found


def readings(option: str, phrases: Sequence[str], scene: Scene) -> int:
    """In how many ways the `phrases` of an option can be read: "the bowl" in two among two, and "the bowls" in one."""
    found = {phrase: scene.fitting(phrase) for phrase in phrases if naming(f"the {phrase}").search(option)}
    return prod(
        len(names)
        for phrase, names in found.items()
        if names and (not phrase.endswith("s") or all(name.endswith("s") for name in names))
    )
