"""What a user's answer to the gate's question comes to.

The reply's words say which call it is about, and the encoder says whether the user is asking for that call or only
speaking of it. The more of the reply that the words leave unexplained, the surer the encoder must be.
"""

from dataclasses import dataclass
from typing import Any, Literal

from agent_tools.gate.action_words import is_reverse, undoes
from agent_tools.gate.arguments import Style, arguments_of
from agent_tools.gate.clauses import is_phrase, is_qualified, speaks_for, wished_verb
from agent_tools.gate.gist import gist, last_word
from agent_tools.gate.intent import choice_in, wish_for
from agent_tools.gate.matching import Fit, Match, match, new_wording, without_kept
from agent_tools.gate.naming import PLACE
from agent_tools.gate.open_question import OpenQuestion
from agent_tools.gate.periods import period_of, with_length_kept
from agent_tools.gate.replies import FILLERS, read_reply, without_opening
from agent_tools.gate.shorthand import in_plain_words
from agent_tools.gate.situation import Situation
from agent_tools.gate.verdict import Option, Path, Pending, Verdict
from agent_tools.resolve.result import Resolver
from agent_tools.text import stems

_LONGEST_ANSWER = 500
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


def _goes_against(answer: str, found: Match, question: OpenQuestion) -> bool:
    """Whether the answer may want the reverse of the call, or want to keep the record that it would do away with."""
    tool = found.option.call.name if found.option and found.option.call else question.call.name
    return (
        is_reverse(without_kept(answer), tool, question.argument)
        or question.swaps_ends(answer)
        or (question.listed > 1 and undoes(tool) and speaks_for(answer))
    )


def _may_run(found: Match, text: str, answer: str, question: OpenQuestion) -> bool:
    """Whether the words left over let the match run without being read back. `answer` is the part before any remark."""
    if found.fit in (Fit.WHOLLY, Fit.DOUBTFUL):
        return found.fit is Fit.WHOLLY
    if is_qualified(text, question.labels) or not stems(wished_verb(answer)) <= FILLERS | question.about:
        return False
    # A numbered option is an action in full, so one more word may make it another: "diet Coke", "put down the Coke".
    return not question.numbered or question.is_in_own_words(answer)


def _read(text: str, question: OpenQuestion, encoder: Resolver) -> Understood:
    reply = read_reply(text, question.verbs)
    refusing = not reply.yes and (reply.no or (reply.stop and not reply.hesitant))
    otherwise = Understood("decline" if refusing else "unclear")
    if not (matched := gist(text, question)):
        is_open = question.listed > 1 and reply.rest and not (reply.hesitant or reply.no or reply.stop)
        return _suggested(text, question, encoder) if is_open else otherwise
    found, answer = matched[0], without_opening(matched[1])
    if _goes_against(answer, found, question):
        return otherwise
    if not found.option:
        return Understood("which", changes=found.changes) if found.changes else otherwise
    is_bare = not reply.rest or PLACE.fullmatch(" ".join(reply.rest))
    if found.fit is Fit.WHOLLY and (is_bare or (is_phrase(answer) and question.is_in_own_words(answer))):
        return Understood("run", found.option)
    wish = wish_for(found, text, question, encoder)
    if _may_run(found, text, answer, question) and wish >= _TO_RUN[found.fit]:
        return Understood("run", found.option)
    return Understood("confirm", found.option) if wish >= _TO_READ_BACK else otherwise


def _with_period_checked(found: Understood, question: OpenQuestion) -> Understood:
    """A new start takes the end along. Since a reply seldom says which end it means, a new period is read back."""
    if not found.option or not (call := found.option.call):
        return found
    if period_of(arguments_of(call, question.tool, question.now)) == period_of(question.arguments):
        return found
    moved = with_length_kept(question.call, call, question.now)
    if offered := next((option for option in question.options if option.call == moved), None):
        return Understood(found.outcome, offered)
    return Understood("confirm", found.option.model_copy(update={"call": moved}))


def _by_whole_name(text: str, question: OpenQuestion) -> Understood | None:
    """An option's name may hold a word such as "stop" or "no". It is still a no, unless that option was listed."""
    named = [n for n, o in enumerate(question.options) if o.label.casefold() == text.strip(". \n").casefold()]
    if len(named) != 1 or not (reply := read_reply(text)).rest:
        return None
    is_listed = named[0] < question.listed
    is_doubtful = reply.hesitant or "not" in reply.rest
    if not is_listed and (reply.no or reply.stop or is_doubtful):
        return Understood("unclear" if is_doubtful else "decline")
    is_a_choice = question.numbered or (is_listed and question.listed > 1)
    return Understood("run", question.options[named[0]]) if is_a_choice else None


def read_answer(text: str, question: OpenQuestion, encoder: Resolver) -> Understood:
    """Read the answer. What is not understood runs nothing."""
    if len(text) > _LONGEST_ANSWER:
        return Understood("unclear")
    if exact_name := _by_whole_name(text, question):
        return exact_name
    values = (argument.text[:60] for argument in question.arguments if argument.style is not Style.PROSE)
    plain = in_plain_words(text, " ".join([question.labels, *values]))
    if reworded := new_wording(text, question):
        exact = match(plain, question)
        if not exact or exact.fit is not Fit.WHOLLY:
            return Understood("confirm", reworded)
    found = _with_period_checked(_read(last_word(plain, question), question, encoder), question)
    # Reading back the very call that was asked about is asking again, and counts as such.
    repeats = found.outcome == "confirm" and found.option and found.option.call == question.call
    return Understood("unclear") if repeats and question.listed == 1 else found


def understand(text: str, verdict: Verdict, pending: Pending, situation: Situation, encoder: Resolver) -> Understood:
    """Read the answer to a question about a call."""
    return read_answer(text, OpenQuestion.of(verdict, pending, situation), encoder)
