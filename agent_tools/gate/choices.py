"""Which option a reply picks: by number, by value or by description."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent_tools.context import Entity, Message, Request
from agent_tools.gate.traits import traits_of
from agent_tools.gate.verdict import Option
from agent_tools.resolve.cues import Cues, read_cues
from agent_tools.resolve.result import Resolver
from agent_tools.text import spaced, stem, stems, words

# Words that a choice may hold without saying anything more.
FILLERS = stems(
    """mean meant use pick choose take want like go prefer option number choice make made change set instead switch
    rather need said say thats im ill id lets course obviously definitely other not no right correct guy person thing
    named ends ending end starts starting has have only same fine good actually former latter last try put better
    first second third fourth fifth st nd rd th oh ah er hmm sorry guess yes yeah ok okay do send thank talking
    whichever thx plz lol oops gimme give sounds looks sure great perfect best enough plenty thinking wanna"""
)
# Words for the sort of thing that is picked, or for how it came by its facts. They tell no options apart.
_GENERAL = stems(
    """version page link line address account card file doc document app contact entry item fund plan copy name digits
    works lives placed ordered made sent created organized booked saved more most pair team department
    group model mr mrs ms
    cost priced labelled labeled marked titled scheduled departing located room bought dated"""
)
_ALIKE = [
    stems(group)
    for group in (
        "mobile cell cellphone,home house landline,work office business,street st,avenue ave,road rd,holiday vacation,"
        "mom mum mother,dad father,doctor dr,word docx,excel spreadsheet xlsx,photo picture image jpg png,"
        "slides deck powerpoint pptx,tv television,personal private"
    ).split(",")
]
_NUMBER_WORDS = stems("two three four five")
_SURE = 0.85
# A short noun phrase describes; anything with a clause in it may be a new instruction.
_NOUN_PHRASE = re.compile(
    r"(?:(?:the|my|our|that) (?:\w+ ){1,2}one|(?:the|my|our|his|her) (?!one )(?:(?!one )\w+ )?\w+|"
    r"(?:the one|something) (?:from|in|at|on|with|for|about|by|near) (?:the |my )?\w+(?: \w+)?)|(?!\w+ it$)\w+(?: \w+)?"
)
_LEAD = re.compile(r"^(?:(?:i mean|i meant|i want|go with|use|take|its|it|um|uh|oh|sorry) )+| please$")
_COMPANION = re.compile(r"(?<=\bmy )(\w+) (?:colleague|buddy|friend|mate|pal)\b", re.IGNORECASE)
_BY_DENIAL = re.compile(r"^(?:\w+ , |definitely |the one (?:\w+ ){1,2})?not\b")


class Pick(NamedTuple):
    """An option's index. `sure`: its own words or place account for all of the reply. `guessed`: the resolver's."""

    option: int
    sure: bool
    guessed: bool = False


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
    if alike := [word for group in _ALIKE if term in group for word in known if word in group]:
        near = alike
    elif term.isdigit():
        near = [word for word in known if len(term) > 2 and word.isdigit() and word.endswith(term)]
    elif len(term) < 5:
        near = [word for word in known if len(term) != 2 and word.startswith(term) and word.isalpha()]
    else:
        slips = process.extract(term, known, scorer=OSA.normalized_similarity, score_cutoff=0.8)
        near = [word for word, _, _ in slips] or [
            word for word in known if len(word) > 4 and re.fullmatch(f"{word}(?:er|ant|ist)", term)
        ]
    return near[0] if len(near) == 1 else term


def _by_place(said: list[str], cues: Cues, rest: set[str], owned: list[set[str]], offered: int) -> int | None:
    if offered < 2 or len(cues.places) != 1 or cues.negated or sum(map(str.isdigit, said)) > 1:
        return None
    [place] = cues.places
    chosen = place - 1 if place > 0 else offered + place
    named = {term for term in rest - _NUMBER_WORDS if term != str(abs(place))}
    return chosen if 0 <= chosen < offered and named <= owned[chosen] else None


def _guess(text: str, options: Sequence[Option], offered: int, question: str, resolver: Resolver) -> Pick | None:
    """The resolver's reading of a reply that describes an option in other words."""
    entities = [_as_entity(option, n, offered) for n, option in enumerate(options)]
    asked = Message(role="assistant", text=question.split("?")[0] + "?")
    found = resolver.resolve(Request(query=text, entities=entities, history=[asked]))
    if len(found.entities) != 1 or found.reason or found.confidence < _SURE:
        return None
    return Pick(int(found.entities[0].id), sure=False, guessed=True)


