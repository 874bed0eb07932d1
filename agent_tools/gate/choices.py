"""Which option a reply picks: by number, by value or by description."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent_tools.context import Entity, Message, Request
from agent_tools.gate.verdict import Option
from agent_tools.resolve.cues import Cues, read_cues
from agent_tools.resolve.result import Resolver
from agent_tools.text import spaced, stems, words

# Words that a choice may hold without saying anything more.
FILLERS = stems(
    """mean meant use pick choose take want like go going prefer option number choice make made change set instead
    rather need said say thats im ill id lets course obviously definitely other not no right correct guy person thing
    named ends ending end starts starting has have only same fine good actually former latter top bottom last
    first second third fourth fifth st nd rd th oh ah er hmm sorry guess yes yeah ok okay do send thank talking"""
)
_NUMBER_WORDS = stems("two three four five")
_SURE = 0.85
_SURE_WITH_WORDS = 0.5
# A short noun phrase describes; anything with a clause in it may be a new instruction.
_NOUN_PHRASE = re.compile(
    r"(?:\w+ ){0,2}?(?:(?:the|my|our|that) (?:\w+ ){1,2}one|(?:the|my|our) (?!one )(?:(?!one )\w+ )?\w+|"
    r"the one (?:from|in|at|on|with|for|about|by|near) (?:the |my )?\w+(?: \w+)?)(?: please)?|\w+(?: \w+)?"
)


def _own_words(option: Option) -> set[str]:
    facts = [option.entity.text, *option.entity.facts.values()] if option.entity else []
    return stems(" ".join([option.label or option.text or "", *(fact[:120] for fact in facts)]))


def _as_entity(option: Option, n: int, offered: int) -> Entity:
    entity = option.entity or Entity(id="", type="option", text=option.label or option.text or "")
    place = {"list_position": str(n + 1)} if n < offered else {}
    update = {"id": str(n), "origin": "conversation", "box": None, "properties": entity.facts | place}
    return entity.model_copy(update=update)


def _respelt(term: str, known: Sequence[str]) -> str:
    """The known word that `term` is a slip for, or the start or (in digits) the end of, if there is just one."""
    if term in known:
        return term
    if term.isdigit():
        near = [word for word in known if len(term) > 2 and word.isdigit() and word.endswith(term)]
    elif len(term) < 5:
        near = [word for word in known if len(term) != 2 and word.startswith(term) and word.isalpha()]
    else:
        slips = process.extract(term, known, scorer=OSA.normalized_similarity, score_cutoff=0.8)
        near = [word for word, _, _ in slips] or [word for word in known if len(word) > 4 and term[:-2] == word]
    return near[0] if len(near) == 1 else term


def _by_place(said: list[str], cues: Cues, rest: set[str], owned: list[set[str]], offered: int) -> int | None:
    if offered < 2 or len(cues.places) != 1 or cues.negated or sum(map(str.isdigit, said)) > 1:
        return None
    [place] = cues.places
    chosen = place - 1 if place > 0 else offered + place
    named = {term for term in rest - _NUMBER_WORDS if term != str(abs(place))}
    return chosen if 0 <= chosen < offered and named <= owned[chosen] else None


def pick_option(
    text: str, options: Sequence[Option], offered: int, question: str, about: set[str], resolver: Resolver
) -> int | None:
    """The index of the option that `text` picks, and says nothing else about; else None.

    The first `offered` options were listed in `question`. `about` holds the action's stems, which a reply may repeat.
    """
    said = words(re.sub(r"['’]s?|\bcalled\b", "", text))
    cues = read_cues(said)
    owned = [_own_words(option) for option in options]
    spread = Counter(term for own in owned for term in own)
    kinds = stems(" ".join(spaced(f"{o.entity.type} {' '.join(o.entity.facts)}") for o in options if o.entity))
    empty = FILLERS | about | kinds
    terms = {term if term in empty else _respelt(term, sorted(spread)) for term in stems(said)}
    shown = [stems(option.label or option.text or "") for option in options]
    if not any(terms and terms <= label for label in shown):
        chosen = _by_place(said, cues, terms - empty, owned, offered)
        if chosen is not None:
            return chosen
    if {"both", "all", "and", "each", "but", "also", "too"}.intersection(said) - set(words(question)):
        return None

    telling = {term for term in terms if 0 < spread[term] < max(2, len(options))}
    wanted, unwanted = telling - cues.negated, telling & cues.negated
    fitting = [n for n, own in enumerate(owned) if wanted <= own and not unwanted & own]
    if len(fitting) > 1:
        names = [
            stems(option.entity.text) if option.entity else label for option, label in zip(options, shown, strict=True)
        ]
        exact = [n for n in fitting if wanted and names[n] == terms & spread.keys()]
        fitting = exact if len(exact) == 1 else [n for n in fitting if n < offered]
    strange = terms - spread.keys() - empty
    if telling and not strange:
        return fitting[0] if len(fitting) == 1 and (wanted or offered > 1) else None

    # The reply describes the option in other words.
    phrase = " ".join(filter(str.isalnum, said))
    if not strange or not _NOUN_PHRASE.fullmatch(phrase) or (telling and not re.search(r"\b(?:the|my|our)\b", phrase)):
        return None
    entities = [_as_entity(option, n, offered) for n, option in enumerate(options)]
    asked = Message(role="assistant", text=question.split("?")[0] + "?")
    found = resolver.resolve(Request(query=text, entities=entities, history=[asked]))
    if len(found.entities) != 1 or found.reason:
        return None
    chosen = int(found.entities[0].id)
    if telling:
        return chosen if fitting == [chosen] and found.confidence >= _SURE_WITH_WORDS else None
    return chosen if found.confidence >= _SURE else None
