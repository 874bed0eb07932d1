"""From the posterior over a planner's options to a verdict, and from the user's answer to the next one."""

from collections.abc import Collection, Sequence

from agent_tools.errors import InputError, cause_of
from agent_tools.gate.choices import pick_option
from agent_tools.gate.clauses import is_statement, without_asides
from agent_tools.gate.replies import LONGEST_ANSWER, read_reply, without_opening
from agent_tools.gate.rules import World
from agent_tools.gate.settling import ask_again, settled
from agent_tools.gate.verdict import MOST_OFFERED, Option, Pending, Verdict
from agent_tools.resolve.result import Resolver
from agent_tools.text import listed, one_line, stems, words

# Without calibration, an option is in the prediction set from this probability up.
DEFAULT_THRESHOLD = 0.25
# Where the set has no choice in it, the question offers the options with this share of the best one's probability.
_OFFERED_SHARE = 0.2


def is_clear(probabilities: Sequence[float], threshold: float, interchangeable: Collection[int] = ()) -> bool:
    """Whether the prediction set needs no question. The last probability is that of "not listed".

    KnowNo acts on any set of one. Here that one must also be likelier than not.
    """
    members = [n for n, probability in enumerate(probabilities) if probability >= threshold]
    if not members or members[-1] == len(probabilities) - 1:
        return False
    meant = interchangeable if set(members) <= set(interchangeable) else members[:1]
    return set(members) <= set(meant) and sum(probabilities[n] for n in meant) > 0.5


def _question(options: Sequence[Option], pending: Pending) -> str:
    texts = [one_line(options[n].text or "", 400).rstrip(".") for n in pending.offered]
    if len(texts) == 1:
        return " ".join([*pending.warnings, f"Shall I {texts[0]}? (yes or no)"])
    numbered = listed([f"({n}) {text}" for n, text in enumerate(texts, 1)])
    return " ".join([*pending.warnings, f'Which one: {numbered}? Say "no" for none.'])


def decide_choice(
    options: Sequence[Option],
    worlds: Sequence[World],
    threshold: float,
    interchangeable: Collection[int],
    concern: str,
    hold: str,
) -> Verdict:
    """Act, ask or refuse. "Not listed" is the last option, and has no entry in `worlds`.

    `hold` is a reason to ask whatever the set. `concern` says why the option meant may not be listed.
    """
    options = [o.model_copy(update={"in_set": o.probability >= threshold}) for o in options]
    ranked = sorted(range(len(worlds)), key=lambda n: (-options[n].probability, options[n].text))
    allowed = [n for n in ranked if not worlds[n].refusal]
    members = [n for n in allowed if options[n].in_set]
    confidence = options[ranked[0]].probability if ranked else 0.0
    verdict = Verdict(action="refuse", confidence=confidence, options=options, reason="No action is listed.")
    barred = sorted(set(ranked) - set(allowed), key=lambda n: (-options[n].prior, options[n].text))
    if not allowed or (not members and sum(options[n].prior for n in barred) > 0.5):
        return settled(verdict, worlds[barred[0]].refusal) if barred else verdict
    best = allowed[0]
    if not hold and not worlds[best].doubts and is_clear([o.probability for o in options], threshold, interchangeable):
        reason = "The request allows any of several options." if len(members) > 1 else "One option fits the request."
        return verdict.model_copy(update={"action": "act", "choice": options[best].text, "reason": reason})

    likely = [n for n in allowed if options[n].probability >= _OFFERED_SHARE * options[best].probability]
    offered = sorted(members if len(members) > 1 else likely[:MOST_OFFERED])
    warnings = list(dict.fromkeys(doubt for n in offered for doubt in worlds[n].doubts))
    # The user can vouch only for a doubt that the question showed.
    cleared = [options[n].text or "" for n in sorted(allowed) if set(worlds[n].doubts) <= set(warnings)]
    reason = "More than one option fits the request." if len(members) > 1 else "No option is likely enough."
    if options[-1].in_set:
        reason = concern or "What the user wants may not be among the options."
    pending = Pending(offered=offered, cleared=cleared, warnings=warnings)
    return Verdict(
        action="ask",
        confidence=confidence,
        options=options,
        question=_question(options, pending),
        reason=hold or " ".join(warnings) or reason,
        pending=pending,
    )


def _picked(text: str, verdict: Verdict, offered: Sequence[int], resolver: Resolver) -> int | None:
    """The option that the answer picks: "not listed" for a no, and None if it is unclear."""
    options, none = verdict.options, len(verdict.options) - 1
    text, said = without_asides(text), [set(words(options[n].text or "")) for n in offered]
    reply = read_reply(text, frozenset(set.union(*said)))
    about = stems(set.intersection(*said)) | stems("bring get give fetch grab do")
    if reply.hesitant or reply.stop or (reply.yes and reply.no):
        return none if not reply.yes and (reply.no or not reply.hesitant) else None
    if reply.yes and len(offered) == 1 and stems(reply.rest) <= about:
        return offered[0]
    order = [*offered, *(n for n in range(none) if n not in offered)]
    plain = without_opening(text)
    if reply.rest:
        # A reply that repeats an option in full picks it, even where a longer option holds the same words.
        same = [n for n, o in enumerate(options[:-1]) if words(o.text or "") == words(plain.rstrip(". "))]
        place = pick_option(plain, [options[n] for n in order], len(offered), verdict.question or "", about, resolver)
        remark = is_statement(plain, " ".join(option.text or "" for option in options))
        chosen = same[0] if same else None if place is None or remark else order[place]
        if chosen is not None and not (reply.no and list(offered) == [chosen]):
            return chosen
    return none if reply.no else None


def answer_choice(verdict: Verdict, answer: object, resolver: Resolver) -> tuple[Verdict, int | None]:
    """The next verdict after an answer to `choose`'s question, and the index of the option picked, if one was."""
    pending = verdict.open_question()
    if not isinstance(answer, str):
        raise InputError(f"answer: expected the user's words, not {type(answer).__name__}")
    quoted = f'"{one_line(answer, 300)}"'
    try:
        chosen = _picked(answer, verdict, pending.offered, resolver) if len(answer) <= LONGEST_ANSWER else None
    except Exception as error:
        return ask_again(verdict, pending, f"The answer could not be read ({cause_of(error)})."), None
    if chosen is None:
        return ask_again(verdict, pending, f"The answer {quoted} was not understood."), None
    option = verdict.options[chosen]
    if option.not_listed:
        return settled(verdict, f"The user declined: {quoted}."), chosen
    if option.text not in pending.cleared:
        return settled(verdict, f'The rules do not allow "{one_line(option.text or "", 200)}".'), chosen
    done = settled(verdict, f"The user answered {quoted}.")
    return done.model_copy(update={"action": "act", "choice": option.text}), chosen