def find_option(
    text: str,
    options: Sequence[Option],
    offered: int,
    question: str,
    about: set[str],
    resolver: Resolver,
    now: datetime | None = None,
) -> Pick | None:
    """The option that `text` points to, surely or not. The arguments are those of `pick_option`."""
    plain = re.sub(r"(?i)\b(?:less|least) expensive", "cheaper", _COMPANION.sub(r"\1", text))
    said = words(re.sub(r"['’]s?|\bcalled\b", "", plain))
    written = [_own_words(option) for option in options]
    known = sorted(set().union(*written))
    for first, second in pairwise(said.copy()):
        if (
            first.isalpha()
            and min(len(first), len(second)) > 3
            and stem(first + second) in known
            and not {stem(first), stem(second)} <= {*known}
        ):
            said = " ".join(said).replace(f"{first} {second}", first + second).split()
    cues = read_cues(said)
    traits = traits_of(options, offered, now or datetime.now())
    known_words = {term for term in known if term.isalpha()}
    owned = [own | (more - known_words) for own, more in zip(written, traits, strict=True)]
    spread = Counter(term for own in owned for term in own)
    kinds = stems(" ".join(spaced(f"{o.entity.type} {' '.join(o.entity.facts)}") for o in options if o.entity))
    empty = FILLERS | _GENERAL | about | kinds
    spelt = {term: term if term in empty or term in spread else _respelt(term, known) for term in stems(said)}
    terms, negated = set(spelt.values()), {spelt.get(term, term) for term in cues.negated}
    shown = [stems(option.label or option.text or "") for option in options]
    if not any(terms and terms <= label for label in shown):
        chosen = _by_place(said, cues, terms - empty, written, offered)
        if chosen is not None:
            return Pick(chosen, sure=True)
    labels = words(" ".join(option.label or option.text or "" for option in options))
    if {"both", "all", "and", "each", "but", "also", "too"}.intersection(said) - set(labels):
        return None

    telling = {term for term in terms if 0 < spread[term] < max(2, len(options))}
    wanted, unwanted = telling - negated, telling & negated
    fitting = [n for n, own in enumerate(owned) if wanted <= own and not unwanted & own]
    if len(fitting) > 1:
        names = [
            stems(option.entity.text) if option.entity else label for option, label in zip(options, shown, strict=True)
        ]
        exact = [n for n in fitting if wanted and names[n] == terms & spread.keys()]
        fitting = exact if len(exact) == 1 else [n for n in fitting if n < offered]
    # An ordinal that did not settle the choice, as in "the second cheapest", says something more.
    strange = terms - spread.keys() - (empty - {stem(word) for word in ("second", "third", "fourth")})
    if telling:
        if len(fitting) != 1 or not (wanted or (offered > 1 and _BY_DENIAL.match(" ".join(said)))):
            return None
        return Pick(fitting[0], sure=not strange)
    phrase = _LEAD.sub("", " ".join(word for word in said if word.isalnum() and stem(word) not in about))
    return _guess(text, options, offered, question, resolver) if strange and _NOUN_PHRASE.fullmatch(phrase) else None


def pick_option(
    text: str, options: Sequence[Option], offered: int, question: str, about: set[str], resolver: Resolver
) -> int | None:
    """The index of the option that `text` picks, and says nothing else about; else None.

    The first `offered` options were listed in `question`. `about` holds the action's stems, which a reply may repeat.
    """
    found = find_option(text, options, offered, question, about, resolver)
    return found.option if found and (found.sure or found.guessed) else None
