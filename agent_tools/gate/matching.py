"""The call that a reply's words point to, by name, place or value. Whether the user wants it is not judged here."""

import re
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise
from typing import Any

from agent_tools.context import Call
from agent_tools.gate.action_words import undoes
from agent_tools.gate.arguments import Style, arguments_of, replaced
from agent_tools.gate.clauses import adds_detail, after_bare_no, limits_a_yes, says_no_late
from agent_tools.gate.naming import PLACE, named_option
from agent_tools.gate.new_values import names_of, new_list
from agent_tools.gate.open_question import OpenQuestion
from agent_tools.gate.replies import FILLERS, Reply, read_reply, without_opening
from agent_tools.gate.verdict import Option, Path
from agent_tools.text import stems, words

_CARDINALS = {said: str(n) for n, word in enumerate("one two three four five".split(), 1) for said in (word, str(n))}
_OTHER = re.compile(r"(?:i meant? )?(?:the )?other(?: \w+)?")
_ANOTHER = re.compile(r"(?i)\bother (?!one\b)\w|\bnot\W*$")
_CHECKING = re.compile(r"(?i)(?:please )?confirm (?:the|with)\b")
_DESCRIBED = re.compile(r"(?i)\b(?:the|that) (?:\S+ ){1,2}one\b|\bthe one\b|\bend(?:s|ing)\b")
_PRICED = re.compile(r"(?i)^(?:but )?(?:at|in|on|from|around) \W?\d")
_THATS_IT = re.compile(r"(?:thats|that is) the (?:right )?\w+")
# The words on each side of the gap that a value left.
_BESIDE_A_GAP = re.compile(r"[a-z]+(?=  )|(?<=  )[a-z]+")
_ADDED = re.compile(r"(?i)(?:and|or) (?!make|set|change)")
_KEPT = re.compile(r"(?i)\b(?:keep|leave) ([^,.;]+?)(?:[,.;]| and |$)")
_NEW_WORDING = re.compile(
    r"\b(?:say|write|make it|change it to|it should (?:be|say))\b[:,]?\s+[\"“']?(.+?)[\"”']?\s*(?:instead)?\.?$", re.I
)
# A sign may mean a difference, and "two fifty" is 2.50 or 250.
_UNSURE_NUMBER = re.compile(
    r"(?i)(?<!\w)[-+][$€£]?\d|\bminus\b|\b(?:one|two|three|four|five|six|seven|eight|nine) (?:\w+ty|\w+teen)\b"
)
_STALLING = re.compile(r"(?i)(?:take|give me|gimme) \w+\W*")
_UNABLE = re.compile(
    r"(?i)\b(?:can|won|doesn|isn|couldn)'t\b|\bcannot\b|\b(?:mon|tues|wednes|thurs|fri|satur|sun)days\b"
)
_SUMS = stems("amount price total cost tip fee quantity count")
_A_SHARE = re.compile(r"(?i)%|\bper ?cent")
_AGREEING = stems("send thats do make go right lets want like sounds looks good whatever")


class Fit(IntEnum):
    """How well a match accounts for the reply."""

    DOUBTFUL = 0  # the call is a guess, to be read back
    LOOSELY = 1  # a yes, and words that may be no more than emphasis
    PARTLY = 2  # some words are left over
    WHOLLY = 3


@dataclass(frozen=True, slots=True)
class Match:
    """An option, or new values for a choice that is yet to be made. With neither, the reply fits several calls.

    `rest` is the reply without the new values that it gives beside a choice.
    """

    option: Option | None
    fit: Fit = Fit.WHOLLY
    changes: dict[Path, Any] | None = None
    rest: str = ""


def _changed(call: Call, changes: dict[Path, Any]) -> Option:
    return Option(call=replaced(call, changes), probability=1)


def _may_ask_for_more(text: str, reply: Reply, question: OpenQuestion) -> bool:
    """To "transfer 200", "all of it" may be another amount, and "confirm the date" may ask for a check."""
    if _CHECKING.match(text) and not stems(reply.rest) & stems(question.verbs):
        return True
    has_list = any(isinstance(value, list) for value in question.call.arguments.values())
    has_amount = any(argument.style is Style.NUMBER for argument in question.arguments)
    return has_amount and not has_list and not {"all", "everything"}.isdisjoint(reply.rest)


