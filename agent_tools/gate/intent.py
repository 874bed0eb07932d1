"""What the encoder makes of a reply. It was trained on requests of these two shapes, in `cases/scenes/reply_*`."""

from collections.abc import Sequence
from typing import NamedTuple

from agent_tools.context import Call, Entity, Message, Request
from agent_tools.gate.matching import Fit, Match
from agent_tools.gate.open_question import OpenQuestion
from agent_tools.gate.reading_back import describe, with_dates_in_words
from agent_tools.gate.verdict import Option
from agent_tools.resolve.result import Resolver

_STANCES = [
    Entity(id=key, type="answer", origin="conversation", text=text)
    for key, text in (("y", "yes, go ahead"), ("n", "no, do not"), ("c", "change a detail"))
]


class Stance(NamedTuple):
    """The probabilities that a reply agrees, refuses or corrects. The rest is that it does none of these."""

    agrees: float
    refuses: float
    corrects: float


def _meant(text: str, request: str, asked: str, entities: Sequence[Entity], encoder: Resolver) -> list[float]:
    history = [Message(role="user", text=request[-400:]), Message(role="assistant", text=asked)]
    found = encoder.resolve(Request(query=text, entities=list(entities), history=history))
    # A reply that means several has picked none.
    return [found.probabilities[entity.id] * (len(found.entities) < 2) for entity in entities]


def _as_entity(option: Option, n: int, listed: int) -> Entity:
    entity = option.entity or Entity(id="", type="option", text=with_dates_in_words(option.label))
    facts = {name: fact for name, fact in entity.facts.items() if name != "id"}
    facts |= {"list_position": str(n + 1)} if n < listed else {}
    return entity.model_copy(update={"id": str(n), "origin": "conversation", "box": None, "properties": facts})


def _which(question: OpenQuestion) -> str:
    return f"Which one? I will then {describe(Call(name=question.call.name))}."


def choice_in(text: str, question: OpenQuestion, encoder: Resolver) -> list[float]:
    """For each option, the probability that the reply chooses it, and does not merely speak of it."""
    entities = [_as_entity(option, n, question.listed) for n, option in enumerate(question.options)]
    return _meant(text, question.request, _which(question), entities, encoder)


def _swap_in(text: str, new: str, old: str, question: OpenQuestion, encoder: Resolver) -> float:
    """The probability that the reply chooses the `new` value over the `old`."""
    entities = [_as_entity(Option(label=label, probability=0), n, 2) for n, label in enumerate((old, new))]
    return _meant(text, question.request, _which(question), entities, encoder)[1]


def stance_of(text: str, question: OpenQuestion, encoder: Resolver) -> Stance:
    """What the reply says to running the call of the first option."""
    first = question.options[0]
    names = {question.path: first.label} if question.path and first.entity else {}
    return Stance(*_meant(text, question.request, f"Go ahead and {describe(question.call, names)}?", _STANCES, encoder))


def wish_for(found: Match, text: str, question: OpenQuestion, encoder: Resolver) -> float:
    """The probability that the reply asks for the call that its words point to."""
    assert found.option and found.option.call
    call, old = found.option.call, question.call.arguments
    place = next((n for n, option in enumerate(question.options) if option.call == call), None)
    if question.listed > 1 and (found.rest or place is not None):
        chances = choice_in(found.rest or text, question, encoder)
        # Where the words leave no doubt about which, all that matters is that one is chosen.
        return sum(chances) if found.fit is Fit.WHOLLY or place is None else chances[place]
    stance = stance_of(text, question, encoder)
    if place == 0:
        return stance.agrees
    # Only as an option does the encoder see that a word such as "rare" is a value.
    name = next(name for name, value in call.arguments.items() if value != old.get(name))
    swap = _swap_in(text, str(call.arguments[name]), str(old.get(name)), question, encoder)
    return max(stance.corrects, swap if found.fit is Fit.WHOLLY else (stance.corrects + swap) / 2)
