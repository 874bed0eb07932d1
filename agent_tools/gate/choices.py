"""Which option a reply picks: by number, by value or by description."""

import re
from collections import Counter
from collections.abc import Sequence

from agent_tools.context import Entity, Message, Request
from agent_tools.gate.verdict import Option
from agent_tools.resolve.cues import read_cues
from agent_tools.resolve.result import Resolver
from agent_tools.text import spaced, stems, words

# Words that a choice may hold without saying anything more.
FILLERS = stems(
    """mean meant use pick choose take want like go going prefer option number choice make made change set instead
    rather need said say thats im ill id lets course obviously definitely other not no right correct guy person
    thing named called ends ending end starts starting has have only same fine good actually former latter top bottom
    last first second third fourth fifth st nd rd th"""
)
_SURE = 0.9
_SURE_WITH_WORDS = 0.5
_LONGEST_PARAPHRASE = 3


def _own_words(option: Option) -> set[str]:
    facts = [option.entity.text, *option.entity.facts.values()] if option.entity else []
    return stems(" ".join([option.label or option.text or "", *(fact[:120] for fact in facts)]))


def _as_entity(option: Option, n: int, offered: int) -> Entity:
    entity = option.entity or Entity(id="", type="option", text=option.label or option.text or "")
    place = {"list_position": str(n + 1)} if n < offered else {}
    return entity.model_copy(
        update={"id": str(n), "origin": "conversation", "box": None, "properties": entity.facts | place}
    )


def pick_option(
    text: str, options: Sequence[Option], offered: int, question: str, about: set[str], resolver: Resolver
) -> int | None:
    """The index of the option that `text` picks, and says nothing else about; else None.

    The first `offered` options were listed in `question`. `about` holds the stems of the action, which a reply may repeat.
    """
    said = words(re.sub("['’]s?", "", text))
    cues = read_cues(said)
    owned = [_own_words(option) for option in options]
    kinds = stems(" ".join(spaced(f"{o.entity.type} {' '.join(o.entity.facts)}") for o in options if o.entity))
    terms = stems(said)
    if offered > 1 and len(cues.places) == 1 and not cues.negated and not any(terms and terms <= own for own in owned):
        [place] = cues.places
        rest = {term for term in terms - FILLERS - about - kinds if not term.isdigit()} - stems("two three four five")
        chosen = place - 1 if place > 0 else offered + place
        if 0 <= chosen < offered and rest <= owned[chosen] and sum(map(str.isdigit, said)) <= 1:
            return chosen
    if said and set(said) & {"both", "all", "and", "each"} - {word for own in owned for word in own} - set(
        words(question)
    ):
        return None

    spread = Counter(term for own in owned for term in own)
    telling = {term for term in terms if 0 < spread[term] < len(options) or len(options) == 1}
    wanted, unwanted = telling - cues.negated, telling & cues.negated
    fitting = [n for n, own in enumerate(owned) if wanted <= own and not unwanted & own]
    if len(fitting) > 1:
        exact = [
            n
            for n in fitting
            if wanted and stems(options[n].entity.text if options[n].entity else "") == terms - FILLERS
        ]  # type: ignore[union-attr]
        fitting = exact if len(exact) == 1 else [n for n in fitting if n < offered]
    strange = terms - spread.keys() - FILLERS - about - kinds
    if telling and len(fitting) == 1 and not strange and (wanted or offered > 1):
        return fitting[0]
    if telling and len(fitting) > 1 and not strange:
        return None

    # The reply describes the option in other words, or has a slip in it. Anything longer may carry a new instruction.
    if (
        len(strange) > (1 if telling else _LONGEST_PARAPHRASE)
        or not strange
        or set(said) & {"but", "and", "also", "plus", "too"}
    ):
        return None
    entities = [_as_entity(option, n, offered) for n, option in enumerate(options)]
    found = resolver.resolve(
        Request(query=text, entities=entities, history=[Message(role="assistant", text=question.split("?")[0] + "?")])
    )
    if len(found.entities) != 1 or found.reason:
        return None
    chosen = int(found.entities[0].id)
    agreed = bool(telling) and fitting == [chosen]
    return chosen if (agreed or not telling) and found.confidence >= (_SURE_WITH_WORDS if agreed else _SURE) else None