def _agreement(text: str, reply: Reply, question: OpenQuestion) -> Match | None:
    """A yes, or the action said back, as in "send it"."""
    if question.listed > 1 or reply.no:
        return None
    terms, verb = stems(reply.rest), "".join(reply.rest[:1])
    # A bare "cancel" or "cancel that" may be meant for the question.
    echo = verb in question.verbs | {"send"} and not (read_reply(verb).stop and terms <= stems(verb))
    if not reply.yes and _THATS_IT.fullmatch(" ".join(reply.rest)):
        return Match(question.options[0], Fit.LOOSELY)
    if not reply.yes and not echo:
        return None
    sizes = {str(len(value)) for value in question.call.arguments.values() if isinstance(value, list)}
    whole = ["both", "all", "everyone", *(said for said, n in _CARDINALS.items() if n in sizes)] if sizes else []
    narrows = limits_a_yes(text, reply.rest) or _may_ask_for_more(text, reply, question)
    if terms <= question.about | _AGREEING | stems(whole) and not narrows:
        return Match(question.options[0])
    # Another verb may be a synonym, as in "yes, ship it", unless the action is to stop something.
    other_verb = not echo and undoes(question.call.name) and reply.rest[1:2] in (["it"], ["them"])
    return Match(question.options[0], Fit.DOUBTFUL if narrows or other_verb or adds_detail(reply.rest) else Fit.LOOSELY)


def _edited_list(text: str, reply: Reply, question: OpenQuestion) -> Match | None:
    denied = after_bare_no(text)
    edited = new_list(without_opening(text).removeprefix("but "), question.call.arguments)
    if not edited and (dropped := new_list(f"not {denied}", question.call.arguments)):
        edited = dropped[0], False
    if question.listed > 1 or not edited:
        return None
    return Match(_changed(question.call, edited[0]), Fit.WHOLLY if edited[1] else Fit.DOUBTFUL)


def _bare_number(text: str, reply: Reply, question: OpenQuestion) -> Match | None:
    """To "2 or 1?", "one" is a value and not a place in the list. One that was not listed is read back."""
    number = _CARDINALS.get(" ".join(reply.rest))
    asked = [a for a in question.arguments if a.path == question.path and a.style in (Style.NUMBER, Style.TIME)]
    if not number or not asked or question.listed == 1 or question.options[0].entity:
        return None
    changes, _ = question.changes_in(number, asked)
    if not changes:
        return Match(None)
    changed = _changed(question.call, changes)
    return Match(changed, Fit.WHOLLY if any(o.call == changed.call for o in question.options) else Fit.DOUBTFUL)


def _part_of_a_time(text: str, fit: Fit, question: OpenQuestion) -> Match | None:
    """A day or an hour alone picks the one timestamp that has it. It cannot stand for the other part too."""
    results, kept = set(), []
    for call in filter(None, (option.call for option in question.options[: question.listed])):
        arguments = arguments_of(call, question.tool, question.now)
        asked = next((a for a in arguments if a.path == question.path and a.style is Style.TIME), None)
        changes, _ = question.changes_in(text, arguments)
        if not asked or asked.path not in changes:
            return None
        results.add(changes[asked.path])
        kept += [_changed(call, changes)] if changes[asked.path] == asked.value else []
    return None if len(results) == 1 else Match(kept[0] if len(kept) == 1 else None, fit)


def _may_be_another_value(text: str, rest: str, changes: dict[Path, Any], question: OpenQuestion) -> bool:
    """To "sell 15 shares", "at 120" is a price, "3 lots" counts something else, and "and 5" is no replacement."""
    styles, plain = {a.style for a in question.arguments if a.path in changes}, without_opening(text)
    names = stems(" ".join(a.name for a in question.arguments if a.path in changes))
    beside = stems(_BESIDE_A_GAP.findall(rest.lower())) & stems(read_reply(rest, question.verbs).rest)
    return bool(
        0 in changes.values()
        or _ADDED.match(plain)
        or _UNABLE.search(plain)
        or (Style.NUMBER in styles and (_PRICED.match(plain) or _UNSURE_NUMBER.search(plain)))
        or (_STALLING.fullmatch(plain) and not names & stems("minutes"))
        or (_A_SHARE.search(plain) and not _A_SHARE.search(question.request) and names & _SUMS)
        or (styles & {Style.NUMBER, Style.TIME} and beside - FILLERS - question.about - stems("works suits get out"))
    )


