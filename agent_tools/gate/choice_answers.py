"""From the answer to `choose`'s question to the next verdict. Its options are read as calls, by the same reader."""

from agent_tools.context import Call, Entity
from agent_tools.errors import InputError, cause_of
from agent_tools.gate.answers import read_answer
from agent_tools.gate.open_question import OpenQuestion
from agent_tools.gate.questions import choice_label, choice_question
from agent_tools.gate.settling import accepted, ask_again, declined, not_understood, settled
from agent_tools.gate.situation import Situation
from agent_tools.gate.verdict import Option, Pending, Verdict
from agent_tools.resolve.result import Resolver
from agent_tools.text import one_line, stems, words

_PARTICLES = {"up", "down", "on", "off", "in", "out", "away"}
_FETCHING = stems("pick bring get give fetch grab hand")


def _as_call(option: Option) -> Option:
    """The option "turn off the lamp" as a call to `turn off`."""
    label = choice_label(option)
    said = words(label)
    name = " ".join([*said[:1], *_PARTICLES.intersection(said[1:2])]) or "choose"
    return Option(
        call=Call(name=name, arguments={"option": option.text}),
        probability=option.probability,
        label=label,
        argument=("option",),
        entity=Entity(id="", type="option", text=label),
    )


def _question(options: list[Option], pending: Pending) -> OpenQuestion:
    offered = [options[n] for n in pending.offered]
    unlisted = [option for n, option in enumerate(options) if n not in pending.offered]
    question = OpenQuestion(offered, unlisted, Situation(call=Call(name="choose")), numbered=True)
    if stems(question.verbs) & _FETCHING:
        question.about |= _FETCHING
    return question


def answer_choice(verdict: Verdict, answer: object, encoder: Resolver) -> tuple[Verdict, int | None]:
    """The next verdict, and the index of the option picked, if one was. A no picks "not listed"."""
    pending = verdict.open_question()
    if not isinstance(answer, str):
        raise InputError(f"answer: expected the user's words, not {type(answer).__name__}")
    options = [_as_call(option) for option in verdict.options[:-1]]
    try:
        found = read_answer(answer, _question(options, pending), encoder)
    except Exception as error:
        return ask_again(verdict, pending, f"The answer could not be read ({cause_of(error)})."), None
    if found.outcome == "decline":
        return declined(verdict, answer), len(options)
    if found.option not in options:
        return not_understood(verdict, pending, answer), None
    chosen = options.index(found.option)
    text, picked = verdict.options[chosen].text or "", chosen if found.outcome == "run" else None
    if text not in pending.cleared:
        return settled(verdict, f'The rules do not allow "{one_line(text, 200)}".'), picked
    if found.outcome == "run":
        return accepted(verdict, answer, choice=text), picked
    pending = pending.model_copy(update={"offered": [chosen]})
    question, reason = choice_question(verdict.options, pending), "The option needs the user's yes."
    return verdict.model_copy(update={"question": question, "reason": reason, "pending": pending}), None
