"""What a user's answer to the gate's question comes to.

The reply's words say which call it is about, and the encoder says whether the user is asking for that call or only
speaking of it. The more of the reply that the words leave unexplained, the surer the encoder must be.
"""

from dataclasses import dataclass
from typing import Any, Literal

from agent_tools.gate.action_words import is_reverse
from agent_tools.gate.clauses import is_phrase, is_qualified
from agent_tools.gate.gist import gist, last_word
from agent_tools.gate.intent import choice_in, wish_for
from agent_tools.gate.matching import Fit, match, new_wording, without_kept
from agent_tools.gate.open_question import OpenQuestion
from agent_tools.gate.replies import LONGEST_ANSWER, read_reply, without_opening
from agent_tools.gate.situation import Situation
from agent_tools.gate.verdict import Option, Path, Pending, Verdict
from agent_tools.resolve.result import Resolver

# How sure the encoder must be for a match to run, for a match to be read back, and for its own pick to be read back.
_TO_RUN = {Fit.WHOLLY: 0.2, Fit.PARTLY: 0.55, Fit.LOOSELY: 0.9}
_TO_READ_BACK = 0.3
_TO_SUGGEST = 0.7


@dataclass(frozen=True, slots=True)
class Understood:
    """`run` an option, `confirm` it first, ask `which` again with `changes` made, `decline`, or it was `unclear`."""

    outcome: Literal["run", "confirm", "which", "decline", "unclear"]
    option: Option | None = None
    changes: dict[Path, Any] | None = None


def _suggested(text: str, question: OpenQuestion, encoder: Resolver) -> Understood:
    """The encoder's own pick, for a reply that describes an option in other words. It is always read back."""
    chances = choice_in(text, question, encoder)
    best = question.options[chances.index(max(chances))]
    return Understood("confirm", best) if max(chances) >= _TO_SUGGEST else Understood("unclear")


def _read(text: str, question: OpenQuestion, encoder: Resolver) -> Understood:
    reply = read_reply(text, question.verbs)
    refusing = not reply.yes and (reply.no or (reply.stop and not reply.hesitant))
    otherwise = Understood("decline" if refusing else "unclear")
    if not (matched := gist(text, question)):
        is_open = question.listed > 1 and reply.rest and not (reply.hesitant or reply.no or reply.stop)
        return _suggested(text, question, encoder) if is_open else otherwise
    found, answer = matched[0], without_opening(matched[1])
    if is_reverse(without_kept(answer), question.call.name, question.argument):
        return otherwise
    if not found.option:
        return Understood("which", changes=found.changes) if found.changes else otherwise
    if found.fit is Fit.WHOLLY and (not reply.rest or (is_phrase(answer) and question.is_in_own_words(answer))):
        return Understood("run", found.option)
    wish = wish_for(found, text, question, encoder)
    may_run = found.fit is Fit.WHOLLY or (found.fit in _TO_RUN and not is_qualified(text, question.labels))
    if may_run and wish >= _TO_RUN[found.fit]:
        return Understood("run", found.option)
    return Understood("confirm", found.option) if wish >= _TO_READ_BACK else otherwise


def understand(text: str, verdict: Verdict, pending: Pending, situation: Situation, encoder: Resolver) -> Understood:
    """Read the answer. What is not understood runs nothing."""
    if len(text) > LONGEST_ANSWER:
        return Understood("unclear")
    question = OpenQuestion(verdict, pending, situation)
    # An option's own name may hold a word such as "stop" or "no".
    named = [o for o in question.options[: question.listed] if o.label.casefold() == text.strip().casefold()]
    if question.listed > 1 and len(named) == 1 and read_reply(text).rest:
        return Understood("run", named[0])
    if reworded := new_wording(text, question):
        exact = match(text, question)
        if not exact or exact.fit is not Fit.WHOLLY:
            return Understood("confirm", reworded)
    found = _read(last_word(text, question), question, encoder)
    # Reading back the very call that was asked about is asking again, and counts as such.
    repeats = found.outcome == "confirm" and found.option and found.option.call == question.call
    return Understood("unclear") if repeats and question.listed == 1 else found
