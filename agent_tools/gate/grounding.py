"""P(S|y) from a scene in words: the objects that an option names, and whether the scene has them."""

import re
from collections.abc import Sequence
from itertools import pairwise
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
    here again together first not no using""".split()
)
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


def naming(name: str) -> re.Pattern[str]:
    """Finds `name` as whole words."""
    return re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)


def _terms(phrase: str) -> list[str]:
    terms = [stem(word) for word in words(phrase) if word.isalnum() and (word not in STOP_WORDS or phrase == "can")]
    return [term for term in terms if term not in _PACKING] or terms


def same_thing(phrase: str, name: str) -> bool:
    """Whether both name one object: "tea" is "unsweetened tea", but "orange" is not "orange soda"."""
    said, known = _terms(phrase), _terms(name)
    parts = [_terms(part) for part in re.split(r"\b(?:of|with|in|on|and)\b", name)]
    heads = {part[-1] for part in parts if part}
    return bool(said) and said[-1] in heads and (set(said) <= set(known) or set(known) <= set(said))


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


def unlisted_rivals(options: Sequence[str], scene: Scene) -> dict[str, str]:
    """Actions that the options leave out, each with its object: an option, done to an object that none names."""
    phrases = {phrase for option in options for phrase in objects_in(option)}
    left_out = [name for name in scene.objects if _terms(name) and not any(same_thing(p, name) for p in phrases)]
    forms = {tuple(naming(name).split(option, maxsplit=1)) for option in options for name in listed_in(option, scene)}
    rivals = {name.join(form): name for form in sorted(forms)[:3] if len(form) == 2 for name in sorted(left_out)}
    return {text: name for text, name in rivals.items() if text not in options}
