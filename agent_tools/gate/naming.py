"""The option of an open question that a text names, in the option's own words or by its place."""

import re
from collections import Counter
from typing import NamedTuple

from agent_tools.gate.evidence import agrees
from agent_tools.gate.open_question import OpenQuestion
from agent_tools.gate.replies import FILLERS
from agent_tools.gate.spelling import as_labelled, respelt
from agent_tools.gate.traits import traits_of
from agent_tools.gate.verdict import Option
from agent_tools.resolve.cues import Cues, read_cues
from agent_tools.text import spaced, stems, words
from agent_tools.values import parse_value

PLACE = re.compile(
    r"(?:(?:the|number|option) )?(?:[1-5](?: st| nd| rd| th)?|one|two|three|first|second|third|fourth)(?: one)?"
)
_NO_PLACE = re.compile(r"\b(?:a second|at (?:first|last)|first things|one thing|second that)\b")
_CURRENCY = re.compile(r"(?i)(?<=\d )(?:dollar|buck|euro|pound)s?\b")
_AROUND_A_NAME = "the one on in at with from my please thanks".split()
# Words for the sort of thing that is picked, or for how it came by its facts. They tell no options apart.
_GENERAL = stems(
    """version page link line address account card file doc document app contact entry item fund plan copy name digits
    lives placed ordered made sent created organized booked saved more most pair team department
    group model mr mrs ms
    cost priced labelled labeled marked titled scheduled departing located room bought dated"""
)
_NUMBER_WORDS = stems("two three four five")
_COMPANION = re.compile(r"(?<=\bmy )(\w+) (?:colleague|buddy|friend|mate|pal)\b", re.IGNORECASE)
_BY_DENIAL = re.compile(r"^(?:\w+ , |definitely |the one (?:\w+ ){1,2})?not\b")


class Pick(NamedTuple):
    """An option's index. It is `sure` if its own words or place account for all of the reply."""

    option: int
    sure: bool


def _own_words(option: Option) -> list[str]:
    facts = [option.entity.text, *option.entity.facts.values()] if option.entity else []
    return words(" ".join([option.label, *(fact[:120] for fact in facts)]))


def _by_place(said: list[str], cues: Cues, rest: set[str], owned: list[set[str]], listed: int) -> int | None:
    if listed < 2 or len(cues.places) != 1 or cues.negated or sum(map(str.isdigit, said)) > 1:
        return None
    if _NO_PLACE.search(" ".join(said)):
        return None
    [place] = cues.places
    chosen = place - 1 if place > 0 else listed + place
    named = {term for term in rest - _NUMBER_WORDS if term != str(abs(place))}
    return chosen if 0 <= chosen < listed and named <= owned[chosen] else None


def _by_words(text: str, question: OpenQuestion) -> Pick | None:
    """The option at the place that `text` gives, or the only one that has the words in it that tell options apart."""
    options, listed = question.options, question.listed
    plain = re.sub(r"(?i)\b(?:less|least) expensive", "cheaper", _COMPANION.sub(r"\1", text))
    said = words(re.sub(r"['’]s?|\bcalled\b|\bworks(?= (?:at|in|for|with)\b)", "", plain))
    written = [stems(_own_words(option)) for option in options]
    known = sorted(set().union(*written))
    cues = read_cues(said)
    traits = traits_of(options, listed, question.now)
    known_words = {term for term in known if term.isalpha()}
    owned = [own | (more - known_words) for own, more in zip(written, traits, strict=True)]
    spread = Counter(term for own in owned for term in own)
    kinds = stems(" ".join(spaced(f"{o.entity.type} {' '.join(o.entity.facts)}") for o in options if o.entity))
    empty = FILLERS | _GENERAL | question.about | kinds
    spelt = {term: term if term in empty or term in spread else respelt(term, known) for term in stems(said)}
    terms, negated = set(spelt.values()), {spelt.get(term, term) for term in cues.negated}
    shown = [stems(option.label) for option in options]
    if not any(terms and terms <= label for label in shown):
        chosen = _by_place(said, cues, terms - empty, written, listed)
        if chosen is not None:
            return Pick(chosen, sure=True)
    labels = words(" ".join(option.label for option in options))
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
        fitting = exact if len(exact) == 1 else [n for n in fitting if n < listed]
    # An ordinal that did not settle the choice, as in "the second cheapest", says something more.
    strange = terms - spread.keys() - (empty - stems("second third fourth"))
    if not telling or len(fitting) != 1 or not (wanted or (listed > 1 and _BY_DENIAL.match(" ".join(said)))):
        return None
    return Pick(fitting[0], sure=not strange)


def _by_time(text: str, question: OpenQuestion) -> Pick | None:
    """The one record that has the time of day that `text` gives."""
    said = question.said(text)
    times = [m for m in said.values if m.kind == "time" and re.search("(?i):|[ap]m", m.text)]
    if len(times) != 1 or "not" in said.words:
        return None
    fitting = {
        n
        for n, option in enumerate(question.options)
        for fact in (option.entity.facts.values() if option.entity else ())
        if any(m.kind == "time" and agrees(m, times[0]) for m in parse_value(fact[:60], question.now))
    }
    sure = stems(text.replace(times[0].text, "")) <= FILLERS | question.about
    return Pick(fitting.pop(), sure) if len(fitting) == 1 else None


def _by_fact(text: str, question: OpenQuestion) -> Pick | None:
    """The one listed option with a fact that `text` gives word for word, such as "14A", "period 2" or "B"."""
    said, fitting = f" {' '.join(words(text))} ", set()
    letter = "".join(word for word in said.split() if word.isalnum() and word not in _AROUND_A_NAME)
    for n, option in enumerate(question.options[: question.listed]):
        for name, fact in {"": option.entity.text, **option.entity.facts}.items() if option.entity else ():
            own = f" {' '.join(words(fact[:60]))} "
            left = set(said.replace(own, " ").split()) - {*spaced(name).split(), *_AROUND_A_NAME}
            given = own.count(" ") > 2 and own in said and not any(map(str.isalnum, left))
            if given or (not name and letter in "abcde" and letter and own.endswith(f" {letter} ")):
                fitting.add(n)
    return Pick(fitting.pop(), sure=True) if len(fitting) == 1 and not PLACE.fullmatch(said.strip()) else None


def named_option(text: str, question: OpenQuestion) -> Pick | None:
    """The one option that `text` names."""
    if not question.path and question.listed == 1:
        return None
    text = as_labelled(_CURRENCY.sub("", text), {word for option in question.options for word in _own_words(option)})
    return _by_fact(text, question) or _by_words(text, question) or _by_time(text, question)
