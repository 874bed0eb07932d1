"""From the posterior over a planner's options to a verdict."""

from collections.abc import Collection, Sequence

from agent_tools.gate.questions import choice_question
from agent_tools.gate.rules import World
from agent_tools.gate.verdict import MOST_OFFERED, Option, Pending, Verdict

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
        return verdict.model_copy(update={"reason": worlds[barred[0]].refusal}) if barred else verdict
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
        question=choice_question(options, pending),
        reason=hold or " ".join(warnings) or reason,
        pending=pending,
    )