def _new_values(text: str, reply: Reply, question: OpenQuestion) -> Match | None:
    options, several = question.options, question.listed > 1
    changes, rest = question.changes_in(text)
    changed = _changed(question.call, changes)
    is_option = not options[0].entity and any(option.call == changed.call for option in options)
    if not changes or (several and PLACE.fullmatch(" ".join(reply.rest)) and not is_option):
        return None
    left = [word for word in read_reply(rest, question.verbs).rest if word not in ("but", "and")]
    chosen = named_option(" ".join(left), question)
    # In "the 2pm one" and in a card's last digits, the value says which, and changes nothing.
    facts = {fact for option in options if option.entity for fact in option.entity.facts.values()}
    if facts and ((re.fullmatch(r"\d{4}", text) and text in facts) or (_DESCRIBED.search(text) and not chosen)):
        return None
    odd = _may_be_another_value(text, rest, changes, question)
    whole = stems(left) <= FILLERS | question.about
    if not whole and chosen and (picked := options[chosen.option].call):
        fit = Fit.WHOLLY if chosen.sure and not odd else Fit.DOUBTFUL
        units = set().union(*(names_of(a, question.context) for a in question.arguments if a.path in changes))
        return Match(_changed(picked, changes), fit, rest=" ".join(word for word in left if not stems(word) & units))
    odd = odd or (not whole and any(a.path in changes and a.style is Style.CONTACT for a in question.arguments))
    # In "40 to Jonas", what is left over changes something else too.
    odd = odd or (not whole and adds_detail(left))
    fit = Fit.DOUBTFUL if odd else Fit.WHOLLY if whole else Fit.PARTLY
    if several and question.path not in changes:
        return Match(None, changes=changes) if whole else None
    if several:
        return _part_of_a_time(text, fit, question) or Match(changed, fit)
    return Match(None) if reply.no and changed.call == question.call else Match(changed, fit)


def without_kept(text: str) -> str:
    """The reply without the "keep the shoes" of "keep the shoes, cancel the lamp"."""
    return _KEPT.sub("", text)


def _may_be_another_thing(text: str, reply: Reply, chosen: int, question: OpenQuestion) -> bool:
    """To "(1) buy 2 or (2) buy 1", "1" may be either. "An apple" is no apple juice, nor "the other vet" this vet."""
    label = words(question.options[chosen].label)
    place = _CARDINALS.get(" ".join(reply.rest)) if question.numbered else None
    modifiers = {word for word, after in pairwise(label) if stems(after) and after.isalpha()}
    return bool(
        (place and chosen != int(place) - 1 < question.listed)
        or (reply.rest[-2:-1] in (["a"], ["an"]) and reply.rest[-1] in modifiers)
        or (_ANOTHER.search(text) and "other" not in label)
    )


def _choice(text: str, reply: Reply, question: OpenQuestion) -> Match | None:
    if question.listed == 1 and len(question.options) > 1 and _OTHER.fullmatch(" ".join(reply.rest)):
        return Match(question.options[1], Fit.DOUBTFUL)
    denied, text = after_bare_no(text), without_opening(text)
    chosen = named_option(without_kept(text), question)
    if not chosen or (question.listed == 1 and chosen.option == 0 and reply.no):
        return None
    if kept := _KEPT.search(text):
        spared = named_option(kept[1], question)
        if not spared or spared.option == chosen.option:
            return None
    option = question.options[chosen.option]
    if (denied and chosen.option < question.listed) or _may_be_another_thing(text, reply, chosen.option, question):
        return Match(option, Fit.DOUBTFUL)
    return Match(option, Fit.WHOLLY if chosen.sure else Fit.PARTLY)


def new_wording(text: str, question: OpenQuestion) -> Option | None:
    """The call with its one piece of free text replaced, after "no, say ..."."""
    texts = [a for a in question.arguments if a.style is Style.PROSE and a.path != question.path]
    wording = _NEW_WORDING.search(text) if question.listed == 1 and len(texts) == 1 else None
    if not wording or read_reply(text[: wording.start()]).stop:
        return None
    return _changed(question.call, {texts[0].path: wording[1]})


def match(text: str, question: OpenQuestion) -> Match | None:
    """The reading that accounts for most of the reply; of equals, the first."""
    reply = read_reply(text, question.verbs)
    if reply.hesitant or (reply.yes and reply.no) or (reply.no and says_no_late(text, question.labels)):
        return None
    if reply.stop:
        return _edited_list(text, reply, question)
    agreed = _agreement(text, reply, question)
    if not reply.rest or (agreed and agreed.fit is Fit.WHOLLY):
        return agreed
    readers = (_edited_list, _bare_number, _new_values, _choice)
    return next(filter(None, (reader(text, reply, question) for reader in readers)), agreed)
