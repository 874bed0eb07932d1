"""The part of a reply that answers the question, among fillers, second thoughts and reasons."""

import re
from dataclasses import replace

from agent_tools.gate import clauses
from agent_tools.gate.action_words import is_at_odds, may_spare, names_another_action, undoes
from agent_tools.gate.arguments import replaced
from agent_tools.gate.matching import Fit, Match, match, without_kept
from agent_tools.gate.naming import named_option
from agent_tools.gate.open_question import OpenQuestion
from agent_tools.gate.replies import read_reply, without_opening
from agent_tools.text import stems

_FOR_SOMEONE = re.compile(r"\b(?:for|to) ([A-Z]\w+)")


def _corrected(text: str, question: OpenQuestion) -> str:
    """In "45, no, 40" the second answer stands, if it replaces all that the first one changed."""
    if not (parts := clauses.split_correction(text)):
        return text
    calls = [found.option.call for part in parts if (found := match(part, question)) and found.option]
    if len(calls) < 2 or not calls[0] or not calls[1] or calls[0] == calls[1]:
        return text
    asked = {question.path[0]} if question.path and question.listed > 1 else set()
    before, after = (
        {name for name, value in call.arguments.items() if value != question.call.arguments.get(name)} | asked
        for call in (calls[0], calls[1])
    )
    return parts[1] if after and before <= after else text


def _after_complaint(text: str, question: OpenQuestion) -> str:
    """In "375 is too low, make it 400" the second part is the answer, if it changes what the first is about."""
    if question.listed > 1 or not (parts := clauses.split_complaint(text)):
        return text
    faulted, changed = (question.values_in(part) for part in parts)
    return parts[1] if faulted.keys() <= changed.keys() and replaced(question.call, changed) != question.call else text


def last_word(text: str, question: OpenQuestion) -> str:
    """The reply without its fillers, and without what the user took back."""
    return _after_complaint(_corrected(clauses.without_asides(text), question), question)


def _asked_for(text: str, question: OpenQuestion) -> Match | None:
    """The match for one clause. It is doubtful if the clause has the form of a report or of another request."""
    if not (found := match(text, question)) or not found.option or not read_reply(text, question.verbs).rest:
        return found
    text, labels, tool = without_opening(text), question.labels, question.call.name
    record = found.option.entity and question.listed > 1
    reports = (
        clauses.is_statement(text, labels)
        or (found.fit is Fit.PARTLY and clauses.opens_with_subject(text, labels))
        or (record and may_spare(text, tool, question.argument))
        or (record and names_another_action(without_kept(text), tool, stems(f"{labels} {question.request}")))
    )
    return replace(found, fit=Fit.DOUBTFUL) if reports else found


def _leaves_standing(remark: str, found: Match, question: OpenQuestion) -> bool:
    """Whether a remark only repeats the answer, or is a clause that brings in no rival, value, doubt or denial."""
    if (again := _asked_for(remark, question)) and again.fit is Fit.WHOLLY and again.option == found.option:
        return True
    reply, other, tool = read_reply(remark), named_option(remark, question), question.call.name
    # "I never use it" is a reason to cancel, and "I don't want to" is none.
    reason_to_undo = undoes(tool) and not {*reply.rest} & {*question.verbs, "to", "do"}
    return clauses.is_clause(remark) and not (
        (other and found.option and question.options[other.option].call != found.option.call)
        or question.values_in(remark)
        or stems(_FOR_SOMEONE.findall(remark)) - question.about
        or reply.hesitant
        or ((reply.no or reply.stop) and not reason_to_undo)
        or is_at_odds(remark, tool)
    )


def gist(text: str, question: OpenQuestion) -> tuple[Match, str] | None:
    """The reply's match, and the part that it rests on: all of the reply, or what comes before a remark."""
    whole = _asked_for(text, question)
    if whole and whole.fit is Fit.WHOLLY and (clauses.is_phrase(text) or question.is_in_own_words(text)):
        return whole, text
    for answer, remark in clauses.split_remarks(text):
        found = _asked_for(answer, question)
        if not found or not found.option or (whole and whole.option and whole.option.call != found.option.call):
            continue
        if _leaves_standing(remark, found, question):
            most = Fit.LOOSELY if clauses.is_lukewarm(answer) else Fit.PARTLY
            return replace(found, fit=min(found.fit, most)), answer
        if not whole or whole.fit not in (Fit.LOOSELY, Fit.WHOLLY):
            return replace(found, fit=Fit.DOUBTFUL), answer
    return (whole, text) if whole else None
